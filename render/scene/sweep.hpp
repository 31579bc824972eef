#pragma once

#include "compute/surfaces/spline_surface.hpp"
#include "render/scene/camera.hpp"

#include <optional>

namespace voxray {

inline constexpr std::size_t maxCurvePoints = 200;

/// A smooth curve through some points, drawn out along a direction into a surface.
struct Sweep {
    std::vector<glm::dvec3> points;
    glm::dvec3 direction{0, 0, 1};
    glm::dvec2 reach{-1, 1}; ///< from the curve to the surface's two edges, along the direction

    bool operator==(const Sweep&) const = default;
};

/// A sweep as it is laid flat, without stretching, and turned so that the body is seen upright.
struct Unrolling {
    SplineSurface surface;             ///< u runs to the right in the picture, and v down
    glm::dvec2 size{0};                ///< in world units
    std::vector<glm::dvec3> curve;     ///< at even steps
    std::array<glm::dvec3, 2> edges{}; ///< from the curve
    bool isCurveUpright = false;

    glm::dvec3 pointAt(glm::dvec2 parameters) const;
};

/// Nothing until two of the points differ across the direction.
std::optional<Unrolling> unrollingOf(const Sweep& sweep);

/// The surface's u and v at a place in the picture of a camera that sees it flat, about the origin and from the front.
glm::dvec2 parametersAt(const Unrolling& flat, const Camera& camera, glm::dvec2 place);

} // namespace voxray
