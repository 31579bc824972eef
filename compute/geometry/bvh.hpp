#pragma once

#include "compute/geometry/geometry.hpp"
#include "kernels/compute/bvh_node.h"

namespace voxray {

/// A bounding volume hierarchy.
struct Bvh {
    std::vector<kernel::BvhNode> nodes; ///< the root first
    /// In the order of the leaves. A segment's or a ball's third vertex is -1, and a ball's first two are the same.
    std::vector<glm::ivec4> primitives;
};

/// In linear time, along a Morton curve. The boxes take in the vertices' own radii. There must be a primitive.
Bvh bvhOf(const Geometry& geometry);

/// Of length 1, or 0 for a vertex of no triangle.
std::vector<glm::vec3> vertexNormalsOf(const Geometry& geometry);

} // namespace voxray
