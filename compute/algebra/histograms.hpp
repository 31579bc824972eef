#pragma once

#include "compute/algebra/workspace.hpp"

// Over all voxels, channels and timepoints of a real volume with no rescale, which may be streamed. They pass over NaN,
// and are NaN if there is nothing else.
namespace voxray {

/// Exact, and linear between the two nearest ranks, as NumPy's. `percent` is from 0 to 100.
double percentileOf(Workspace& workspace, const DeviceVolume& volume, double percent);

/// The threshold that gives the finite values up to it and those above it the greatest variance between them (Otsu,
/// 1979). As in scikit-image it is the centre of one of 256 bins or, of integers, one of the levels, if those are
/// at most 65,536.
double otsuThresholdOf(Workspace& workspace, const DeviceVolume& volume);

} // namespace voxray
