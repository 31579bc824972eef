#pragma once

#include "render/raycaster/device_field.hpp"
#include "render/raycaster/transfer_table.hpp"
#include "render/scene/scene.hpp"

namespace voxray {

/// All that decides what a field shows, whatever the camera does.
struct Look {
    Mode mode = Mode::Composite; ///< always composite for labels
    TransferFunction transfer;
    GradientOpacity gradientOpacity;
    std::shared_ptr<const std::vector<Label>> labels;
    double depthPerStepInVoxels = 1; ///< the step times the layer's density
    double isoValue = 0;
    ValueRange greyRange; ///< of a projection

    bool operator==(const Look&) const = default;
};

/// A look as the kernels read it: the scale of levels, the transfer table, and the map of empty space.
class DeviceLook {
public:
    DeviceLook(const Device& device, const DeviceField& field, Look look, std::uint64_t serial);

    const Look& look() const { return look_; }
    KernelArgument table() const;
    /// Tells it from every other look of its cache, past ones too.
    std::uint64_t serial() const { return serial_; }

    // Each is made at the first call, and again when more is known of the field's bricks.
    const Array& clearance(const Device& device, const DeviceField& field);
    const Array& majorants(const Device& device, const DeviceField& field);

    /// Sets the levels, what absent bricks read as, the surface's colour, and the greys that show `range` from black to
    /// white.
    void applyTo(kernel::Parameters& parameters, const ValueRange& range) const;

    /// The span of samples that the look is about, against which a gradient is strong or weak.
    double contrastInSamples() const { return contrastInSamples_; }

private:
    void chooseLevels(const DeviceField& field);
    float sampleThatShowsNothing(const DeviceField& field) const;

    Look look_;
    std::uint64_t serial_;
    TransferTable table_;
    Array majorantMarks_;
    std::shared_ptr<const cl::Memory> tableImage_;
    kernel::Levels levels_{};
    double valueAtLevelZero_ = 0;
    double valuesPerLevel_ = 1;
    double contrastInSamples_ = 1;
    std::shared_ptr<const Array> clearance_, majorants_;
    int rangesVersion_ = 0; ///< that those were made from
    float blankSample_ = 0;
};

} // namespace voxray
