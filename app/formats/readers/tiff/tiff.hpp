#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

bool beginsLikeTiff(InputFile& file);

/// The volume of a TIFF file that the options choose. With OME-TIFF or Micro-Manager, its planes may lie in other
/// files.
Stack planTiff(const StorePath& path, FileRole role, const OpenOptions& options);

/// Whether this is a TIFF file whose own description takes in other files. False if it is damaged.
bool belongsToTiffSet(const StorePath& path);

} // namespace voxray
