#pragma once

#include "app/formats/readers/zarr/zarr_array.hpp"
#include "app/formats/readers/zarr/zarr_image.hpp"
#include "app/formats/streaming/streamed_volume.hpp"

namespace voxray {

/// The array, which `info` describes, as it is read box by box.
VoxelsOnDisk zarrOnDisk(const ZarrArray& array, const std::vector<AxisRole>& roles, VolumeInfo info,
                        const OpenOptions& options);

/// Those after `first`, as far as they are sound and like it. Says in `finest.warnings` where they are not.
std::vector<VoxelsOnDisk> coarserZarrLevels(const ZarrImage& image, int first, VolumeInfo& finest,
                                            const OpenOptions& options);

} // namespace voxray
