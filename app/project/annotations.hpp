#pragma once

#include "app/project/overlays.hpp"

#include <glm/vec3.hpp>

#include <vector>

namespace voxray {

/// Two points in world space are a distance, and three an angle at the second.
using Measure = std::vector<glm::dvec3>;

/// What is painted over the views.
struct Annotations {
    std::vector<Measure> measures;
    Overlays overlays;

    bool operator==(const Annotations&) const = default;
};

} // namespace voxray
