#include "compute/surfaces/vertex_rings.hpp"

#include <numeric>

namespace voxray {

VertexRings::VertexRings(const Mesh& mesh) : first_(mesh.vertices.size() + 1), neighbours_(3 * mesh.triangles.size()) {
    for (const glm::uvec3& triangle : mesh.triangles)
        for (int corner = 0; corner < 3; ++corner) ++first_[triangle[corner]];
    // Each begins as its ring's end, and has come down to its start once the ring is filled.
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    std::vector<unsigned> successors(neighbours_.size());
    for (const glm::uvec3& triangle : mesh.triangles)
        for (int corner = 0; corner < 3; ++corner) {
            const std::size_t slot = --first_[triangle[corner]];
            neighbours_[slot] = triangle[(corner + 1) % 3];
            successors[slot] = triangle[(corner + 2) % 3];
        }
    forEachVertex(mesh.vertices.size(), [&](unsigned vertex) {
        const std::size_t end = first_[vertex + 1];
        for (std::size_t slot = first_[vertex] + 1; slot < end; ++slot) {
            std::size_t next = slot;
            while (next + 1 < end && neighbours_[next] != successors[slot - 1]) ++next;
            std::swap(neighbours_[slot], neighbours_[next]);
            std::swap(successors[slot], successors[next]);
        }
    });
}

} // namespace voxray
