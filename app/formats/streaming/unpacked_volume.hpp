#pragma once

#include "app/formats/streaming/strided_bytes.hpp"
#include "app/formats/streaming/voxel_cache.hpp"

namespace voxray {

/// Voxels that can be read only in order, with no gaps between them.
struct PackedVoxels {
    VolumeInfo info;
    VoxelStrides strides;
    std::function<ByteReader()> open; ///< at their start
};

/// The same in the cache, each field by itself, so that any box costs only its own size. They are unpacked now unless
/// they are there. Nothing if there is no room.
std::optional<Volume> unpackedVolume(const PackedVoxels& packed, const CacheKey& key, const Allowance& allowance,
                                     const Progress& progress);

} // namespace voxray
