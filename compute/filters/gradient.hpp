#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// Of a volume in the working precision, with no rescale: by central differences, or one-sided ones at a face or a gap.
/// Gaps stay gaps, and do not spread. The volume may be streamed.
DeviceVolume gradientMagnitude(Workspace& workspace, const DeviceVolume& volume);

} // namespace voxray
