#pragma once

#include "compute/surfaces/mesh.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <map>

namespace voxray {

/// Whether each edge is passed once in each direction, so that the mesh is closed and its faces agree on the outside.
inline bool isClosed(const Mesh& mesh) {
    std::map<std::pair<unsigned, unsigned>, int> passes;
    for (const glm::uvec3& triangle : mesh.triangles)
        for (int corner = 0; corner < 3; ++corner) ++passes[{triangle[corner], triangle[(corner + 1) % 3]}];
    return !passes.empty() && std::ranges::all_of(passes, [&](const auto& entry) {
        return entry.second == 1 && passes.contains({entry.first.second, entry.first.first});
    });
}

/// Negative if it is inside out.
inline double volumeWithin(const Mesh& mesh) {
    double volume = 0;
    for (const glm::uvec3& corners : mesh.triangles)
        volume +=
            glm::dot(mesh.vertices[corners.x], glm::cross(mesh.vertices[corners.y], mesh.vertices[corners.z])) / 6;
    return volume;
}

} // namespace voxray
