#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// Computes each voxel from those at the same place in some channels of another volume, and each level of its pyramids
/// from theirs. `combine` is given a box of each of those channels.
Volume pointwiseVolume(VolumeInfo info, const Volume& from, const std::vector<int>& channels,
                       Interpolation downsampling, std::function<Array(std::span<const Array>)> combine);

} // namespace voxray
