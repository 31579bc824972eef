#pragma once

#include "compute/volume/volume.hpp"

#include <QByteArray>

namespace voxray {

/// From what follows the voxels of an MGH file: the repetition time, and the colour table of a segmentation.
void describeMghTrailer(const QByteArray& trailer, VolumeInfo& info);

} // namespace voxray
