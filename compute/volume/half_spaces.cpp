#include "compute/volume/half_spaces.hpp"

#include <algorithm>
#include <cmath>

namespace voxray {

std::pair<int, int> stretchWithin(std::span<const glm::dvec4> planes, int width, int y, int z) {
    double first = 0, end = width;
    for (const glm::dvec4& plane : planes) {
        // A centre that lies in a plane but for rounding counts as within.
        const double atZero =
            plane.y * y + plane.z * z + plane.w + 1e-9 * (std::abs(plane.x) + std::abs(plane.y) + std::abs(plane.z));
        if (plane.x > 0) first = std::max(first, std::ceil(-atZero / plane.x));
        if (plane.x < 0) end = std::min(end, std::floor(-atZero / plane.x) + 1);
        if (plane.x == 0 && atZero < 0) end = 0;
    }
    return first < end ? std::pair(static_cast<int>(first), static_cast<int>(end)) : std::pair(0, 0);
}

} // namespace voxray
