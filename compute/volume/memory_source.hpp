#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// How many elements apart the neighbours along each axis are stored.
struct VoxelStrides {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t z = 0;
    std::size_t channel = 0;
    std::size_t timepoint = 0;
};

/// x, y, z, then channels, then timepoints.
VoxelStrides planarStrides(const VolumeInfo& info);

/// Whether it is one field, stored slice after slice.
bool isPlainStack(const VolumeInfo& info, const VoxelStrides& strides);

/// A volume over an array in memory, in whatever order it was stored. A box that lies in one run is not copied.
Volume volumeInMemory(VolumeInfo info, Array voxels, const VoxelStrides& strides);
Volume volumeInMemory(VolumeInfo info, Array voxels);

} // namespace voxray
