// The filtered backprojection of Feldkamp, Davis and Kress (1984), which for parallel rays is exact.
#pragma once

#include "compute/ct/ramp_filter.hpp"
#include "compute/ct/reconstruction.hpp"
#include "compute/ct/working_grid.hpp"

namespace voxray {

/// The whole grid or a part, which reads only the rows that see it. The slabs of `slabsToReconstruct` have the
/// whole's voxels, bit for bit unless they have under 16 slices. The result stays on the device. Throws `BlankView`.
Volume reconstructByFdk(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                        FilterWindow window, const std::optional<VoxelBox>& part = {}, const Progress& progress = {},
                        const PartialListener& listener = {});

/// Whether slabs of the grid's slices cost no more than the whole, since each has a few rows of its own that are cheap
/// to read.
bool goesSliceBySlice(const Scan& scan, const Orbit& orbit, const Reconstruction& how);

/// Fills a slab from the views of a reader. `done` hears how many it has after each batch.
void backprojectFiltered(ViewReader& reader, const PaddedDetectorPlan& plan, const FilterResponse& response,
                         const WorkingGrid& grid, const WorkingSlab& slab, Array& voxels,
                         const std::function<void(int)>& done);

} // namespace voxray
