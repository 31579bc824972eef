#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// A filter that makes each voxel from those of its own field that lie near it.
struct LocalFilter {
    glm::ivec3 reach{0}; ///< in voxels, to either side
    /// Is given the whole volume, or a box of it that begins at `origin`. It may outlive the workspace that it began
    /// in.
    std::function<DeviceVolume(Workspace& workspace, const DeviceVolume& part, glm::ivec3 origin)> apply;
};

/// A streamed volume gives a streamed result, which is computed when it is read: in slabs, each with a halo of the
/// filter's reach.
DeviceVolume filtered(Workspace& workspace, const DeviceVolume& volume, const LocalFilter& filter);

} // namespace voxray
