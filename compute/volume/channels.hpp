#pragma once

#include "compute/volume/volume.hpp"

// Taking channels apart and putting them together. No voxel is copied, and a streamed volume stays one.
namespace voxray {

/// Describes one of its channels as a volume of its own.
VolumeInfo infoOfChannel(VolumeInfo info, int channel);

Volume channelOf(const Volume& volume, int channel);

/// Of volumes with one channel each, and one grid, type and rescale.
Volume joinedChannels(std::vector<Volume> channels);

} // namespace voxray
