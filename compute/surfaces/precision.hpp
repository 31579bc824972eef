#pragma once

#include "compute/surfaces/mesh.hpp"

namespace voxray {

/// How much rounding its vertices to floats would change a mesh's edges: the mean fraction of their lengths, up to 1.
double distortionInSinglePrecision(const Mesh& mesh);

} // namespace voxray
