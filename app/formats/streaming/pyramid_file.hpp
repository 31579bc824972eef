#pragma once

#include "app/formats/streaming/pyramid_cache.hpp"

// A cached pyramid is its levels from the coarsest on, as plain voxels, and then a record of what was learnt about
// them.
namespace voxray {

/// Part of each file's name, so that others are never read.
inline constexpr int pyramidFileVersion = 1;

/// With the levels from `finestLevel` on, of which 0 is the field itself.
std::int64_t mostBytesInPyramidFile(const VolumeInfo& info, std::size_t finestLevel);

/// Nothing if it is missing, cut short or overwritten. The result keeps it open, so it may be removed meanwhile.
std::optional<CachedPyramid> readPyramidFile(const QString& path, const VolumeInfo& info);

/// The file appears whole or not at all.
CachedPyramid writePyramidFile(const QString& path, const PyramidRequest& request, std::size_t finestLevel,
                               const Progress& progress);

} // namespace voxray
