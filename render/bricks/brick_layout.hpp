#pragma once

#include "compute/volume/volume.hpp"
#include "kernels/render/parameters.h"

namespace voxray {

/// How the levels of a field are cut into bricks, and where all lies in their pool. See bricks.h.
struct BrickLayout {
    int side = 32;
    glm::ivec3 slotSize{1};
    std::size_t slotBytes = 0;
    int slots = 0;                   ///< with the blank one
    std::vector<kernel::Grid> grids; ///< of each level
    std::size_t poolBytes = 0;
    bool holdsAll = false; ///< every brick of every level

    glm::ivec3 bricksOf(std::size_t level) const {
        return {grids[level].blocks.x, grids[level].blocks.y, grids[level].blocks.z};
    }
    /// With its apron, which may reach outside the volume.
    VoxelBox slotBoxOf(glm::ivec3 brick) const { return {brick * side - 1, slotSize}; }
    /// The voxels that points in those bricks are interpolated from. They may reach outside the volume.
    VoxelBox reachOf(glm::ivec3 firstBrick, int bricks = 1) const {
        return {firstBrick * side, glm::ivec3(bricks * side + 1)};
    }
};

/// For levels of those sizes, in about that many bytes. The fewer they are, the smaller the bricks, since a packet of
/// rays must find all of its own there at once. Throws `Error` if that takes far more.
BrickLayout brickLayoutFor(std::span<const glm::ivec3> sizes, std::size_t sampleBytes, std::size_t bytes);

} // namespace voxray
