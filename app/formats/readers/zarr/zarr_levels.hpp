#pragma once

#include "app/formats/readers/zarr/zarr_array.hpp"
#include "app/formats/readers/zarr/zarr_image.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

namespace voxray {

/// The array, which `info` describes, as it is read box by box. If it is a level, those after it are its pyramid, as
/// far as they are sound and like it.
Volume streamedZarr(const ZarrArray& array, const std::vector<AxisRole>& roles, VolumeInfo info,
                    const std::optional<ZarrLevel>& level, const OpenOptions& options);

} // namespace voxray
