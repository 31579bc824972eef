#pragma once

#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "compute/volume/volume.hpp"

// A label image's "image-label": the names and colours of its labels.
namespace voxray {

/// Marks the volume as labels, and gives each of its channels their table.
void applyImageLabel(const ZarrNode& group, VolumeInfo& info);

/// Adds "image-label" to an image's attributes. It is one table for all channels, so `extension` gets each one's own if
/// they differ. Says in `info.warnings` what does not fit.
void addImageLabel(VolumeInfo& info, QJsonObject& attributes, QJsonObject& extension);

} // namespace voxray
