// Edge collapses, ranked by quadric error (Garland and Heckbert, 1997). The new vertex is put where the volume stays
// the same (Lindstrom and Turk, 1998), and the link condition (Dey et al., 1999) keeps the topology. meshoptimizer does
// neither: it pinches thin parts, and shrinks round ones.
//
// In place of a heap, each pass collapses many cheap edges that share no end. Marching cubes numbers vertices slice by
// slice, so a range of numbers is a slab; a core takes a slab, and only the edges whose whole neighbourhood lies in it.
#include "compute/surfaces/simplification.hpp"

#include "compute/device/work_size.hpp"
#include "compute/surfaces/vertex_rings.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <numeric>
#include <optional>

namespace voxray {
namespace {

/// The squared distances from a point to some triangles' planes, weighted by area. The point is given from a vertex,
/// which keeps the terms small wherever the mesh lies.
struct Quadric {
    glm::mat3 square{0};
    glm::vec3 linear{0};
    float constant = 0;
    float weight = 0;

    float at(glm::vec3 point) const { return glm::dot(point, square * point + 2.0F * linear) + constant; }
    Quadric from(glm::vec3 origin) const { return {square, linear + square * origin, at(origin), weight}; }
    Quadric operator+(const Quadric& other) const {
        return {square + other.square, linear + other.linear, constant + other.constant, weight + other.weight};
    }
};

struct Collapse {
    float cost = 0;
    unsigned kept = 0;
    unsigned removed = 0;

    bool operator<(const Collapse& other) const { return std::tie(cost, kept) < std::tie(other.cost, other.kept); }
};

/// The vertices from `first` up to `end`, and their rings, which only one thread changes.
struct VertexSlab {
    unsigned first = 0;
    unsigned end = 0;
    std::vector<Collapse> candidates;
    std::size_t collapsed = 0;

    bool holds(unsigned vertex) const { return vertex >= first && vertex < end; }
};

class Simplifier {
public:
    explicit Simplifier(Mesh& mesh)
        : places_(mesh.vertices), rings_(places_.size()), quadrics_(places_.size()), lastPass_(places_.size()) {
        const glm::uvec3 some = mesh.triangles[mesh.triangles.size() / 2];
        perUnit_ = 1 / glm::distance(places_[some.x], places_[some.y]);
        const VertexRings rings(mesh);
        forEachVertex(places_.size(), [&](unsigned vertex) {
            rings_[vertex].assign(rings[vertex].begin(), rings[vertex].end());
            forEachWedge(rings[vertex], [&](unsigned one, unsigned next) {
                const glm::vec3 normal = glm::cross(between(vertex, one), between(vertex, next));
                const float area = std::max(glm::length(normal), 1e-20F);
                quadrics_[vertex].square += glm::outerProduct(normal, normal / area);
                quadrics_[vertex].weight += area;
            });
        });
    }

    /// Tries the cheapest `tried` edges, of which about `wanted` at most go. Returns how many did.
    std::size_t runPass(std::size_t wanted, std::size_t tried, std::size_t slabCount) {
        std::vector<VertexSlab> slabs = slabsFor(++pass_, slabCount);
        forEachInParallel(slabs.size(), [&](std::size_t index) { findCandidates(slabs[index]); });
        std::vector<Collapse> all;
        for (const VertexSlab& slab : slabs) all.insert(all.end(), slab.candidates.begin(), slab.candidates.end());
        tried = std::min(tried, all.size());
        if (tried == 0) return 0;
        const auto dearest = all.begin() + static_cast<std::ptrdiff_t>(tried - 1);
        std::nth_element(all.begin(), dearest, all.end());

        forEachInParallel(slabs.size(), [&](std::size_t index) {
            VertexSlab& slab = slabs[index];
            std::erase_if(slab.candidates, [&](const Collapse& collapse) { return *dearest < collapse; });
            std::sort(slab.candidates.begin(), slab.candidates.end());
            const std::size_t share = divideRoundingUp(slab.candidates.size() * wanted, tried);
            for (const auto& [cost, kept, removed] : slab.candidates)
                if (slab.collapsed < share && tryToCollapse(kept, removed, slab)) ++slab.collapsed;
        });
        return std::accumulate(slabs.begin(), slabs.end(), std::size_t{0},
                               [](std::size_t sum, const VertexSlab& slab) { return sum + slab.collapsed; });
    }

