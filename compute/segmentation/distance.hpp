#pragma once

#include "compute/algebra/workspace.hpp"

#include <limits>

// Exact Euclidean distance transforms. Masks are bytes, each 0 or 1.
namespace voxray {

/// From each voxel's centre to the nearest false one's, as floats in the world's unit. Nothing lies beyond the volume,
/// so a mask that is all true gives infinity.
DeviceVolume distanceTransform(Workspace& workspace, const DeviceVolume& mask);

/// The description of floats in the grid's own unit.
VolumeInfo holdingLengths(const VolumeInfo& grid);

struct DistanceRequest {
    bool sites = false; ///< the mask's value at the voxels that distances are measured to
    /// The squared distances above this may come out too large.
    float squaredReach = std::numeric_limits<float>::infinity();
    Array* nearest = nullptr; ///< gets the index of the nearest site, where that is within reach
};

/// Of one field, as floats in `GridMetric`'s unit.
void findSquaredDistances(Workspace& workspace, const VolumeInfo& grid, const Array& mask, Array& squared,
                          const DistanceRequest& request = {});

} // namespace voxray
