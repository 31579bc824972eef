#pragma once

#include "compute/device/tracer.hpp"
#include "render/bricks/brick_pool.hpp"

namespace voxray {

/// For voxels that are stored in boxes of `storedSize`, or else in one. Throws `Error` if the kernels cannot count that
/// far.
kernel::Grid gridOf(glm::ivec3 size, int blockSide = kernel::blockSide, std::optional<glm::ivec3> storedSize = {});

/// A field as the kernels read it: its samples, and the range of each block of them.
class DeviceField {
public:
    /// Takes the first of `tracers` that can hold the field. Throws `Error` if none can.
    DeviceField(const Device& device, std::shared_ptr<const Field> field, std::span<const Tracer> tracers,
                const Progress& progress, std::size_t level = 0);
    /// One of the pool's levels, whose blocks are its bricks.
    DeviceField(std::shared_ptr<const Field> field, std::shared_ptr<BrickPool> pool, std::size_t level, Tracer tracer);

    const Field& field() const { return *field_; }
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
    void fillImage(const Device& device, const Progress& progress);
    void fillBuffer(const Progress& progress);
    double readScale() const;

    std::shared_ptr<const Field> field_;
    SampleCoding coding_;
    Tracer tracer_;
    kernel::Grid grid_{};
    std::size_t level_;
    std::shared_ptr<BrickPool> pool_;
    std::shared_ptr<const cl::Memory> image_;
    std::shared_ptr<const Array> buffer_;
    Array blockRanges_;
    mutable std::vector<std::shared_ptr<Array>> blockMaps_;
};

/// What tells a kernel how those fields' samples are stored, and how many rays it traces.
std::vector<std::string> definesFor(const std::vector<const DeviceField*>& fields, Tracer tracer);

} // namespace voxray
