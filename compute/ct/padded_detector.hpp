#pragma once

#include "compute/ct/orbit.hpp"
#include "kernels/ct/arguments.h"

namespace voxray {

/// Where the filtered views lie, and how each is weighted.
struct PaddedDetectorPlan {
    kernel::PaddedDetector padded{};
    std::vector<kernel::ViewWeights> weights;
    std::vector<ProjectionMatrix> paddedFromWorld; ///< with a depth of 1 at the axis
};

PaddedDetectorPlan paddedDetectorFor(const Orbit& orbit);

kernel::Map mapOf(const glm::dmat4x3& matrix);

} // namespace voxray
