#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/volume/derived.hpp"

namespace voxray {

/// Whether the voxels' centres agree to a hundredth of a voxel, which forgives how files round them.
bool isSameGrid(const VolumeInfo& one, const VolumeInfo& other);

/// A real volume's values at the voxels of another grid, in the working precision, or as they are if the nearest of
/// plain integers are taken. Where it does not reach lies `outside`; without that, linear interpolation gives NaN and
/// nearest 0, with a warning. Integers get 0.
DeviceVolume resampledOnto(Workspace& workspace, const DeviceVolume& volume, const VolumeInfo& grid,
                           Interpolation interpolation, std::optional<double> outside = {});

/// Moves the voxels up each axis; those that leave at the top come back at the bottom.
DeviceVolume rolled(Workspace& workspace, const DeviceVolume& volume, glm::ivec3 shift);

/// One volume after the other along z. They have one type, rescale and size of slice, and the same fields.
DeviceVolume stacked(Workspace& workspace, std::span<const DeviceVolume> volumes);

} // namespace voxray
