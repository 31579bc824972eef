#pragma once

#include "compute/ct/orbit.hpp"
#include "kernels/ct/arguments.h"

namespace voxray {

/// Where the filtered views lie, and how each is weighted.
struct SheetPlan {
    kernel::Sheet sheet{};
    std::vector<kernel::ViewWeights> weights;
    std::vector<ProjectionMatrix> sheetFromWorld; ///< with a depth of 1 at the axis
};

SheetPlan sheetFor(const Orbit& orbit);

kernel::Map mapOf(const glm::dmat4x3& matrix);

} // namespace voxray
