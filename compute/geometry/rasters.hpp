#pragma once

#include "compute/geometry/geometry.hpp"
#include "compute/volume/volume.hpp"

// Volumes that stand for geometry.
namespace voxray {

/// A coarse grid around it, of bytes that are 1 where it has a vertex.
Volume footprintOf(const Geometry& geometry);

/// What a map with voxels of that edge would show of a model's atoms, each weighted by its electrons.
Volume densityOf(const Geometry& model, double edge);

} // namespace voxray
