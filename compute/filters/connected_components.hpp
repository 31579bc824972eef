#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

enum class ComponentProperty {
    Size,     ///< in voxels
    IsLargest ///< of equally large components, the one that comes first in the file is
};

/// Gives each set voxel of a mask of bytes, each 0 or 1, that property of its connected component, and the others 0, as
/// 32-bit integers. Voxels that share a face are of one component. Throws `Error` from 2³² voxels on.
DeviceVolume describeComponents(Workspace& workspace, const DeviceVolume& mask, ComponentProperty property);

} // namespace voxray
