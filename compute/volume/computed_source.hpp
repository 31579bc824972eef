#pragma once

#include "compute/volume/volume.hpp"

#include <functional>

namespace voxray {

/// Throws `Error` unless the volume has the whole box.
void requireInside(const VolumeInfo& info, const VoxelBox& box);

Shape shapeOf(const VoxelBox& box);

/// A volume that holds no voxels, but calls `compute`, from any thread, for each box of it that is read.
Volume computedVolume(VolumeInfo info, std::function<Array(const VoxelBox&)> compute);

} // namespace voxray
