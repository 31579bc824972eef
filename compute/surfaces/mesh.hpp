#pragma once

#include <glm/vec3.hpp>

#include <vector>

namespace voxray {

/// In world space. Seen from outside, a triangle's corners run counter-clockwise.
struct Mesh {
    std::vector<glm::dvec3> vertices;
    std::vector<glm::uvec3> triangles;
};

} // namespace voxray
