#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

inline constexpr std::size_t maxMedianVoxels = 1000;

/// Of the voxels whose centres lie within `radius`, in the world's unit, of a volume in the working precision with no
/// rescale. Beyond its faces the volume is mirrored. Gaps stay gaps, and do not spread. The volume may be streamed.
DeviceVolume median(Workspace& workspace, const DeviceVolume& volume, double radius);

} // namespace voxray
