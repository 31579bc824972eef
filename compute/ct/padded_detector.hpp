#pragma once

#include "compute/ct/working_grid.hpp"

namespace voxray {

/// Where the filtered views lie, and how each is weighted.
struct PaddedDetectorPlan {
    kernel::PaddedDetector padded{};
    std::vector<kernel::ViewWeights> weights;
    std::vector<ProjectionMatrix> paddedFromWorld; ///< with a depth of 1 at the axis
};

/// Wide enough for the field of view, and for that radius.
PaddedDetectorPlan paddedDetectorFor(const Orbit& orbit, double radius = 0);

} // namespace voxray
