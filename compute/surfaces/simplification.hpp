#pragma once

#include "compute/progress.hpp"
#include "compute/surfaces/mesh.hpp"

namespace voxray {

/// Removes the triangles of a closed manifold that matter least to its shape, until about `triangles` are left or no
/// more can go. It stays a closed manifold, and each shell keeps its genus and its volume.
void simplify(Mesh& mesh, std::size_t triangles, const Progress& progress = {});

} // namespace voxray
