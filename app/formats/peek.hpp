#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// What `openVolume` would say of a volume, or throw. Of a large one it reads no voxels, if the format can be streamed.
VolumeInfo peekAtVolume(const QStringList& paths, const OpenOptions& options);

} // namespace voxray
