#pragma once

#include "compute/algebra/workspace.hpp"

// Each takes a volume in the working precision, with no rescale, and lengths in its world's unit. Beyond its faces the
// volume is mirrored. Gaps stay gaps, and do not spread.
namespace voxray {

inline constexpr int maxSigmaInVoxels = 500;
inline constexpr std::size_t maxMedianVoxels = 1000;

/// `sigma` is given for each of the volume's own axes. The kernel ends at four times that.
DeviceVolume gaussian(Workspace& workspace, const DeviceVolume& volume, glm::dvec3 sigma);

/// Of the voxels whose centres lie within `radius`.
DeviceVolume median(Workspace& workspace, const DeviceVolume& volume, double radius);

/// By central differences, or one-sided ones at a face or a gap.
DeviceVolume gradientMagnitude(Workspace& workspace, const DeviceVolume& volume);

} // namespace voxray
