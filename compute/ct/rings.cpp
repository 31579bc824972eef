// In the mean view such a pixel stands out from its neighbours, whereas the object is smeared across the axis. But so
// does an edge that runs round the axis. That shows on both sides of the axis, and bends the row around it, since the
// rays just inside an edge cross it too.
#include "compute/ct/rings.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace voxray {
namespace {

float medianOfFew(std::span<float> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// How far the middle of up to nine values stands above their median, once their slope is taken out. They are spoilt.
float excessOfMiddle(std::span<float> window) {
    if (window.size() == 1) return 0;
    std::array<float, 8> steps{};
    std::ranges::transform(window.subspan(1), window, steps.begin(), std::minus());
    const float slope = medianOfFew(std::span(steps).first(window.size() - 1));
    for (float place = 0; float& value : window) value -= slope * place++;
    const float middle = window[window.size() / 2];
    return middle - medianOfFew(window);
}

std::vector<float> excessesOf(std::span<const float> row) {
    std::vector<float> excesses(row.size());
    for (std::size_t u = 0; u < row.size(); ++u) {
        const std::size_t reach = std::min({std::size_t{4}, u, row.size() - 1 - u});
        std::array<float, 9> window{};
        std::ranges::copy(row.subspan(u - reach, 2 * reach + 1), window.begin());
        excesses[u] = excessOfMiddle(std::span(window).first(2 * reach + 1));
    }
    return excesses;
}

/// The standard deviation of what all pixels err by. It goes by the row's smoothest quarter, where the object adds
/// least.
double scatterOf(std::span<const float> row) {
    std::vector<float> sizes;
    for (std::size_t u = 4; u < row.size(); ++u)
        sizes.push_back(std::abs(row[u - 4] - 4 * row[u - 3] + 6 * row[u - 2] - 4 * row[u - 1] + row[u]));
    if (sizes.empty()) return 0;
    const auto quartile = sizes.begin() + std::ssize(sizes) / 4;
    std::ranges::nth_element(sizes, quartile);
    return *quartile / 0.3186 / std::sqrt(70.0);
}

/// How far the ten nearest pixels are from a parabola, without whichever two fit worst, as they may err too.
double roughnessAround(std::span<const float> row, int u) {
    constexpr int count = 10;
    if (std::ssize(row) <= count) return 0;
    std::array<glm::dvec3, count> powers{};
    std::array<double, count> values{};
    const int first = std::clamp(u - count / 2, 0, static_cast<int>(row.size()) - count - 1);
    glm::dmat3 normal(0);
    glm::dvec3 moments(0);
    double squares = 0;
    for (int at = 0; at < count; ++at) {
        const int place = first + at + (first + at >= u ? 1 : 0);
        powers[at] = {1, place - u, (place - u) * (place - u)};
        values[at] = row[place] - row[first];
        normal += glm::outerProduct(powers[at], powers[at]);
        moments += powers[at] * values[at];
        squares += values[at] * values[at];
    }
    double least = HUGE_VAL;
    for (int one = 0; one < count; ++one)
        for (int other = 0; other < one; ++other) {
            const glm::dvec3 kept = moments - powers[one] * values[one] - powers[other] * values[other];
            const glm::dvec3 fitted = glm::inverse(normal - glm::outerProduct(powers[one], powers[one]) -
                                                   glm::outerProduct(powers[other], powers[other])) *
                                      kept;
            least = std::min(least, squares - values[one] * values[one] - values[other] * values[other] -
                                        glm::dot(fitted, kept));
        }
    return std::sqrt(std::max(least, 0.0) / (count - 2 - 3));
}

} // namespace

std::vector<float> ringErrorsOf(std::span<const float> row, double axisColumn) {
    // The first pass leaves the object's curvature, which is smooth, and goes in the second.
    const std::vector<float> excesses = excessesOf(excessesOf(row));
    std::vector<float> errors(excesses.size());
    const double usual = 3 * scatterOf(row);
    const auto width = static_cast<int>(row.size());
    for (int u = 0; u < width; ++u) {
        const double size = std::abs(excesses[u]);
        const auto opposite = static_cast<int>(std::lround(2 * axisColumn - u));
        // Where the detector does not reach the other side, only the shape can tell.
        double mirrored = opposite < 1 || opposite >= width - 1 ? HUGE_VAL : 0;
        for (int near = opposite - 1; near <= opposite + 1 && mirrored < HUGE_VAL; ++near)
            mirrored = std::max<double>(mirrored, std::abs(excesses[near]));
        const bool isError = size <= usual || size > (size > 3 * mirrored ? 1 : 12) * roughnessAround(row, u);
        errors[u] = isError ? excesses[u] : 0;
    }
    return errors;
}

} // namespace voxray
