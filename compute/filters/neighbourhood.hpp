#pragma once

#include "compute/volume/volume.hpp"

// The voxels whose centres lie within a radius of one voxel's, in the world's unit.
namespace voxray {

/// How many voxels a ball reaches along each axis: none along one of a single voxel, and at most a million.
glm::ivec3 reachOfBall(const VolumeInfo& grid, double radius);

/// With x fastest, so the centre is the middle one. Empty if there are more than `most`.
std::vector<glm::ivec3> offsetsInBall(const VolumeInfo& grid, double radius, std::size_t most);

} // namespace voxray
