#pragma once

#include "app/project/project.hpp"

#include <span>

namespace voxray {

/// A transfer function fitted to a field.
struct Preset {
    std::string_view name;
    std::string_view title;
    TransferFunction (*transferFor)(const Field& field);
    std::optional<ValueRange> hounsfieldWindow; ///< for slices; with it, the transfer function is in those units too
    bool showsBoundaries = false;
};

std::span<const Preset> presets();

/// With it, a layer is solid from its threshold up, in the colours that its slices have.
inline constexpr std::string_view overlayPreset = "overlay";

/// A radiologist's window, in Hounsfield units.
struct CtWindow {
    std::string_view name;
    std::string_view title;
    double width;
    double level;
};

std::span<const CtWindow> ctWindows();
void setCtWindow(Layer& layer, const CtWindow& window);

bool isInHounsfieldUnits(const Layer& layer);

/// The name of the one that suits the data.
std::string_view presetFor(const Field& field);

/// The layer with that preset's look. Throws `Error` if there is no such preset.
Layer withPreset(Layer layer, std::string_view name);

/// The layer with that transfer function, and an isosurface where it is half as opaque as it gets.
Layer withTransfer(Layer layer, TransferFunction transfer);

// These colour the layer in every mode and on slices.
Layer withTint(Layer layer, glm::dvec3 colour);
Layer withColourMap(Layer layer, int map);

/// The gradient of a step from background to foreground within one voxel.
double steepGradientOf(const Field& field);

/// Hides where the values are even, and fully shows gradients of that fraction of a steep one. 0 turns that off.
GradientOpacity boundariesOf(const Field& field, double steepness);

} // namespace voxray
