#pragma once

#include "compute/ct/view_filter.hpp"
#include "compute/device/tracer.hpp"

namespace voxray {

struct Reconstruction {
    VolumeInfo grid; ///< in millimetres; only its size and place count
    Filtering filtering;
    bool masks = true;
    std::optional<Tracer> tracer;
    std::optional<VoxelBox> part; ///< of the grid, if not all of it is wanted
};

/// Hears, after each batch of views, of a way to get the volume so far, which costs a pass over it.
using PartialListener = std::function<void(const std::function<Volume()>& soFar)>;

/// Of the volume that is reconstructed on that grid.
VolumeInfo reconstructedInfo(const VolumeInfo& grid);

/// By Feldkamp, Davis and Kress (1984), in 1/mm. The result stays on the device. Throws `BlankView`.
Volume reconstruct(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                   const Progress& progress = {}, const PartialListener& listener = {});

/// Slabs of the grid that each fit the device, and at least that many if it is deep enough. Their voxels are those of
/// the whole, bit for bit unless the limit is too low for 16 slices. Throws `Error` if it is too low for one.
std::vector<VoxelBox> slabsToReconstruct(const Device& device, const VolumeInfo& grid, int fewest);

/// One slice in the orbit's plane, of at most that many voxels a side.
VolumeInfo middleSliceOf(const Orbit& orbit, int mostVoxels);

} // namespace voxray
