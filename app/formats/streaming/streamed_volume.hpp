#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// Voxels that stay in their files. Any thread may call its functions.
struct VoxelsOnDisk {
    Volume volume;       ///< its `info.files` must be set
    glm::ivec3 grain{1}; ///< as `VoxelSource` has it
    std::function<std::optional<ValueRange>(const VoxelBox&)> boundsOf;
};

/// Whether the volume is too large to be read now.
bool mustStream(const VolumeInfo& info, const OpenOptions& options);

/// For a reader that cannot stream. Throws `Error`, which says how much memory the volume needs, if it would have to.
void requireRoomFor(const VolumeInfo& info, const OpenOptions& options);

/// Puts the paths at the front of `info.files`.
void noteFiles(VolumeInfo& info, QStringList paths);

/// `levels` are the volume, and then the file's own coarser copies of it, each in its place in the same world. What
/// they lack of a pyramid is built when it is first needed, and kept in the cache.
Volume streamedVolume(std::vector<VoxelsOnDisk> levels, const OpenOptions& options);

} // namespace voxray
