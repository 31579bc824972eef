#pragma once

#include "compute/pyramid/halving.hpp"

#include <QJsonObject>

// How a volume is laid out as OME-Zarr 0.4, and the metadata that say so.
namespace voxray {

inline constexpr int zarrCubeEdge = 64;
inline constexpr const char* zarrBloscCompressor = "zstd";
inline constexpr int zarrBloscLevel = 1;

/// Which of t, c and z an array has before y and x.
struct ZarrAxes {
    bool hasTime = false;
    bool hasChannels = false;
    bool hasZ = true;
};

/// Time and channels are left out where there is only one.
ZarrAxes zarrAxesOf(const VolumeInfo& info);

/// Cubes, unless the volume is thin or a slab of that many slices would take much memory. Flatter chunks are wider.
glm::ivec3 zarrChunkSizeOf(glm::ivec3 size, ElementType type);

QString zarrChunkKey(ZarrAxes axes, std::size_t level, FieldIndex field, glm::ivec3 cell);

/// The contents of a level's .zarray.
QJsonObject zarrArrayMetadata(const VolumeInfo& info, ZarrAxes axes, glm::ivec3 size);

/// The contents of the image's .zattrs, with `valuesIn` a channel for its window. Says in `info.warnings` what other
/// programs will miss.
QJsonObject zarrImageAttributes(VolumeInfo& info, const std::vector<PyramidLevel>& levels,
                                const std::function<ValueRange(int channel)>& valuesIn);

} // namespace voxray
