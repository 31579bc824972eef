// Lowers the thin-plate energy |Lx|², where L is the umbrella Laplacian, while each vertex stays in a box about its
// first place, as in constrained elastic surface nets (Gibson, 1998). The steps are those of FISTA (Beck and Teboulle,
// 2009), whose momentum does in n of them about what n² plain ones would. All of it commutes with stretching the grid.
#include "compute/surfaces/smoothing.hpp"

#include "compute/surfaces/vertex_rings.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace voxray {
namespace {

/// In voxels. A lone voxel's octahedron needs 0.41 to hold its volume, and at 0.5 opposite walls could meet.
constexpr float vertexLeeway = 0.45F;

/// The connected components, numbered from 0.
struct Shells {
    std::vector<unsigned> ofVertex;
    std::vector<unsigned> firstVertex;
};

Shells shellsOf(const VertexRings& rings, std::size_t vertices) {
    constexpr unsigned unseen = ~0U;
    Shells shells{std::vector(vertices, unseen)};
    std::vector<unsigned> pending;
    for (unsigned seed = 0; seed < vertices; ++seed) {
        if (shells.ofVertex[seed] != unseen) continue;
        const auto shell = shells.ofVertex[seed] = static_cast<unsigned>(shells.firstVertex.size());
        shells.firstVertex.push_back(seed);
        for (pending = {seed}; !pending.empty();) {
            const unsigned vertex = pending.back();
            pending.pop_back();
            for (const unsigned neighbour : rings[vertex])
                if (std::exchange(shells.ofVertex[neighbour], shell) == unseen) pending.push_back(neighbour);
        }
    }
    return shells;
}

/// Works on each vertex's shift from its first place, for which floats suffice anywhere in a volume of any size.
class Smoother {
public:
    explicit Smoother(const Mesh& mesh)
        : places_(mesh.vertices), rings_(mesh), shells_(shellsOf(rings_, places_.size())), shifts_(places_.size()),
          gradients_(places_.size()), cones_(places_.size()), isSettled_(shells_.firstVertex.size()) {}

    void fair(int iterations, const Progress& progress) {
        const std::size_t count = places_.size();
        std::vector<glm::vec3> atRest(count), ahead(count), laplacian(count);
        forEachVertex(count, [&](unsigned vertex) { atRest[vertex] = laplacianOf(places_, vertex); });
        for (int iteration = 0; iteration < iterations; ++iteration) {
            forEachVertex(count,
                          [&](unsigned vertex) { laplacian[vertex] = atRest[vertex] + laplacianOf(ahead, vertex); });
            // L's eigenvalues reach about 1.6 on a mesh of triangles, and a step must stay under 4 / 3 over their
            // square.
            const float step = 0.4F, momentum = static_cast<float>(iteration + 1) / static_cast<float>(iteration + 4);
            forEachVertex(count, [&](unsigned vertex) {
                const glm::vec3 shift =
                    glm::clamp(ahead[vertex] - step * laplacianOf(laplacian, vertex), -vertexLeeway, vertexLeeway);
                ahead[vertex] = shift + momentum * (shift - shifts_[vertex]);
                shifts_[vertex] = shift;
            });
            report(progress, (iteration + 1.0) / iterations);
        }
    }

    std::vector<double> sumsOverShells(std::span<const double> ofVertex) const {
        std::vector<double> sums(shells_.firstVertex.size());
        for (std::size_t vertex = 0; vertex < ofVertex.size(); ++vertex)
            sums[shells_.ofVertex[vertex]] += ofVertex[vertex];
        return sums;
    }

    /// Of each shell, by the divergence theorem. It renews the gradients.
    std::vector<double> volumes() {
        forEachUnsettled([&](unsigned vertex) {
            const glm::dvec3 centre = placeOf(vertex);
            glm::dvec3 gradient(0);
            forEachWedge(rings_[vertex], [&](unsigned one, unsigned next) {
                gradient += glm::cross(placeOf(one) - centre, placeOf(next) - centre);
            });
            gradients_[vertex] = gradient / 6.0;
            cones_[vertex] = glm::dot(gradient, centre - places_[shells_.firstVertex[shells_.ofVertex[vertex]]]) / 18;
        });
        return sumsOverShells(cones_);
    }

    /// Moves each shell's vertices by one distance along their normals, which Newton's method finds.
    void inflateTo(std::span<const double> wanted) {
        std::vector<double> rates(places_.size());
        for (int iteration = 0; iteration < 40; ++iteration) {
            std::vector<double> lacking = volumes();
            for (std::size_t shell = 0; shell < lacking.size(); ++shell) {
                lacking[shell] = wanted[shell] - lacking[shell];
                isSettled_[shell] = std::abs(lacking[shell]) <= 1e-4 * std::abs(wanted[shell]);
            }
            if (std::ranges::count(isSettled_, false) == 0) return;
            forEachUnsettled([&](unsigned vertex) {
                glm::vec3& direction = gradients_[vertex];
                const float length = glm::length(direction), sense = lacking[shells_.ofVertex[vertex]] > 0 ? 1 : -1;
                for (int axis = 0; axis < 3; ++axis)
                    if (sense * glm::sign(direction[axis]) * shifts_[vertex][axis] >= vertexLeeway) direction[axis] = 0;
                if (length > 0) direction /= length;
                rates[vertex] = length * glm::dot(direction, direction);
            });
            const std::vector<double> rateOfShell = sumsOverShells(rates);
            forEachUnsettled([&](unsigned vertex) {
                const unsigned shell = shells_.ofVertex[vertex];
                const auto distance =
                    static_cast<float>(std::clamp(lacking[shell] / std::max(rateOfShell[shell], 1e-30), -0.2, 0.2));
                shifts_[vertex] =
                    glm::clamp(shifts_[vertex] + distance * gradients_[vertex], -vertexLeeway, vertexLeeway);
            });
        }
    }

    glm::dvec3 placeOf(unsigned vertex) const { return places_[vertex] + glm::dvec3(shifts_[vertex]); }

private:
    /// Large shells reach their volume in a step or two, and the smallest in many more.
    template <class Visit> void forEachUnsettled(Visit visit) const {
        forEachVertex(places_.size(), [&](unsigned vertex) {
            if (!isSettled_[shells_.ofVertex[vertex]]) visit(vertex);
        });
    }

    template <class Vector> glm::vec3 laplacianOf(const std::vector<Vector>& values, unsigned vertex) const {
        const std::span<const unsigned> ring = rings_[vertex];
        Vector sum(0);
        for (const unsigned neighbour : ring) sum += values[neighbour];
        return values[vertex] - sum / static_cast<typename Vector::value_type>(ring.size());
    }

    const std::vector<glm::dvec3>& places_;
    VertexRings rings_;
    Shells shells_;
    std::vector<glm::vec3> shifts_;
    std::vector<glm::vec3> gradients_; ///< of the volume, by each vertex's place
    std::vector<double> cones_;        ///< each vertex's part in its shell's volume
    std::vector<bool> isSettled_;      ///< of each shell
};

} // namespace

void smooth(Mesh& mesh, int iterations, std::span<const double> volumeShares, const Progress& progress) {
    Smoother smoother(mesh);
    const std::vector<double> wanted =
        volumeShares.empty() ? smoother.volumes() : smoother.sumsOverShells(volumeShares);
    smoother.fair(iterations, stage(progress, 0.1, 0.9));
    smoother.inflateTo(wanted);
    forEachVertex(mesh.vertices.size(), [&](unsigned vertex) { mesh.vertices[vertex] = smoother.placeOf(vertex); });
    report(progress, 1);
}

} // namespace voxray
