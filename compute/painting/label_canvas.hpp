#pragma once

#include "compute/volume/boxes.hpp"
#include "compute/volume/edited_source.hpp"
#include "compute/volume/label_runs.hpp"

// Labels are edited on the host, tile by tile, so that an edit costs only what it touches.
namespace voxray {

/// A label's place in its layer's list.
using LabelIndex = std::uint32_t;
using LabelVoxels = std::shared_ptr<const EditedSource>;

/// One timepoint of a label map, and what an edit of it has to respect.
struct LabelCanvas {
    VolumeInfo grid; ///< in its place
    LabelVoxels voxels;
    LabelIndex background = 0;
    LabelIndex label = 0;             ///< the one that is worked on
    std::optional<VolumeField> image; ///< in its place, on any grid

    bool sparesOthers = false;
    std::optional<ValueRange> keptTo;         ///< only voxels whose value in the image lies there change
    std::function<bool(LabelIndex)> isLocked; ///< may be empty

    bool isSpared(LabelIndex index) const {
        return index != background && ((sparesOthers && index != label) || (isLocked && isLocked(index)));
    }
    bool allows(double value) const { return !keptTo || (value >= keptTo->low && value <= keptTo->high); }

    /// The one that holds a point of the world, if any does.
    std::optional<glm::ivec3> voxelAt(glm::dvec3 point) const;
    /// With that many voxels more on each side, as far as the grid has them.
    VoxelBox widened(const VoxelBox& box, glm::ivec3 margin) const;

    std::vector<LabelIndex> indicesIn(const VoxelBox& box) const;
    /// The image's nearest values, and NaN beyond it. Throws `Error` if there is no image.
    std::vector<double> valuesIn(const VoxelBox& box) const;
    /// Of the voxels whose index is wanted; of size 0 if there are none.
    VoxelBox boundsOf(const std::function<bool(LabelIndex)>& isWanted, const Progress& progress = {}) const;

    /// The next version. `draw` changes the indices of each tile that meets a box, on several threads, and what it may
    /// not change is put back.
    LabelVoxels drawn(std::span<const VoxelBox> boxes,
                      const std::function<void(const VoxelBox& tile, std::span<LabelIndex> indices)>& draw,
                      const Progress& progress = {}) const;
};

/// Calls `visit(voxel, offset)` for each voxel of `part`, with its offset among those of `whole`.
template <class Visit> void forEachVoxel(const VoxelBox& part, const VoxelBox& whole, Visit visit) {
    const VoxelBox box = overlapOf(part, whole);
    const glm::ivec3 end = box.origin + box.size;
    for (int z = box.origin.z; z < end.z; ++z) {
        for (int y = box.origin.y; y < end.y; ++y) {
            std::size_t offset = indexIn(whole.size, glm::ivec3(box.origin.x, y, z) - whole.origin);
            for (int x = box.origin.x; x < end.x; ++x) visit(glm::ivec3(x, y, z), offset++);
        }
    }
}

inline bool boxHolds(const VoxelBox& box, glm::ivec3 voxel) {
    return glm::all(glm::lessThan(glm::uvec3(voxel - box.origin), glm::uvec3(box.size)));
}

/// The voxels of a grid of that size that come within `margin` voxels of the points' bounds.
VoxelBox boxAround(std::span<const glm::dvec3> voxels, glm::dvec3 margin, glm::ivec3 size);

/// With the label wherever the image's value lies in that range.
LabelVoxels withThreshold(LabelCanvas canvas, const ValueRange& values, const Progress& progress = {});

/// With `successors[index]` in place of each index.
LabelVoxels renumbered(const LabelCanvas& canvas, std::span<const LabelIndex> successors,
                       const Progress& progress = {});

} // namespace voxray
