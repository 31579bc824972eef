#pragma once

#include "compute/volume/volume.hpp"

#include <functional>

namespace voxray {

/// Any thread may call it.
using SliceReader = std::function<void(int z, std::span<std::byte> into)>;

/// A volume of one field that holds no voxels, but fetches each slice when it is read.
Volume volumeOfSlices(VolumeInfo info, SliceReader read);

/// One slice of any volume's first field, as it is stored. One that fetches its slices does so straight into `into`.
void readSlice(const Volume& volume, int z, std::span<std::byte> into);

} // namespace voxray
