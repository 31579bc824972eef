#pragma once

#include "compute/algebra/workspace.hpp"

// Of volumes in the working precision with no rescale, which may be streamed.
namespace voxray {

inline constexpr std::size_t maxBilateralVoxels = 5000;

/// The bilateral filter (Tomasi and Manduchi, 1998): the mean of the voxels within 2 `sigma`, in the world's unit,
/// weighted by Gaussians of their distance and, with a width of `contrast`, of their difference in value. Beyond its
/// faces the volume is mirrored. Gaps stay gaps, and do not spread.
DeviceVolume bilateral(Workspace& workspace, const DeviceVolume& volume, double sigma, double contrast);

/// The standard deviation of the noise, from the median difference of voxels that lie two apart along the longest
/// axis, which edges and shading hardly move. The least value does not count, since masking and clipping leave it
/// without noise.
double noiseLevelOf(Workspace& workspace, const DeviceVolume& volume);

} // namespace voxray
