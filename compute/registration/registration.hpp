#pragma once

#include "compute/registration/motion_model.hpp"

namespace voxray {

struct RegistrationRequest {
    VolumeField fixed, moving; ///< in their places; gaps do not count
    Motion motion = Motion::Rigid;
    RegionTest region; ///< of the fixed image
    /// Hears of the best alignment so far, on the working thread.
    std::function<void(const glm::dmat4& fixedFromMoving)> follow;
};

struct Registration {
    glm::dmat4 fixedFromMoving{1};
    double information = 0; ///< mutual, in nats
    double overlap = 0;     ///< the share of the smaller image, or of the region, that the other covers
    std::string doubt;      ///< why it may be wrong; empty if there is no sign of that
};

/// Aligns two images by their mutual information, from coarse to fine. Throws `Error` if one has nothing to go by.
Registration registered(const Device& device, const RegistrationRequest& request, const Progress& progress = {});

} // namespace voxray
