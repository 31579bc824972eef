#include "compute/pyramid/halving.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/nearest_element.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace voxray {
namespace {

/// It never overflows, and rounds integers towards the first, which neither brightens nor dims.
template <class T> T meanOfPair(T a, T b) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
        return static_cast<T>(a + (b - a) / 2); // the same as below, and it vectorises
    } else if constexpr (std::is_arithmetic_v<T>) {
        return std::midpoint(a, b);
    } else {
        return T(std::midpoint(a.real(), b.real()), std::midpoint(a.imag(), b.imag()));
    }
}

Array meansAlong(const Array& voxels, int axis) {
    Shape shape = voxels.shape();
    const std::size_t length = shape[axis], pairs = length / 2;
    const std::size_t stride = std::accumulate(shape.begin(), shape.begin() + axis, std::size_t{1}, std::multiplies());
    shape[axis] = length - pairs;
    Array result(voxels.type(), shape);
    withElementType(voxels.type(), [&]<class T>(T) {
        const HostEdit<T> edit = result.edit<T>();
        const T* from = voxels.read<T>().data();
        for (T *to = edit.span().data(), *const end = to + result.size(); to != end; from += length % 2 * stride) {
            if (stride == 1) {
                for (std::size_t pair = 0; pair < pairs; ++pair, from += 2) *to++ = meanOfPair(*from, from[1]);
            } else {
                for (std::size_t pair = 0; pair < pairs; ++pair, from += 2 * stride)
                    to = std::transform(from, from + stride, from + stride, to, meanOfPair<T>);
            }
            to = std::copy_n(from, length % 2 * stride, to);
        }
    });
    return result;
}

/// Of equally frequent ones the first, which favours no label.
template <class T> T modeOfBlock(std::span<const T> block) {
    T mode = block.front();
    std::ptrdiff_t most = 0;
    for (std::span<const T> rest = block; std::ssize(rest) > most; rest = rest.subspan(1)) {
        const T candidate = rest.front();
        const std::ptrdiff_t count =
            std::isnan(realValue(candidate))
                ? std::ranges::count_if(rest, [](T voxel) { return std::isnan(realValue(voxel)); })
                : std::ranges::count(rest, candidate);
        if (count > most) mode = candidate;
        most = std::max(most, count);
    }
    return mode;
}

template <class T> bool isMeasuredVoxel(T voxel, const std::optional<ValueRange>& padding) {
    const auto value = static_cast<double>(realValue(voxel));
    return std::isfinite(value) && !(padding && value >= padding->low && value <= padding->high);
}

template <class T> T meanOfMeasured(std::span<const T> block, const std::optional<ValueRange>& padding) {
    // Eighths cannot overflow.
    std::conditional_t<std::is_arithmetic_v<T>, double, std::complex<double>> eighths = 0;
    double count = 0;
    for (const T voxel : block) {
        if (!isMeasuredVoxel(voxel, padding)) continue;
        eighths += static_cast<decltype(eighths)>(voxel) / 8.0;
        count += 1;
    }
    return count == 0 ? block.front() : nearestElement<T>(eighths / count * 8.0);
}

/// Each voxel of the result is `reduce` of the up to eight that it covers.
template <class T, class Reduce> Array reducedInBlocks(const Array& slices, glm::ivec3 factor, Reduce reduce) {
    const glm::ivec3 size(slices.shape()[0], slices.shape()[1], slices.shape()[2]);
    const glm::vec<3, std::size_t> count = (size + factor - 1) / factor;
    Array result(slices.type(), {count.x, count.y, count.z});
    const HostEdit<T> edit = result.edit<T>();
    const T* const voxels = slices.read<T>().data();
    T* to = edit.span().data();
    std::vector<const T*> rows;
    std::array<T, 8> block{};
    for (int front = 0; front < size.z; front += factor.z)
        for (int top = 0; top < size.y; top += factor.y) {
            rows.clear();
            for (int z = front; z < std::min(front + factor.z, size.z); ++z)
                for (int y = top; y < std::min(top + factor.y, size.y); ++y)
                    rows.push_back(voxels + indexIn(size, {0, y, z}));
            for (int x = 0; x < size.x; x += factor.x) {
                const bool isPair = factor.x == 2 && x + 1 < size.x;
                T* end = block.data();
                for (const T* row : rows) {
                    *end++ = row[x];
                    if (isPair) *end++ = row[x + 1];
                }
                *to++ = reduce(std::span<const T>(block.data(), end));
            }
        }
    return result;
}

} // namespace

std::vector<PyramidLevel> pyramidOf(glm::ivec3 size, glm::dvec3 spacing, int coarsestLength) {
    std::vector<PyramidLevel> levels = {{size}};
    for (PyramidLevel level{size}; std::max({level.size.x, level.size.y, level.size.z}) > coarsestLength;) {
        const glm::dvec3 steps = spacing * glm::dvec3(level.shrink);
        double shortest = std::numeric_limits<double>::infinity();
        for (int axis = 0; axis < 3; ++axis)
            if (level.size[axis] > 1) shortest = std::min(shortest, steps[axis]);
        for (int axis = 0; axis < 3; ++axis) {
            if (level.size[axis] == 1 || steps[axis] > 1.5 * shortest) continue;
            level.size[axis] = (level.size[axis] + 1) / 2;
            level.shrink[axis] *= 2;
        }
        levels.push_back(level);
    }
    return levels;
}

Array halved(const Array& slices, const PyramidLevel& from, const PyramidLevel& to, Interpolation interpolation,
             const std::optional<ValueRange>& padding) {
    const glm::ivec3 factor = to.shrink / from.shrink;
    return withElementType(slices.type(), [&]<class T>(T) {
        if (interpolation == Interpolation::Nearest)
            return reducedInBlocks<T>(slices, factor, [](std::span<const T> block) { return modeOfBlock(block); });
        if ((padding || !std::is_integral_v<T>)&&!std::ranges::all_of(
                slices.read<T>(), [&](T voxel) { return isMeasuredVoxel(voxel, padding); }))
            return reducedInBlocks<T>(slices, factor,
                                      [&](std::span<const T> block) { return meanOfMeasured(block, padding); });
        // One axis at a time is several times as fast.
        Array result = slices.view(0, slices.shape());
        for (int axis = 2; axis >= 0; --axis)
            if (factor[axis] > 1) result = meansAlong(result, axis);
        return result;
    });
}

} // namespace voxray
