#pragma once

#include "render/scene/scene.hpp"

namespace voxray {

/// One channel as values or as labels, or the first three as a colour. It looks as its file says, or else as suits the
/// data.
Layer layerOf(const Volume& volume, LayerKind kind, int channel, const Progress& progress = {});

/// Up to this many channels of values each get a layer. Of more, as in diffusion data, one is shown at a time.
inline constexpr int maxChannelLayers = 16;

/// What shows a volume: a layer of colour, or one for each channel, of labels if the file says so and else of values.
std::vector<Layer> layersOf(const Volume& volume, const Progress& progress = {});

/// A layer of values with a tint that tells it from those before it, unless its file gives it one.
Layer tintedAfter(const Layer& layer, std::size_t others);

/// Gives the labels the names and colours that the table has for them.
std::vector<Label> describedBy(const LabelTable& table, std::vector<Label> labels);

glm::dvec3 defaultColourOf(LabelId id);

} // namespace voxray
