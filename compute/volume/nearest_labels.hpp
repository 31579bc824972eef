#pragma once

#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

// Labels on another grid of the same world, for writers. The host does it, piece by piece, and exactly for any type.
namespace voxray {

/// Each voxel of the grid takes the label whose voxel holds its centre, or 0. Only `grid`'s size and place count.
Volume nearestLabelsOn(const VolumeInfo& grid, const Volume& labels);

/// Whether the labels' voxels are the grid's, or would be if it went on, whatever the order and sense of their axes.
bool sharesLattice(const VolumeInfo& grid, const VolumeInfo& labels);

/// Whether a voxel that is above 0 lies outside the grid.
bool hasLabelsOutside(const VolumeInfo& grid, const Volume& labels, const Progress& progress = {});

} // namespace voxray
