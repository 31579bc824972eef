#pragma once

#include "compute/pyramid/cell_ranges.hpp"
#include "compute/pyramid/halving.hpp"
#include "compute/pyramid/pyramid.hpp"

namespace voxray {

/// From the field itself down to a level that any memory limit can hold.
std::vector<PyramidLevel> levelsToBuild(const VolumeInfo& info);

/// Of that level of one field, as `Pyramid` has its levels.
VolumeInfo describeLevel(const VolumeInfo& finest, const PyramidLevel& level);

/// Takes whole slices of a level, from `firstSlice` on. Calls do not overlap, but come from any thread.
using LevelSink = std::function<void(std::size_t level, int firstSlice, const Array& slices)>;

struct Survey {
    Summary summary;
    CellRanges ranges;
};

/// Reads the field once, in order, and hands all levels to `sink`, the field itself as level 0.
Survey buildLevels(const VolumeField& field, std::span<const PyramidLevel> levels, Interpolation downsampling,
                   const LevelSink& sink, const Progress& progress);

/// Keeps the overview, and as many finer levels as fit in `bytes`.
Pyramid pyramidInMemory(const VolumeField& field, Interpolation downsampling, std::size_t overviewVoxels,
                        std::size_t bytes, const Progress& progress);

} // namespace voxray
