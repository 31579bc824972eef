#pragma once

#include <glm/vec4.hpp>

#include <span>
#include <utility>
#include <vector>

namespace voxray {

/// A convex part of a volume: the voxels at which dot(plane, (x, y, z, 1)) is not negative, for each plane.
using HalfSpaces = std::vector<glm::dvec4>;

/// The first x of a row that is in all of them, and the first after that which is not.
std::pair<int, int> stretchWithin(std::span<const glm::dvec4> planes, int width, int y, int z);

} // namespace voxray
