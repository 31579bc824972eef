#pragma once

#include "app/formats/readers/zarr/zarr_image.hpp"

// How the parts of OME-Zarr belong together, whichever of them was opened.
namespace voxray {

/// The image that has the array as a level, and which level that is.
std::optional<ZarrLevel> zarrImageAround(const ZarrNode& array);

bool isZarrLabelImage(const ZarrNode& group);

/// The image that a label image segments, if it is there.
std::optional<ZarrImage> zarrImageUnder(const ZarrNode& labelImage);

/// Adds the label images in the group's "labels" to `info.segmentations`, and warns of those that cannot be read.
void findZarrLabelImages(const ZarrNode& group, VolumeInfo& info);

} // namespace voxray
