#include "compute/algebra/slabs.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

#include <mutex>

namespace voxray {
namespace {

class SlabSource final : public VoxelSource {
public:
    /// Filters the first voxel, so that the filter's errors and warnings come now and not with a read.
    SlabSource(Workspace& like, DeviceVolume input, LocalFilter filter)
        : device_(like.device().sibling()), precision_(like.precision()), input_(std::move(input)),
          filter_(std::move(filter)), info_(filteredBox(like, withHalo({.size = glm::ivec3(1)})).info) {
        info_ = holding(input_.info, info_.type, info_.rescale);
    }

    const VolumeInfo& info() const { return info_; }

    Array read(const VoxelBox& box) const override {
        requireInside(info_, box);
        const std::lock_guard lock(mutex_);
        // Whoever reads a few slices goes on to the next, and each thin slab would pay for a whole halo.
        const bool isThinSlab = glm::ivec2(box.size) == glm::ivec2(info_.size) && box.size.z < slicesAhead();
        if (!isThinSlab) return computed(box);
        if (box.field != keptBox_.field || overlapOf(box, keptBox_).size != box.size) {
            keptBox_ = {};
            kept_ = {};
            VoxelBox ahead = box;
            ahead.size.z = std::min(slicesAhead(), info_.size.z - box.origin.z);
            kept_ = computed(ahead);
            keptBox_ = ahead;
        }
        Array voxels(info_.type, shapeOf(box));
        copyOverlap(kept_.bytes(), keptBox_, voxels.editBytes().span(), box);
        return voxels;
    }

private:
    /// A filter holds about five arrays at once, and shares the memory with the filters before and after it.
    std::size_t voxelsAtOnce() const {
        const std::size_t bytesEach = precision_ == Precision::Double ? 128 : 64;
        return std::min<std::size_t>(device_.memoryLimit() / bytesEach, 1 << 26);
    }

    /// Along one axis of a piece that has that many voxels across it. No piece is thinner than its halo is on one side.
    int lengthOfPiece(int axis, std::size_t across) const {
        const int reach = filter_.reach[axis];
        return std::max({static_cast<int>(voxelsAtOnce() / across) - 2 * reach, reach, 1});
    }

    int slicesAhead() const {
        const std::size_t slice = static_cast<std::size_t>(info_.size.x) * info_.size.y;
        return std::min(lengthOfPiece(2, slice), static_cast<int>(4 * voxelsAtOnce() / slice));
    }

    VoxelBox withHalo(const VoxelBox& box) const {
        const glm::ivec3 first = box.origin - glm::min(filter_.reach, box.origin), end = box.origin + box.size;
        return {first, end + glm::min(filter_.reach, input_.info.size - end) - first, box.field};
    }

    DeviceVolume filteredBox(Workspace& workspace, const VoxelBox& box) const {
        VolumeInfo part = holding(input_.info, input_.info.type, input_.info.rescale);
        part.size = box.size;
        part.channels = part.timepoints = 1;
        part.worldFromVoxel[3] = part.worldFromVoxel * glm::dvec4(box.origin, 1);
        const Volume voxels = computedVolume(part, [&](const VoxelBox&) { return input_.streamed->read(box); });
        return filter_.apply(workspace, workspace.take(voxels), box.origin);
    }

    /// Slices that are too large for even a thin slab are cut along y too.
    Array computed(const VoxelBox& box) const {
        const glm::vec<3, std::size_t> outer(withHalo(box).size);
        glm::ivec3 step = box.size;
        step.z = std::min(step.z, lengthOfPiece(2, outer.x * outer.y));
        if (const std::size_t across = outer.x * withHalo({box.origin, step}).size.z; across * outer.y > voxelsAtOnce())
            step.y = lengthOfPiece(1, across);

        Array voxels(info_.type, shapeOf(box));
        for (int z = 0; z < box.size.z; z += step.z)
            for (int y = 0; y < box.size.y; y += step.y) {
                const glm::ivec3 offset(0, y, z);
                const VoxelBox piece{box.origin + offset, glm::min(step, box.size - offset), box.field};
                const VoxelBox haloed = withHalo(piece);
                Workspace workspace(device_, precision_);
                const DeviceVolume result = filteredBox(workspace, haloed);
                Array inner(info_.type, shapeOf(piece));
                copyOverlap(result.fields.front()->bytes(), haloed, inner.editBytes().span(), piece);
                if (piece.size == box.size) return inner;
                copyOverlap(inner.bytes(), piece, voxels.editBytes().span(), box);
            }
        return voxels;
    }

    Device device_;
    Precision precision_;
    DeviceVolume input_;
    LocalFilter filter_;
    VolumeInfo info_;
    mutable std::mutex mutex_;
    mutable VoxelBox keptBox_;
    mutable Array kept_;
};

} // namespace

DeviceVolume filtered(Workspace& workspace, const DeviceVolume& volume, const LocalFilter& filter) {
    if (!volume.streamed) return filter.apply(workspace, volume, glm::ivec3(0));
    const auto source = std::make_shared<const SlabSource>(workspace, volume, filter);
    return {source->info(), {}, source};
}

} // namespace voxray
