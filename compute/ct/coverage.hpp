#pragma once

#include "compute/ct/orbit.hpp"

namespace voxray {

/// The second half of `orbitOf`: given where the views are, what they cover, and how each is weighted.
void measureCoverage(Orbit& orbit);

} // namespace voxray
