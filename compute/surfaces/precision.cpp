#include "compute/surfaces/precision.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {

double distortionInSinglePrecision(const Mesh& mesh) {
    const std::vector<glm::vec3> rounded(mesh.vertices.begin(), mesh.vertices.end());
    double sum = 0, count = 0;
    for (const glm::uvec3& triangle : mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            const unsigned from = triangle[corner], to = triangle[(corner + 1) % 3];
            const glm::dvec3 edge = mesh.vertices[to] - mesh.vertices[from];
            if (edge == glm::dvec3(0)) continue;
            sum += std::min(1.0, glm::distance(edge, glm::dvec3(rounded[to] - rounded[from])) / glm::length(edge));
            count += 1;
        }
    }
    return sum / std::max(count, 1.0);
}

} // namespace voxray
