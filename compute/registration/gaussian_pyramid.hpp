#pragma once

#include "compute/algebra/workspace.hpp"

namespace voxray {

/// The shortest voxel edge at which a field is registered: its own, unless it is very large.
double finestEdgeFor(const VolumeInfo& grid);

/// Blurred floats with voxels of up to `finestEdge`, then twice that, and so on. The field may be streamed.
std::vector<DeviceVolume> gaussianPyramidOf(Workspace& workspace, const VolumeField& field, double finestEdge,
                                            int levels);

} // namespace voxray
