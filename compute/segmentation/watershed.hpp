#pragma once

#include "compute/algebra/workspace.hpp"
#include "kernels/compute/least_dynamics.h"

// Heights are floats without a rescale. NaN lies outside, and voxels that share a face are neighbours.
namespace voxray {

/// Floods the heights from the seeds, which are integers without a rescale, and gives each voxel the id of the one that
/// reaches it first, or 0 if none does. A plateau is divided by the lengths of paths along the grid's edges. The result
/// has the channels and timepoints of the heights.
DeviceVolume watershed(Workspace& workspace, const DeviceVolume& heights, const DeviceVolume& seeds);

/// The watershed from the floor of each basin that is deep enough, and from the lowest of each connected component. Its
/// regions are numbered from 1, in the order of their first voxels. `components` is the label map of the voxels that
/// are not NaN.
DeviceVolume watershedOfDeepBasins(Workspace& workspace, const DeviceVolume& heights, const DeviceVolume& components,
                                   kernel::LeastDynamics least);

} // namespace voxray
