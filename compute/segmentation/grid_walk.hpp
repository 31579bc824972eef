#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/error.hpp"

#include <limits>

// The host's side of kernels/compute/row_walk.h and label_ids.h.
namespace voxray {

/// Throws `Error` unless 32 bits can name each voxel, with a few values to spare.
inline void requireIndexable(const VolumeInfo& grid) {
    if (grid.voxelCount() > std::numeric_limits<std::uint32_t>::max() - 65536)
        throw Error("this function takes at most 4 billion voxels; crop or shrink the volume first");
}

/// Launches a kernel that uses FOR_EACH_VOXEL.
inline void walkVoxels(const Workspace& workspace, const KernelName& name, glm::ivec3 size,
                       std::initializer_list<KernelArgument> arguments) {
    workspace.launchRows(name, size, workspace.device().info().sharesHostMemory() ? size.x : 1, 300, arguments);
}

inline int bytesEachOf(const Array& labels) {
    return static_cast<int>(sizeInBytes(labels.type()));
}

} // namespace voxray
