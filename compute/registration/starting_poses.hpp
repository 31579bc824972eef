#pragma once

#include "compute/registration/ascent.hpp"

namespace voxray {

/// Where a search may find the moving image.
struct PoseSearch {
    const MotionModel& model;
    const SampleCloud& cloud;
    glm::dvec3 fixedEdges, movingEdges; ///< the centres of each image's
    const VolumeInfo& moving;
    double edge = 1; ///< of the voxels that it looks at
};

/// The few that fit best and differ, among many turns and shifts, and those that bring the images' places or their
/// contents' centres together.
std::vector<glm::dmat4> startingPosesOf(MutualInformation& metric, const PoseSearch& search);

} // namespace voxray
