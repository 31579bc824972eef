// Checks that an output destroys nothing that it was made from. They throw `Error` with "OUTPUT: cause; way out".
#pragma once

#include "compute/volume/volume.hpp"

#include <QStringList>

namespace voxray {

/// Whether both exist and are one file or folder, by whatever links.
bool isSameFile(const QString& one, const QString& other);

/// IMAGE, if the path is IMAGE/labels/NAME, IMAGE is a Zarr, and NAME has no suffix but Zarr's. Else empty.
QString zarrImageHolding(const QString& path);

/// No output may be one of the inputs, hold one, or lie in a Zarr that one is part of, unless as labels of an image.
void requireSpared(const QStringList& inputs, const QStringList& outputs);

/// Whether all of a volume's files make up the one at that path: it alone, a header with its data, or a Zarr.
bool isStoredOnlyAt(const VolumeInfo& volume, const QString& path);

/// For a volume that is to replace the file that it came from: the file may hold no other series or unread part, and no
/// more channels or timepoints than are written.
void requireRewrittenWhole(const VolumeInfo& written, const QString& path);

} // namespace voxray
