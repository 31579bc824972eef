#pragma once

#include "render/raycaster/device_field.hpp"
#include "render/raycaster/transfer_table.hpp"
#include "render/scene/render_scene.hpp"

namespace voxray {

/// All that decides what a field shows, whatever the camera does.
struct Classification {
    Mode mode = Mode::Composite; ///< always composite for labels
    TransferFunction transfer;
    GradientOpacity gradientOpacity;
    std::shared_ptr<const std::vector<Label>> labels;
    double depthPerStepInVoxels = 1; ///< the step times the layer's density
    double isoValue = 0;
    bool enclosesLower = false; ///< the isosurface's solid is what lies below that value
    ValueRange greyRange;       ///< of a projection: beyond it, values need not be told apart

    bool operator==(const Classification&) const = default;
};

/// A byte for each block. All have the distance from a clear block to one that shows. For those that show, the second
/// has the highest value, for projections, and the third a bound on the density, for paths.
enum class BlockMap { Distances, Maxima, Majorants };

/// A classification as the kernels read it: the normalisation, the transfer table, and the distance map.
class DeviceClassification {
public:
    DeviceClassification(const DeviceField& field, Classification classification, std::uint64_t serial);

    const Classification& classification() const { return classification_; }
    const Array& table() const { return table_.entries; }
    /// Tells it from every other classification of its cache, past ones too.
    std::uint64_t serial() const { return serial_; }

    // Each is made at the first call, and again when more is known of the field's bricks.
    const Array& distanceMap(const Device& device, const DeviceField& field);
    const Array& blockMap(const Device& device, const DeviceField& field, BlockMap map);

    /// For the next version of a field of labels. The changed boxes count as showing, which costs far less than a new
    /// distance map.
    void followEdit(const Device& device, const DeviceField& field, std::span<const VoxelBox> changes,
                    std::uint64_t serial);

    /// Sets the normalisation, what absent bricks read as, the surface's colour, and the greys that show `range` from
    /// black to white.
    void applyTo(kernel::Parameters& parameters, const ValueRange& range) const;

    /// The span of samples that the classification is about, against which a gradient is strong or weak.
    double contrastInSamples() const { return contrastInSamples_; }

private:
    void chooseNormalisation(const DeviceField& field);
    float sampleThatShowsNothing(const DeviceField& field) const;

    Classification classification_;
    std::uint64_t serial_;
    TransferTable table_;
    Array majorantMarks_;
    kernel::Normalisation normalisation_{};
    double valueAtZero_ = 0;
    double valuesPerUnit_ = 1;
    double contrastInSamples_ = 1;
    std::shared_ptr<Array> distanceMap_;
    std::shared_ptr<const Array> bounds_; ///< the maxima or the majorants, of which a mode needs only one
    int rangesVersion_ = 0;               ///< that those were made from
    float blankSample_ = 0;
};

} // namespace voxray
