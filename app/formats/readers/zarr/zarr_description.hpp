#pragma once

#include "app/formats/readers/zarr/zarr_image.hpp"

namespace voxray {

/// Sets the sizes and the unit of one of an image's levels, and its place in the world. Returns the role of each axis.
std::vector<AxisRole> placeZarrLevel(const ZarrImage& image, int index, VolumeInfo& info);

/// The same, with what its values mean and the label images that lie on it. `info.type` must be set.
std::vector<AxisRole> describeZarrLevel(const ZarrImage& image, int index, VolumeInfo& info);

} // namespace voxray
