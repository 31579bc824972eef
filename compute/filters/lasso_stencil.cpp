#include "compute/filters/lasso_stencil.hpp"

#include "compute/volume/boxes.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace voxray {
namespace {

/// In pixels, which span the outline's bounding rectangle.
constexpr int stencilSide = 2048;

/// Of the pixels in a scanline whose centres the outline winds around.
std::vector<double> spanEndsAt(const std::vector<glm::dvec2>& outline, double y) {
    std::vector<std::pair<long, int>> crossings; // a column, and which way the outline passes before it
    glm::dvec2 from = outline.back();
    for (const glm::dvec2 to : outline) {
        if ((from.y <= y) != (to.y <= y))
            crossings.emplace_back(std::lround(glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y))),
                                   to.y > from.y ? 1 : -1);
        from = to;
    }
    std::ranges::sort(crossings);
    std::vector<double> ends;
    int winding = 0;
    for (const auto& [column, way] : crossings) {
        if (winding == 0 || winding + way == 0) ends.push_back(static_cast<double>(column));
        winding += way;
    }
    return ends;
}

} // namespace

LassoStencil::LassoStencil(const Lasso& lasso) {
    std::vector<glm::dvec2> outline = lasso.outline;
    glm::dvec2 low = outline.front(), high = low;
    for (const glm::dvec2 point : outline) low = glm::min(low, point), high = glm::max(high, point);
    const glm::dvec2 scale = static_cast<double>(stencilSide) / glm::max(high - low, 1e-9);
    for (glm::dvec2& point : outline) point = (point - low) * scale;
    pixelFromVoxel_ = glm::dmat3({scale.x, 0, 0}, {0, scale.y, 0}, {-low * scale, 1}) * lasso.pictureFromVoxel;
    for (int row = 0; row < stencilSide; ++row) spanEnds_.push_back(spanEndsAt(outline, row + 0.5));
}

std::ptrdiff_t LassoStencil::endsUpTo(double x, double y) const {
    if (!(y >= 0 && y < stencilSide)) return 0;
    const std::vector<double>& ends = spanEnds_[static_cast<std::size_t>(y)];
    return std::ranges::upper_bound(ends, x) - ends.begin();
}

bool LassoStencil::holds(glm::ivec3 voxel) const {
    const glm::dvec3 pixel = pixelFromVoxel_ * glm::dvec4(voxel, 1);
    return pixel.z > 0 && endsUpTo(pixel.x / pixel.z, pixel.y / pixel.z) % 2 == 1;
}

std::optional<bool> LassoStencil::holdsAllOrNone(const VoxelBox& box) const {
    // A box in front of the eye shows within the bounds of its corners. A pixel more allows for rounding.
    glm::dvec2 low(std::numeric_limits<double>::infinity()), high = -low;
    int cornersInFront = 0;
    for (std::size_t corner = 0; corner < 8; ++corner) {
        const glm::ivec3 voxel = box.origin + cellIn(glm::ivec3(2), corner) * (box.size - 1);
        const glm::dvec3 pixel = pixelFromVoxel_ * glm::dvec4(voxel, 1);
        if (!(pixel.z > 0)) continue;
        ++cornersInFront;
        low = glm::min(low, glm::dvec2(pixel) / pixel.z - 1.0);
        high = glm::max(high, glm::dvec2(pixel) / pixel.z + 1.0);
    }
    if (cornersInFront == 0) return false;
    if (cornersInFront < 8) return std::nullopt;

    const auto rowAt = [](double y) { return static_cast<int>(std::floor(std::clamp<double>(y, -1, stencilSide))); };
    const bool isInside = endsUpTo(low.x, rowAt(low.y)) % 2 == 1;
    for (int row = rowAt(low.y); row <= rowAt(high.y); ++row) {
        const std::ptrdiff_t ends = endsUpTo(low.x, row);
        if (ends != endsUpTo(high.x, row) || (ends % 2 == 1) != isInside) return std::nullopt;
    }
    return isInside;
}

} // namespace voxray
