#pragma once

#include "compute/device/tracer.hpp"
#include "render/bricks/brick_pool.hpp"

namespace cl {
class Image3D;
}

namespace voxray {

bool canHold(Tracer tracer, const DeviceInfo& device, const VolumeInfo& info);

/// For voxels that are stored in boxes of `storedSize`, or else in one. Throws `Error` if the kernels cannot count that
/// far.
kernel::Grid gridOf(glm::ivec3 size, int blockSide = kernel::blockSide, std::optional<glm::ivec3> storedSize = {});

/// Those whose ranges depend on these voxels.
VoxelBox blocksOver(const VoxelBox& voxels);

/// A field as the kernels read it: its samples, and the range of each block of them.
class DeviceField {
public:
    /// Takes the first of `tracers` that can hold the field. Throws `Error` if none can.
    DeviceField(const Device& device, std::shared_ptr<const Field> field, std::span<const Tracer> tracers,
                const Progress& progress, std::size_t level = 0);
    /// One of the pool's levels, whose blocks are its bricks.
    DeviceField(std::shared_ptr<const Field> field, std::shared_ptr<BrickPool> pool, std::size_t level, Tracer tracer);

    /// Whether another version of this whole field would be stored in the same way, given those tracers.
    bool canBecome(const Device& device, const Field& version, std::span<const Tracer> tracers) const;
    /// Writes only `changes`, the boxes in which that version differs. If it throws, the samples are of neither.
    void become(const Device& device, std::shared_ptr<const Field> version, std::span<const VoxelBox> changes);

    const Field& field() const { return *field_; }
    const std::shared_ptr<const Field>& sharedField() const { return field_; }
    Tracer tracer() const { return tracer_; }
    const kernel::Grid& grid() const { return grid_; }
    KernelArgument samples() const;
    const Array& blockRanges() const { return pool_ ? pool_->ranges(level_) : blockRanges_; }
    /// Grows whenever those change.
    int rangesVersion() const { return pool_ ? pool_->rangesVersion(level_) : 0; }

    /// Null if it is whole.
    BrickPool* pool() const { return pool_.get(); }
    std::size_t level() const { return level_; }

    /// A byte for each block, which nobody else holds. Reused, since allocating one outlasts a GPU's frame.
    std::shared_ptr<Array> spareBlockMap() const;

    /// The number that a kernel reads for a value, and how much that grows for each unit of value.
    double sampleOf(double value) const;
    double samplesPerValue() const;

private:
    void takeOver(const Device& device);
    bool hasGapChannel() const;
    void copyToImage(const Device& device, const Array& samples, std::size_t first, const VoxelBox& box);
    void fillBuffer(const Progress& progress);
    void copyBorrowedBuffer(const Device& device);
    void write(const Device& device, std::span<const VoxelBox> boxes, const Progress& progress);
    void findBlockRanges(const Device& device, const VoxelBox& changed);
    double readScale() const;

    std::shared_ptr<const Field> field_;
    SampleCoding coding_;
    Tracer tracer_;
    kernel::Grid grid_{};
    std::size_t level_;
    std::shared_ptr<BrickPool> pool_;
    std::shared_ptr<const cl::Image3D> image_;
    std::shared_ptr<const Array> buffer_; ///< which may be the volume's own voxels
    std::shared_ptr<Array> ownBuffer_;    ///< the same, if it is not
    Array blockRanges_;
    mutable std::vector<std::shared_ptr<Array>> blockMaps_;
};

/// What tells a kernel how those fields' samples are stored, and how many rays it traces.
std::vector<std::string> definesFor(const std::vector<const DeviceField*>& fields, Tracer tracer);

} // namespace voxray
