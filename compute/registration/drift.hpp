#pragma once

#include "compute/registration/registration.hpp"

namespace voxray {

/// For each timepoint, how to bring it onto the first. One that no longer looks like the first goes by the one before.
std::vector<Registration> driftOf(const Device& device, const Volume& series, int channel, Motion motion,
                                  const RegionTest& region = {}, const Progress& progress = {});

/// A warning that names the timepoints in doubt, if there are any.
Notices doubtsAboutDrift(std::span<const Registration> drift);

/// All channels on that grid, with each timepoint moved by its matrix, or all by the only one. Labels take the nearest
/// voxel's id and other values are interpolated. Where the volume does not reach lies its background.
DeviceVolume movedOnto(Workspace& workspace, const Volume& volume, const VolumeInfo& grid,
                       std::span<const Registration> motions, Interpolation interpolation);

} // namespace voxray
