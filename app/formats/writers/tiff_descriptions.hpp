#pragma once

#include "app/formats/readers/tiff/imagej_metadata.hpp"

#include <QByteArray>

// What the first page of a TIFF file says of a volume whose axes lie along x, y and z, and whose pages run through
// channels, then slices, then time.
namespace voxray {

/// The size of a pixel is left to the resolution tags.
QByteArray imageJDescription(const VolumeInfo& info);

/// Its channels' names, display ranges and colours.
ImageJMetadata imageJMetadataFor(const VolumeInfo& info);

/// The type is no 64-bit integer, and the unit is one of OME's or empty.
QByteArray omeDescription(const VolumeInfo& info);

} // namespace voxray
