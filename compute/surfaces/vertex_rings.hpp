#pragma once

#include "compute/device/work_size.hpp"
#include "compute/parallel.hpp"
#include "compute/surfaces/mesh.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace voxray {

/// Calls `visit(vertex)` for each number below `count`, on all cores, in runs that are worth a job.
template <class Visit> void forEachVertex(std::size_t count, Visit visit) {
    constexpr std::size_t runLength = 8192;
    forEachInParallel(divideRoundingUp(count, runLength), [&](std::size_t run) {
        const std::size_t end = std::min(count, (run + 1) * runLength);
        for (std::size_t vertex = run * runLength; vertex < end; ++vertex) visit(static_cast<unsigned>(vertex));
    });
}

/// The one-ring of each vertex of a closed manifold: its neighbours, counter-clockwise from outside. Two in a row make
/// a triangle with it, so the rings are the whole topology.
class VertexRings {
public:
    explicit VertexRings(const Mesh& mesh);

    std::span<const unsigned> operator[](unsigned vertex) const {
        return {neighbours_.data() + first_[vertex], neighbours_.data() + first_[vertex + 1]};
    }

private:
    std::vector<std::size_t> first_;
    std::vector<unsigned> neighbours_;
};

/// Calls `visit(one, next)` for the two other corners of each triangle around a vertex.
template <class Visit> void forEachWedge(std::span<const unsigned> ring, Visit visit) {
    unsigned before = ring.back();
    for (const unsigned neighbour : ring) visit(std::exchange(before, neighbour), neighbour);
}

} // namespace voxray
