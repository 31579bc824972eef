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

/// The layer as it looks beside those: as a signed map, as an overlay on anatomy, or as one more channel.
Layer joining(std::span<const Layer> others, Layer layer);

/// Makes signed maps cover the scan, and masks and maps show in 3D at once where a solid one would hide them. Older
/// ones are left as they are, unless that scan is new.
void settleOverlays(std::span<Layer> layers, std::size_t firstNew);

} // namespace voxray
