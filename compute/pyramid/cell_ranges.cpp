#include "compute/pyramid/cell_ranges.hpp"

#include "compute/device/work_size.hpp"

#include <cfloat>
#include <cmath>

namespace voxray {
namespace {

float roundedDown(double number) {
    if (std::abs(number) > FLT_MAX) return number < 0 ? -INFINITY : FLT_MAX;
    const auto nearest = static_cast<float>(number);
    return nearest > number ? std::nextafter(nearest, -INFINITY) : nearest;
}

} // namespace

CellRanges::CellRanges(const VolumeInfo& info) {
    const std::size_t mostCells = 1 << 21;
    for (;; side_ *= 2) {
        count_ = divideRoundingUp(info.size, glm::ivec3(side_));
        if (rowOf(0, count_.z) <= mostCells) break;
    }
    cells_.assign(rowOf(0, count_.z), {INFINITY, -INFINITY});
}

void CellRanges::include(const Array& slab, const VoxelBox& box) {
    withElementType(slab.type(), [&]<class T>(T) {
        using Real = decltype(realValue(T{}));
        const std::size_t width = box.size.x;
        std::vector<Real> lows(width), highs(width);
        const T* row = slab.read<T>().data();
        for (int z = box.origin.z; z < box.origin.z + box.size.z; ++z) {
            for (int top = 0; top < box.size.y; top += side_) {
                // Down the columns first, which vectorises. NaN loses each comparison.
                std::ranges::fill(lows, std::numeric_limits<Real>::max());
                std::ranges::fill(highs, std::numeric_limits<Real>::lowest());
                Real *const low = lows.data(), *const high = highs.data();
                for (int y = top; y < std::min(top + side_, box.size.y); ++y, row += width) {
                    for (std::size_t x = 0; x < width; ++x) {
                        const Real value = realValue(row[x]);
                        low[x] = value < low[x] ? value : low[x];
                        high[x] = value > high[x] ? value : high[x];
                    }
                }
                glm::vec2* cell = &cells_[rowOf(top / side_, z / side_)];
                for (std::size_t x = 0; x < width; x += side_, ++cell) {
                    const std::size_t end = std::min(x + side_, width);
                    cell->x =
                        std::min(cell->x, roundedDown(static_cast<double>(*std::min_element(low + x, low + end))));
                    cell->y =
                        std::max(cell->y, -roundedDown(-static_cast<double>(*std::max_element(high + x, high + end))));
                }
            }
        }
    });
}

ValueRange CellRanges::boundsOf(const VoxelBox& box) const {
    const glm::ivec3 first = box.origin / side_, last = (box.origin + box.size - 1) / side_;
    ValueRange bounds;
    for (int z = first.z; z <= last.z; ++z)
        for (int y = first.y; y <= last.y; ++y)
            for (int x = first.x; x <= last.x; ++x)
                bounds.include({cells_[rowOf(y, z) + x].x, cells_[rowOf(y, z) + x].y});
    return bounds;
}

} // namespace voxray
