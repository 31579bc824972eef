#pragma once

#include "app/formats/streaming/pyramid_cache.hpp"
#include "app/formats/streaming/voxel_cache.hpp"

// A cached pyramid is a header, its levels from the coarsest on as plain voxels, and then a record of what was learnt
// about them. A change to that needs a new version of the cache.
namespace voxray {

/// With the levels from `finestLevel` on, of which 0 is the field itself.
std::int64_t mostBytesInPyramidFile(const VolumeInfo& info, std::size_t finestLevel);

std::optional<CachedPyramid> findPyramidFile(const CacheKey& key, const PyramidRequest& request);

/// Nothing if the drive refuses it.
std::optional<CachedPyramid> buildPyramidFile(const CacheKey& key, const PyramidRequest& request,
                                              std::size_t finestLevel, const Progress& progress);

} // namespace voxray
