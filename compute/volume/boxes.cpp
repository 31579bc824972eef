#include "compute/volume/boxes.hpp"

#include <glm/common.hpp>

#include <cstring>

namespace voxray {

VoxelBox overlapOf(const VoxelBox& one, const VoxelBox& other) {
    const glm::ivec3 first = glm::max(one.origin, other.origin);
    return {first, glm::max(glm::min(one.origin + one.size, other.origin + other.size) - first, 0), one.field};
}

std::size_t voxelsIn(const VoxelBox& box) {
    return static_cast<std::size_t>(box.size.x) * box.size.y * box.size.z;
}

void copyOverlap(std::span<const std::byte> from, const VoxelBox& fromBox, std::span<std::byte> to,
                 const VoxelBox& toBox) {
    const VoxelBox both = overlapOf(fromBox, toBox);
    if (voxelsIn(both) == 0) return;
    const std::size_t bytes = to.size() / voxelsIn(toBox);
    for (glm::ivec3 row = both.origin; row.z < both.origin.z + both.size.z; ++row.z)
        for (row.y = both.origin.y; row.y < both.origin.y + both.size.y; ++row.y)
            std::memcpy(&to[indexIn(toBox.size, row - toBox.origin) * bytes],
                        &from[indexIn(fromBox.size, row - fromBox.origin) * bytes], both.size.x * bytes);
}

} // namespace voxray
