#pragma once

#include <glm/mat3x3.hpp>

namespace voxray {

struct PrincipalAxes {
    glm::dvec3 variances{0}; ///< descending
    glm::dvec3 major{0};     ///< the first one's direction, whose largest component is positive
};

PrincipalAxes principalAxesOf(glm::dmat3 covariance);

} // namespace voxray
