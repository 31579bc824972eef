#pragma once

#include "compute/device/device.hpp"
#include "compute/painting/label_canvas.hpp"

// Edits of one label's whole shape, by the calculator's filters on its bounding box. Each throws `Error` if the label
// has no voxels.
namespace voxray {

/// Blurred by a Gaussian of that length, and cut where it has as many voxels as before.
LabelVoxels withSmoothedLabel(const LabelCanvas& canvas, double sigma, const DeviceSupply& device,
                              const Progress& progress = {});

/// With the empty slices between painted ones filled, along the axis that has most of them. Throws `Error` if none has.
LabelVoxels withInterpolatedSlices(const LabelCanvas& canvas, const DeviceSupply& device,
                                   const Progress& progress = {});

/// With the label parted where it is unconnected or has a neck. The largest part keeps it. `addLabels` is told how many
/// others there are, and gives the first of that many new indices.
LabelVoxels withSplitLabel(const LabelCanvas& canvas, const std::function<LabelIndex(std::size_t count)>& addLabels,
                           const DeviceSupply& device, const Progress& progress = {});

} // namespace voxray
