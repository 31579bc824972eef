#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

inline constexpr int maxSigmaInVoxels = 500;

/// Of a volume in the working precision, with no rescale. `sigma` is given for each of the volume's own axes, in its
/// world's unit. The kernel ends at four times that or, past a radius of 12 voxels, within six. Beyond its faces the
/// volume is mirrored. Gaps stay gaps, and do not spread. The volume may be streamed.
DeviceVolume gaussian(Workspace& workspace, const DeviceVolume& volume, glm::dvec3 sigma);

} // namespace voxray
