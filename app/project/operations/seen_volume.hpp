#pragma once

#include "app/project/sources/source.hpp"
#include "compute/device/device.hpp"

// A layer's voxels as the user has made them: cleaned, and where they now lie.
namespace voxray {

/// Hidden voxels are gaps, or the labels' background.
Volume volumeOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress = {});

/// The layers whose channels are saved with that one: all of its volume's that lie in the same place, in their order.
std::vector<Layer> layersSavedWith(const Project& project, std::size_t index);

/// Those layers as one volume in the world's unit, with the names and colours that they have now.
Volume seenVolumeOf(const Project& project, std::size_t index, bool dropsHiddenLabels, const DeviceSupply& device,
                    const Progress& progress = {});

/// The least box of a layer's voxels that holds all that the crop box leaves.
VoxelBox boxWithinCrop(const Project& project, const Layer& layer);

} // namespace voxray
