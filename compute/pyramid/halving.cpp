#include "compute/pyramid/halving.hpp"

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

Array halvedAlong(const Array& voxels, int axis, Interpolation interpolation) {
    Shape shape = voxels.shape();
    const std::size_t length = shape[axis], pairs = length / 2;
    const std::size_t stride = std::accumulate(shape.begin(), shape.begin() + axis, std::size_t{1}, std::multiplies());
    const std::size_t toPartner = interpolation == Interpolation::Linear ? stride : 0;
    shape[axis] = length - pairs;
    Array result(voxels.type(), shape);
    withElementType(voxels.type(), [&]<class T>(T) {
        const HostEdit<T> edit = result.edit<T>();
        const T* from = voxels.read<T>().data();
        for (T *to = edit.span().data(), *const end = to + result.size(); to != end; from += length % 2 * stride) {
            if (stride == 1) {
                for (std::size_t pair = 0; pair < pairs; ++pair, from += 2) *to++ = meanOfPair(*from, from[toPartner]);
            } else {
                for (std::size_t pair = 0; pair < pairs; ++pair, from += 2 * stride)
                    to = std::transform(from, from + stride, from + toPartner, to, meanOfPair<T>);
            }
            to = std::copy_n(from, length % 2 * stride, to);
        }
    });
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

Array halved(const Array& slices, const PyramidLevel& from, const PyramidLevel& to, Interpolation interpolation) {
    Array result = slices.view(0, slices.shape());
    for (int axis = 2; axis >= 0; --axis)
        if (to.shrink[axis] > from.shrink[axis]) result = halvedAlong(result, axis, interpolation);
    return result;
}

} // namespace voxray
