// What all methods of reconstruction are given.
#pragma once

#include "compute/ct/view_reader.hpp"
#include "compute/device/tracer.hpp"

namespace voxray {

struct Reconstruction {
    VolumeInfo grid; ///< in millimetres; only its size and place count
    Corrections corrections;
    bool masks = true;
    std::optional<Tracer> tracer;
};

/// Hears, as the work goes on, of a way to get the volume so far, which costs a pass over it.
using PartialListener = std::function<void(const std::function<Volume()>& soFar)>;

/// Makes a box of a grid, as a volume of its own.
using SlabMaker = std::function<Volume(const VoxelBox& slab, const Progress& progress)>;

/// Of the volume that is reconstructed on that grid, in 1/mm.
VolumeInfo reconstructedInfo(const VolumeInfo& grid);

/// Slabs of the grid that each fit the device, and at least that many if it is deep enough. Throws `Error` if the limit
/// is too low for one slice.
std::vector<VoxelBox> slabsToReconstruct(const Device& device, const VolumeInfo& grid, int fewest);

/// One slice across the axis, at that height, of at most that many voxels a side.
VolumeInfo sliceAcross(const Orbit& orbit, double height, int mostVoxels);

} // namespace voxray