    Mesh result() const {
        Mesh mesh;
        std::vector<unsigned> numbers(places_.size());
        for (unsigned vertex = 0; vertex < places_.size(); ++vertex) {
            if (rings_[vertex].empty()) continue;
            numbers[vertex] = static_cast<unsigned>(mesh.vertices.size());
            mesh.vertices.push_back(places_[vertex]);
            forEachWedge(rings_[vertex], [&](unsigned one, unsigned next) {
                if (one < vertex && next < vertex)
                    mesh.triangles.emplace_back(numbers[vertex], numbers[one], numbers[next]);
            });
        }
        return mesh;
    }

private:
    /// In lengths of about an edge, so that floats hold their powers in any unit.
    glm::vec3 between(unsigned from, unsigned to) const { return (places_[to] - places_[from]) * perUnit_; }

    /// About the edge's middle.
    Quadric quadricOf(unsigned one, unsigned other) const {
        const glm::vec3 half = between(one, other) / 2.0F;
        return quadrics_[one].from(half) + quadrics_[other].from(-half);
    }

    /// Their borders move from pass to pass, so that no edge stays on one.
    std::vector<VertexSlab> slabsFor(unsigned pass, std::size_t count) const {
        const std::size_t total = places_.size(), length = total / count + 1;
        std::vector<VertexSlab> slabs;
        for (std::size_t first = 0, end = count == 1 ? length : length * (pass % 3 + 1) / 3; first < total;
             first = std::exchange(end, end + length))
            slabs.push_back({static_cast<unsigned>(first), static_cast<unsigned>(std::min(end, total))});
        return slabs;
    }

    void findCandidates(VertexSlab& slab) const {
        for (unsigned vertex = slab.first; vertex < slab.end; ++vertex)
            for (const unsigned other : rings_[vertex]) {
                if (other < vertex || other >= slab.end) continue;
                const Quadric quadric = quadricOf(vertex, other);
                // Where all is flat, short edges go first, which keeps triangles stout.
                const glm::vec3 edge = between(vertex, other);
                slab.candidates.push_back(
                    {quadric.constant / quadric.weight + 1e-4F * glm::dot(edge, edge), vertex, other});
            }
    }

    /// Gives the ring that the edge's ends would have as one vertex. False if the mesh would then be no manifold.
    bool joinRings(unsigned kept, unsigned removed, std::vector<unsigned>& joined) const {
        joined.clear();
        for (const auto& [centre, other] : {std::pair(kept, removed), {removed, kept}}) {
            const std::vector<unsigned>& ring = rings_[centre];
            std::size_t at = std::ranges::find(ring, other) - ring.begin();
            for (std::size_t count = 2; count < ring.size(); ++count) {
                if (++at == ring.size()) at = 0;
                if (std::ranges::find(joined, ring[at]) != joined.end()) return false;
                joined.push_back(ring[at]);
            }
        }
        return joined.size() >= 3;
    }

