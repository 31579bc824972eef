#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

/// The image that the options choose, given any TIFF file of a set or its companion file. Nothing if the XML describes
/// no image.
std::optional<Stack> planOmeTiff(const StorePath& path, FileRole role, const OpenOptions& options);

} // namespace voxray
