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

/// A label map of those components, numbered from 1 in the order of their first voxels.
DeviceVolume labelComponents(Workspace& workspace, const DeviceVolume& mask);

/// The mask with its holes set: the components of the other voxels that reach no face of the volume, and have at most
/// `largestHole` voxels. An axis of one voxel has no faces.
DeviceVolume fillHoles(Workspace& workspace, const DeviceVolume& mask, std::optional<std::uint32_t> largestHole = {});

} // namespace voxray
