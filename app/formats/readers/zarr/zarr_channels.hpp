#pragma once

#include "app/formats/readers/zarr/zarr_nodes.hpp"
#include "compute/volume/volume.hpp"

// An image's "omero": its channels' names, colours and windows.
namespace voxray {

/// Describes the channels that `info` counts, or finds that they are those of a colour.
void applyOmero(const ZarrNode& group, VolumeInfo& info);

/// Adds "omero" to an image's attributes, if there is anything to say. It must give each channel a colour and a window,
/// so `valuesIn` a channel stand in for a missing one, and `extension` notes what is made up.
void addOmero(const VolumeInfo& info, const std::function<ValueRange(int channel)>& valuesIn, QJsonObject& attributes,
              QJsonObject& extension);

} // namespace voxray
