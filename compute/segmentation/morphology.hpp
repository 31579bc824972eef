#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

enum class Morphology { Erosion, Dilation, Opening, Closing };

/// By the ball of the voxels whose centres lie within `radius`, in the world's unit. Nothing lies beyond the volume, so
/// its faces erode nothing. Takes a mask of bytes, each 0 or 1, or a volume of integers whose content is labels.
/// Either may be streamed.
///
/// Each label is eroded by all others too. It is dilated into the background that is nearer to it than to any other.
DeviceVolume morphed(Workspace& workspace, const DeviceVolume& volume, Morphology operation, double radius);

} // namespace voxray
