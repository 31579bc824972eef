#pragma once

#include "compute/painting/strokes.hpp"

// Regions that spread from one voxel through shared faces. They read only the tiles that they reach.
namespace voxray {

/// With the label in place of the seed's, as far as that is connected, within the slice if there is one.
LabelVoxels withFloodFill(const LabelCanvas& canvas, glm::ivec3 seed, const std::optional<SlicePlane>& slice,
                          const Progress& progress = {});

struct RegionGrowing {
    double tolerance = 0.5; ///< of the contrast between the seed and what surrounds it
    /// It does not pass where the region is narrower than this length, unless it is that narrow at the seed.
    double leastWidth = 0;

    bool operator==(const RegionGrowing&) const = default;
};

/// With the label on the connected voxels whose values are like the seed's.
LabelVoxels withGrownRegion(const LabelCanvas& canvas, glm::ivec3 seed, const RegionGrowing& growing,
                            const Progress& progress = {});

} // namespace voxray