    /// From the edge's middle: where the quadric is least, in the plane of the places that keep the volume.
    std::optional<glm::vec3> placeFor(unsigned kept, unsigned removed, std::span<const unsigned> joined,
                                      const Quadric& quadric) const {
        const glm::vec3 half = between(kept, removed) / 2.0F;
        const auto spoke = [&](unsigned vertex) { return between(kept, vertex) - half; };
        const auto normalOf = [](glm::vec3 a, glm::vec3 b, glm::vec3 c) { return glm::cross(b - a, c - a); };
        // The volumes are those of the cones from the middle, times 6. The edge's own triangles have none.
        float volume = 0;
        glm::vec3 gradient(0);
        const std::size_t wedgesOfKept = rings_[kept].size() - 2;
        const auto forEachMoved = [&](auto visit) {
            for (std::size_t at = 0; at < joined.size(); ++at)
                visit(at < wedgesOfKept ? -half : half, spoke(joined[at]),
                      spoke(joined[at + 1 < joined.size() ? at + 1 : 0]));
        };
        forEachMoved([&](glm::vec3 apex, glm::vec3 one, glm::vec3 next) {
            const glm::vec3 normal = glm::cross(one, next);
            volume += glm::dot(apex, normal);
            gradient += normal;
        });
        // The pull towards the middle settles the directions that flat or straight parts leave open.
        const glm::mat3 inverse = glm::inverse(quadric.square / quadric.weight + glm::mat3(0.02F));
        const glm::vec3 free = inverse * -quadric.linear / quadric.weight, along = inverse * gradient;
        const glm::vec3 place = free + along * (volume - glm::dot(gradient, free)) / glm::dot(gradient, along);

        bool isSound = glm::dot(place, place) <= 4 * glm::dot(half, half);
        forEachMoved([&](glm::vec3 apex, glm::vec3 one, glm::vec3 next) {
            const glm::vec3 before = normalOf(apex, one, next), after = normalOf(place, one, next);
            const float wasArea = glm::length(before), area = glm::length(after);
            const bool isSliver = area < wasArea && area < 0.02F * glm::dot(next - one, next - one);
            isSound = isSound && !isSliver && glm::dot(before, after) > 0.3F * wasArea * area;
        });
        return isSound ? std::optional(place) : std::nullopt;
    }

    bool tryToCollapse(unsigned kept, unsigned removed, const VertexSlab& slab) {
        thread_local std::vector<unsigned> joined;
        if (lastPass_[kept] == pass_ || lastPass_[removed] == pass_ || !joinRings(kept, removed, joined)) return false;
        if (!std::ranges::all_of(joined, [&](unsigned vertex) { return slab.holds(vertex); })) return false;
        const Quadric quadric = quadricOf(kept, removed);
        const std::optional<glm::vec3> place = placeFor(kept, removed, joined, quadric);
        if (!place) return false;

        for (const unsigned neighbour : std::exchange(rings_[removed], {})) {
            std::vector<unsigned>& ring = rings_[neighbour];
            const auto link = std::ranges::find(ring, removed);
            if (std::ranges::find(ring, kept) != ring.end()) {
                ring.erase(link);
            } else {
                *link = kept;
            }
        }
        rings_[kept] = joined;
        places_[kept] = (places_[kept] + places_[removed]) / 2.0 + glm::dvec3(*place) / perUnit_;
        quadrics_[kept] = quadric.from(*place);
        lastPass_[kept] = lastPass_[removed] = pass_;
        return true;
    }

    std::vector<glm::dvec3>& places_;
    double perUnit_ = 1;
    std::vector<std::vector<unsigned>> rings_; ///< empty for a vertex that has gone
    std::vector<Quadric> quadrics_;
    std::vector<unsigned> lastPass_; ///< in which each vertex moved
    unsigned pass_ = 0;
};

} // namespace

void simplify(Mesh& mesh, std::size_t triangles, const Progress& progress) {
    const std::size_t before = mesh.triangles.size();
    if (triangles >= before) return;
    Simplifier simplifier(mesh);
    // Neither number depends on the cores, so neither does the mesh.
    std::size_t slabs = std::clamp<std::size_t>(before >> 16, 1, 32), reach = 1;
    for (std::size_t left = before; left > triangles;) {
        const std::size_t wanted = (left - triangles + 1) / 2, edges = left * 3 / 2;
        const std::size_t usual = std::min(8 * wanted, edges / 3 + 1), tried = usual * reach;
        const std::size_t collapsed = simplifier.runPass(wanted, tried, slabs);
        left -= 2 * collapsed;
        report(progress, std::min(1.0, static_cast<double>(before - left) / static_cast<double>(before - triangles)));
        if (collapsed > usual / 16) continue;
        // The cheap edges that are left cannot go, or lie across slabs.
        if (tried >= edges && slabs == 1 && collapsed <= edges / 1000) break;
        if (tried < edges) reach *= 2;
        slabs = (slabs + 1) / 2;
    }
    mesh = simplifier.result();
}

} // namespace voxray
