#pragma once

#include "compute/ct/orbit.hpp"

namespace voxray {

/// The first half of `orbitOf`: given the views' matrices, the kind of trajectory, its axis, and where each view is.
void fitTrajectory(Orbit& orbit);

} // namespace voxray
