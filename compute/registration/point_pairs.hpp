#pragma once

#include "compute/registration/motion_model.hpp"

namespace voxray {

struct PointPair {
    glm::dvec3 fixed{0}, moving{0};
};

struct PairFit {
    glm::dmat4 fixedFromMoving{1};
    double error = 0; ///< the root of the mean squared distance that is left
};

/// By least squares, of at least one pair. What the pairs leave open, as a line does the turn about it, stays as it is.
PairFit fittedTo(std::span<const PointPair> pairs, Motion motion);

} // namespace voxray
