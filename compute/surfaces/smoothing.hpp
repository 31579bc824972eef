#pragma once

#include "compute/progress.hpp"
#include "compute/surfaces/mesh.hpp"

#include <span>

namespace voxray {

/// Smooths a closed manifold that is given in voxel coordinates. No vertex moves as much as half a voxel along any
/// axis, so what is thin or small stays. Each connected shell then encloses the sum of its vertices' `volumeShares`, or
/// without those what it did before.
void smooth(Mesh& mesh, int iterations, std::span<const double> volumeShares = {}, const Progress& progress = {});

} // namespace voxray
