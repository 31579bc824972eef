#pragma once

#include "compute/algebra/workspace.hpp"
#include "compute/filters/cleanup.hpp"
#include "compute/volume/edited_source.hpp"

// The device's volumes here have one field.
namespace voxray {

/// Bytes that are 1 where a voxel is hidden, and else 0.
using HidingMask = std::shared_ptr<const EditedSource>;

HidingMask emptyMask(glm::ivec3 size);

/// With what the lasso hides too. Only the tiles that it reaches are looked at.
HidingMask afterLasso(const HidingMask& hidden, const Lasso& lasso, const Progress& progress = {});

HidingMask afterZone(const HidingMask& hidden, const Zone& zone, const Progress& progress = {});

/// With what the filter hides of the volume too. With `hidesRim`, a component takes along the voxels that touch it.
HidingMask afterComponentFilter(Workspace& workspace, const HidingMask& hidden, const DeviceVolume& volume,
                                const ComponentFilter& filter, bool hidesRim);

/// The voxels that have one of those values, and are 0 in `hidden`.
DeviceVolume foregroundOf(Workspace& workspace, const DeviceVolume& volume, std::span<const ValueRange> values,
                          const Array& hidden);

/// The field with `fill` in place of its hidden voxels, computed for each box that is read. It keeps its type, in which
/// the fill is rounded, unless that is an integer type with no room for the fill, as for NaN.
Volume withHidden(const VolumeField& field, const HidingMask& hidden, double fill);

} // namespace voxray
