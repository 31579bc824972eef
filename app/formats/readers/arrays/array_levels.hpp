#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/arrays/array_box.hpp"

// What Zarr and HDF5 share when they are streamed.
namespace voxray {

/// Throws `Error` if the array's chunks are past the limits, or one alone would take far more memory than is allowed.
void requireStreamableChunks(const Extents& shape, const Extents& chunkShape, ElementType type,
                             const OpenOptions& options);

/// Throws `Error` unless `level` can follow `finer` in a pyramid.
void requireCoarser(const VolumeInfo& level, const VolumeInfo& finer);

/// The warning that a file's pyramid ends early, for that cause.
std::string unusedLevels(int first, const Error& cause);

} // namespace voxray
