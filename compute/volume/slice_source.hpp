#pragma once

#include "compute/volume/volume.hpp"

#include <functional>

namespace voxray {

// Any thread may call these.
using SliceReader = std::function<void(int z, std::span<std::byte> into)>;
using RowReader = std::function<void(int z, int firstRow, std::span<std::byte> into)>;

/// A volume of one field that holds no voxels, but fetches each slice when it is read.
Volume volumeOfSlices(VolumeInfo info, SliceReader read);

/// The same for one that can fetch some rows of a slice, as many as fill `into`.
Volume volumeOfRows(VolumeInfo info, RowReader read, bool areCheap = true);

/// Whether some rows of a slice cost less to read than all.
bool hasCheapRows(const Volume& volume);

/// From any volume's first field, as it is stored. One that fetches its rows does so straight into `into`.
void readRows(const Volume& volume, int z, int firstRow, std::span<std::byte> into);

} // namespace voxray
