#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

enum class PieceTrait {
    Size,     ///< in voxels
    IsLargest ///< of equally large pieces, the one that comes first in the file is
};

/// Gives each set voxel of a mask of bytes that trait of its piece, and the others 0, as 32-bit integers. Voxels that
/// share a face are of one piece. Throws `Error` from 2³² voxels on.
DeviceVolume describePieces(Workspace& workspace, const DeviceVolume& mask, PieceTrait trait);

} // namespace voxray
