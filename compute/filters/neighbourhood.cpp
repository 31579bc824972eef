#include "compute/filters/neighbourhood.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

constexpr double allowanceForRoundedSpacing = 1 + 1e-4;

} // namespace

glm::ivec3 reachOfBall(const VolumeInfo& grid, double radius) {
    const glm::dmat3 voxelFromWorldRows = glm::transpose(glm::inverse(glm::dmat3(grid.worldFromVoxel)));
    glm::ivec3 reach(0);
    for (int axis = 0; axis < 3; ++axis)
        if (grid.size[axis] > 1)
            reach[axis] = static_cast<int>(
                std::min(radius * allowanceForRoundedSpacing * glm::length(voxelFromWorldRows[axis]), 1e6));
    return reach;
}

std::vector<glm::ivec3> offsetsInBall(const VolumeInfo& grid, double radius, std::size_t most) {
    const glm::ivec3 reach = reachOfBall(grid, radius);
    if ((reach.x + 1.0) * (reach.y + 1.0) * (reach.z + 1.0) > 10.0 * static_cast<double>(most)) return {};
    const glm::dmat3 worldFromVoxel(grid.worldFromVoxel);
    std::vector<glm::ivec3> offsets;
    for (int z = -reach.z; z <= reach.z; ++z)
        for (int y = -reach.y; y <= reach.y; ++y)
            for (int x = -reach.x; x <= reach.x; ++x)
                if (glm::length(worldFromVoxel * glm::dvec3(x, y, z)) <= radius * allowanceForRoundedSpacing)
                    offsets.emplace_back(x, y, z);
    if (offsets.size() > most) offsets.clear();
    return offsets;
}

} // namespace voxray
