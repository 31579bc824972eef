#pragma once

#include "app/formats/format.hpp"

namespace voxray {

Format rawFormat();

/// What `options.raw` leaves open comes from the file's name. Throws `RawLayoutNeeded` unless the two explain every
/// byte.
Volume readRaw(const StorePath& path, const OpenOptions& options);

} // namespace voxray
