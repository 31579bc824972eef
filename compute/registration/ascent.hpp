#pragma once

#include "compute/registration/motion_model.hpp"
#include "compute/registration/mutual_information.hpp"

namespace voxray {

struct RatedPose {
    glm::dmat4 movingFromFixed{1};
    Similarity similarity;
};

struct AscentSteps {
    double longest = 1;  ///< in units of length
    double shortest = 0; ///< two in a row that are shorter end it
    std::function<void(const glm::dmat4& movingFromFixed)> taken;
};

/// Climbs to the nearest maximum by BFGS. It goes where the gradient vanishes, which unlike the highest value does not
/// depend on how much of the images overlaps.
RatedPose ascended(MutualInformation& metric, const MotionModel& model, const glm::dmat4& start,
                   const AscentSteps& steps);

} // namespace voxray
