#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// It looks as its file says, or else as suits the data.
Layer layerOf(const Volume& volume, const LayerKind& kind, int channel, const Progress& progress = {});

/// Whether each of a volume's channels gets a layer of that kind. Of more, as in diffusion data, one is shown at a
/// time.
bool showsEachChannel(const VolumeInfo& volume, const LayerKind& kind);

/// What shows a volume: a layer of colour, or one for each channel, of labels if the file says so and else of values.
std::vector<Layer> layersOf(const Volume& volume, const Progress& progress = {});

/// A layer of values with a tint that tells it from those before it, unless its file gives it one.
Layer tintedAfter(const Layer& layer, std::size_t others);

} // namespace voxray
