#pragma once

#include "compute/algebra/workspace.hpp"

// Heights are floats without a rescale. NaN lies outside, and voxels that share a face are neighbours.
namespace voxray {

/// Floods the heights from the seeds, which are integers without a rescale, and gives each voxel the id of the one that
/// reaches it first, or 0 if none does. A plateau is divided by the lengths of paths along the grid's edges. The result
/// has the channels and timepoints of the heights.
DeviceVolume watershed(Workspace& workspace, const DeviceVolume& heights, const DeviceVolume& seeds);

/// How far a basin's lowest pass must lie above its floor: by more than `depth` and that share of the floor's depth
/// below 0 together.
struct LeastDynamics {
    float depth = 0;
    float share = 0;
};

/// The watershed from the floor of each basin that is deep enough, and from the lowest of each connected component. Its
/// regions are numbered from 1, in the order of their first voxels.
DeviceVolume watershedOfDeepBasins(Workspace& workspace, const DeviceVolume& heights, LeastDynamics least);

} // namespace voxray
