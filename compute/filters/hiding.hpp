#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/filters/cleanup.hpp"

// The volumes here have one field, and masks are bytes of 0 or 1.
namespace voxray {

/// A mask in which nothing is set.
std::shared_ptr<Array> emptyMask(Workspace& workspace, const VolumeInfo& grid);

/// The voxels that have one of those values, and are not hidden.
DeviceVolume matterOf(Workspace& workspace, const DeviceVolume& volume, std::span<const ValueRange> values,
                      const Array& hidden);

/// Adds to `hidden` what the step hides. With `hidesRim`, a piece takes along the voxels that touch it.
void applyCleanup(Workspace& workspace, const DeviceVolume& volume, const Cleanup& step, bool hidesRim, Array& hidden);

/// The volume with `fill` in place of its hidden voxels. It keeps its type, in which the fill is rounded, unless that
/// is an integer type with no room for the fill, as for NaN.
DeviceVolume withHidden(Workspace& workspace, const DeviceVolume& volume, const std::shared_ptr<const Array>& hidden,
                        double fill);

} // namespace voxray
