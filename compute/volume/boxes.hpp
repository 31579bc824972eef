#pragma once

#include "compute/volume/volume.hpp"

#include <glm/common.hpp>

namespace voxray {

/// Has a size of 0 along some axis if they do not meet.
VoxelBox overlapOf(const VoxelBox& one, const VoxelBox& other);

std::size_t voxelsIn(const VoxelBox& box);

/// Copies the voxels that both boxes hold.
void copyOverlap(std::span<const std::byte> from, const VoxelBox& fromBox, std::span<std::byte> to,
                 const VoxelBox& toBox);

/// A place this near to the face between two voxels belongs to the upper one, however it was rounded.
inline constexpr double tieInVoxels = 1e-4;

/// Of a point in voxel coordinates. It may lie far outside of any grid.
inline glm::dvec3 voxelHolding(glm::dvec3 point) {
    return glm::floor(point + (0.5 + tieInVoxels));
}

/// The index of a cell in a grid of that size, x fastest, and back.
inline std::size_t indexIn(glm::ivec3 size, glm::ivec3 cell) {
    return (static_cast<std::size_t>(cell.z) * size.y + cell.y) * size.x + cell.x;
}
inline glm::ivec3 cellIn(glm::ivec3 size, std::size_t index) {
    return {index % size.x, index / size.x % size.y, index / size.x / size.y};
}

} // namespace voxray
