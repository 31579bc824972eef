#pragma once

#include "app/formats/readers/zarr/zarr_array.hpp"
#include "compute/progress.hpp"

namespace voxray {

/// Decodes a box of the array, on all cores, into zeroed memory. The elements have the host's byte order, and their
/// axes lie in `array.encoding.order`, so that rows are copied whole. Returns how many of the files that the box
/// touches do not exist, which is how Zarr may store those that hold only the fill value.
std::int64_t readZarrBox(const ZarrArray& array, const ArrayBox& box, std::span<std::byte> into,
                         const Progress& progress);

/// If not, all of the box has the fill value. It decodes no chunk.
bool storesAnyOf(const ZarrArray& array, const ArrayBox& box);

} // namespace voxray
