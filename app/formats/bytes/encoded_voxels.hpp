#pragma once

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

namespace voxray {

/// Compressed voxels, or text, which can be decoded only from a file's start.
VoxelsOnDisk encodedOnDisk(const VolumeInfo& info, const StoredVoxels& stored, const VoxelStrides& strides,
                           const Allowance& allowance);

} // namespace voxray
