#include "compute/geometry/bvh.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/bitfield.hpp>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace voxray {
namespace {

// A key is a Morton code and then a primitive's index, so all differ, and no leaf lies deeper than they have bits.
constexpr int mortonBitsPerAxis = 12, primitiveIndexBits = 27;
static_assert(maxGeometryPrimitives <= 1 << primitiveIndexBits &&
              3 * mortonBitsPerAxis + primitiveIndexBits < kernel::deepestNode);

struct PrimitiveBounds {
    glm::vec3 low{INFINITY}, high{-INFINITY};

    void include(const PrimitiveBounds& other) { low = glm::min(low, other.low), high = glm::max(high, other.high); }
};

glm::ivec4 primitiveOf(const Geometry& geometry, std::size_t index) {
    if (index < geometry.triangles.size()) return {geometry.triangles[index], 0};
    index -= geometry.triangles.size();
    if (index < geometry.segments.size()) return {geometry.segments[index], -1, 0};
    return {glm::uvec2(geometry.balls[index - geometry.segments.size()]), -1, 0};
}

PrimitiveBounds boundsOfPrimitive(const Geometry& geometry, glm::ivec4 corners) {
    PrimitiveBounds bounds;
    for (const int vertex : {corners.x, corners.y, corners.z}) {
        if (vertex < 0) continue;
        const float radius = corners.z < 0 && !geometry.radii.empty() ? geometry.radii[vertex] : 0;
        bounds.include({geometry.positions[vertex] - radius, geometry.positions[vertex] + radius});
    }
    return bounds;
}

std::vector<std::uint64_t> sortedKeysOf(const Geometry& geometry) {
    PrimitiveBounds whole;
    for (const glm::vec3 position : geometry.positions) whole.include({position, position});
    const glm::dvec3 sides = glm::dvec3(whole.high) - glm::dvec3(whole.low);
    const double scale = ((1 << mortonBitsPerAxis) - 1) / std::max({sides.x, sides.y, sides.z, 1e-30});
    std::vector<std::uint64_t> keys(geometry.primitiveCount()), sorted(keys.size());
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const glm::ivec4 corners = primitiveOf(geometry, index);
        const glm::dvec3 start = geometry.positions[corners.x], end = geometry.positions[corners.y];
        const glm::dvec3 centre =
            corners.z < 0 ? (start + end) / 2.0 : (start + end + glm::dvec3(geometry.positions[corners.z])) / 3.0;
        const glm::u16vec3 cell = (centre - glm::dvec3(whole.low)) * scale + 0.5;
        keys[index] = glm::bitfieldInterleave(cell.x, cell.y, cell.z) << primitiveIndexBits | index;
    }
    for (int pass = 0; pass < 3; ++pass) {
        const auto digitOf = [shift = primitiveIndexBits + pass * mortonBitsPerAxis](std::uint64_t key) {
            return key >> shift & ((1 << mortonBitsPerAxis) - 1);
        };
        std::vector<std::uint32_t> starts(1 << mortonBitsPerAxis);
        for (const std::uint64_t key : keys) ++starts[digitOf(key)];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const std::uint64_t key : keys) sorted[starts[digitOf(key)]++] = key;
        std::swap(keys, sorted);
    }
    return keys;
}

struct BvhBuilder {
    const Geometry& geometry;
    std::vector<std::uint64_t> keys = sortedKeysOf(geometry);
    Bvh bvh;

    /// Returns the child's code.
    int addSubtree(std::size_t first, std::size_t end, PrimitiveBounds& bounds) {
        if (end - first <= 1 << kernel::leafBits && !bvh.nodes.empty()) {
            for (const glm::ivec4 corners : std::span(bvh.primitives).subspan(first, end - first))
                bounds.include(boundsOfPrimitive(geometry, corners));
            return ~static_cast<int>(first << kernel::leafBits | (end - first - 1));
        }
        const std::uint64_t highestDifference = std::bit_floor(keys[first] ^ keys[end - 1]);
        const auto isBefore = [=](std::uint64_t key) { return (key & highestDifference) == 0; };
        const std::size_t middle = std::partition_point(keys.begin() + static_cast<std::ptrdiff_t>(first),
                                                        keys.begin() + static_cast<std::ptrdiff_t>(end), isBefore) -
                                   keys.begin();
        const std::size_t own = bvh.nodes.size();
        bvh.nodes.emplace_back();
        for (const int side : {0, 1}) {
            PrimitiveBounds part;
            // A lone primitive is on both sides of the root.
            const int child =
                side == 0 || middle == end ? addSubtree(first, middle, part) : addSubtree(middle, end, part);
            kernel::BvhNode& node = bvh.nodes[own];
            node.children[side] = child;
            for (int axis = 0; axis < 3; ++axis)
                node.low[side][axis] = part.low[axis], node.high[side][axis] = part.high[axis];
            bounds.include(part);
        }
        return static_cast<int>(own);
    }
};

} // namespace

Bvh bvhOf(const Geometry& geometry) {
    BvhBuilder builder{geometry};
    builder.bvh.primitives.reserve(builder.keys.size());
    for (const std::uint64_t key : builder.keys)
        builder.bvh.primitives.push_back(primitiveOf(geometry, key & ((1 << primitiveIndexBits) - 1)));
    builder.bvh.nodes.reserve(builder.keys.size() / 2);
    PrimitiveBounds whole;
    builder.addSubtree(0, builder.keys.size(), whole);
    return std::move(builder.bvh);
}

std::vector<glm::vec3> vertexNormalsOf(const Geometry& geometry) {
    std::vector<glm::vec3> normals(geometry.positions.size());
    for (const glm::uvec3 triangle : geometry.triangles)
        for (int corner = 0; corner < 3; ++corner) {
            // Weighted by the sine of the angle, since a large face must not outweigh a small one beside it.
            const glm::dvec3 own = geometry.positions[triangle[corner]],
                             one = glm::dvec3(geometry.positions[triangle[(corner + 1) % 3]]) - own,
                             other = glm::dvec3(geometry.positions[triangle[(corner + 2) % 3]]) - own;
            if (const double lengths = std::sqrt(glm::dot(one, one) * glm::dot(other, other)); lengths > 0)
                normals[triangle[corner]] += glm::cross(one, other) / lengths;
        }
    for (glm::vec3& normal : normals)
        if (const float length = glm::length(normal); length > 0) normal /= length;
    return normals;
}

} // namespace voxray
