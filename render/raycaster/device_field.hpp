#pragma once

#include "compute/device/tracer.hpp"
#include "kernels/render/parameters.h"
#include "render/raycaster/sample_coding.hpp"

namespace voxray {

/// Throws `Error` if the kernels cannot count that far.
kernel::Grid gridOf(glm::ivec3 size);

/// A field as the kernels read it: its samples, and the range of each block of them.
class DeviceField {
public:
    /// Takes the first of `tracers` that can hold the field. Throws `Error` if none can.
    DeviceField(const Device& device, std::shared_ptr<const Field> field, std::span<const Tracer> tracers,
                const Progress& progress);

    const Field& field() const { return *field_; }
    Tracer tracer() const { return tracer_; }
    const kernel::Grid& grid() const { return grid_; }
    KernelArgument samples() const;
    const Array& blockRanges() const { return blockRanges_; }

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
    std::shared_ptr<const cl::Memory> image_;
    std::shared_ptr<const Array> buffer_;
    Array blockRanges_;
    mutable std::vector<std::shared_ptr<Array>> blockMaps_;
};

/// What tells a kernel how those fields' samples are stored, and how many rays it traces.
std::vector<std::string> definesFor(const std::vector<const DeviceField*>& fields, Tracer tracer);

} // namespace voxray
