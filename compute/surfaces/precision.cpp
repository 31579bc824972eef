#include "compute/surfaces/precision.hpp"

#include "compute/parallel.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {

double distortionInSinglePrecision(const Mesh& mesh) {
    constexpr std::size_t partTriangles = 1 << 16;
    struct Part {
        double sum = 0, count = 0;
    };
    std::vector<Part> parts(mesh.triangles.size() / partTriangles + 1);
    forEachInParallel(parts.size(), [&](std::size_t index) {
        Part part;
        const std::size_t end = std::min((index + 1) * partTriangles, mesh.triangles.size());
        for (std::size_t at = index * partTriangles; at < end; ++at) {
            const glm::uvec3 triangle = mesh.triangles[at];
            for (int corner = 0; corner < 3; ++corner) {
                const glm::dvec3 &from = mesh.vertices[triangle[corner]],
                                 &to = mesh.vertices[triangle[(corner + 1) % 3]];
                const glm::dvec3 edge = to - from, rounded = glm::vec3(to) - glm::vec3(from);
                if (edge == glm::dvec3(0)) continue;
                part.sum += std::min(1.0, glm::distance(edge, rounded) / glm::length(edge));
                part.count += 1;
            }
        }
        parts[index] = part;
    });
    Part whole;
    for (const Part& part : parts) whole = {whole.sum + part.sum, whole.count + part.count};
    return whole.sum / std::max(whole.count, 1.0);
}

} // namespace voxray
