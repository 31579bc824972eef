#pragma once

#include "compute/filters/cleanup.hpp"
#include "compute/volume/field.hpp"
#include "render/scene/transfer_function.hpp"

#include <algorithm>
#include <array>

namespace voxray {

/// Where a volume came from. Only the application looks inside.
struct Source;

enum class LayerKind {
    Values,
    Labels, ///< the field holds indices into `labels`
    Colour  ///< the field is the brightness of `colours`
};

struct Label {
    LabelId value;
    std::string name;
    glm::dvec3 colour{1};
    bool isVisible = true;
    bool isBackground = false; ///< it stands for no region, and for what is hidden

    bool operator==(const Label&) const = default;
};

/// The background's index among a layer's labels.
inline std::size_t backgroundOf(std::span<const Label> labels) {
    const auto found = std::ranges::find_if(labels, &Label::isBackground);
    return found != labels.end() ? found - labels.begin() : 0;
}

/// How a layer is moved from where its file puts it. It is mirrored and turned about its centre, along world axes.
struct Placement {
    double scale = 1; ///< about the world's origin, as a change of unit is
    glm::bvec3 mirror{false};
    glm::dvec3 turnDegrees{0};
    glm::dvec3 shift{0};

    bool operator==(const Placement&) const = default;
};

inline constexpr double leastDensity = 0.001, mostDensity = 1000;

/// A field and how it looks.
struct Layer {
    /// At the first timepoint, or a later one if that is blank. It gives all defaults.
    std::shared_ptr<const Field> field;
    LayerKind kind = LayerKind::Values;
    std::shared_ptr<const std::vector<Label>> labels;
    std::array<std::shared_ptr<const Field>, 3> colours;
    std::shared_ptr<const Source> source;
    int channel = 0; ///< of the source

    std::string name;
    bool isVisible = true;
    bool isCut = true;
    Placement placement;
    std::vector<Cleanup> cleanups; ///< what they hide is gone from every view

    std::string preset; ///< where `transfer` came from; empty if from none
    TransferFunction transfer;
    GradientOpacity gradientOpacity;
    double density = 1; ///< multiplies the optical depth that `transfer` gives
    double isoValue = 0;

    // What is not set is chosen from the data.
    std::optional<ValueRange> greyRange; ///< black to white in the projections
    std::optional<ValueRange> window;    ///< the same on slices and cut faces, and for composited `colours`
    int colourMap = 0;                   ///< which colours those greys take
    glm::dvec3 tint{1};                  ///< multiplies the map's colours

    /// The field's volume, where the placement puts it.
    VolumeInfo placed() const;

    bool operator==(const Layer&) const = default;
};

} // namespace voxray
