#pragma once

#include "app/formats/format.hpp"
#include "app/formats/open_volume.hpp"

namespace voxray {

Format rawFormat();

/// What `given` leaves open comes from the file's name. Throws `RawLayoutNeeded` unless the two explain every byte.
Volume readRaw(const QString& path, const OpenOptions& options);

} // namespace voxray
