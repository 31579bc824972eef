#include "compute/ct/survey.hpp"

#include <numeric>

namespace voxray {
namespace {

/// From second differences along both axes, of which an object leaves little but at its edges (Immerkær, 1996).
double noiseOf(std::span<const float> views, const ViewLayout& layout, double least) {
    const glm::ivec2 reach = glm::min((layout.detector - 1) / 2, 1), skip = 1 + layout.detector / 256;
    const auto down = [&](const float* at) { return reach.y == 0 ? *at : at[-1] - 2 * *at + at[1]; };
    std::vector<float> sizes;
    for (std::size_t view = 0; view < views.size() && reach.x > 0; view += layout.count())
        for (int u = 2; u < layout.detector.x; u += skip.x)
            for (int v = 1 + reach.y; v <= layout.detector.y - reach.y; v += skip.y) {
                const float* const pixel = &views[view + static_cast<std::size_t>(u) * layout.size.y + v];
                if (*pixel > least)
                    sizes.push_back(
                        std::abs(down(pixel - layout.size.y) - 2 * down(pixel) + down(pixel + layout.size.y)));
            }
    if (sizes.empty()) return 0;
    const auto middle = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, middle);
    return 1.4826 * *middle / (reach.y == 0 ? std::sqrt(6.0) : 6);
}

/// The highest mean of four neighbours in the first row or the last, so that a thin holder counts.
double highestAtEnds(std::span<const float> views, const ViewLayout& layout) {
    const int together = std::min(layout.detector.x, 4);
    double highest = 0;
    for (std::size_t view = 0; view < views.size(); view += layout.count())
        for (const int v : {1, layout.detector.y})
            for (std::size_t u = 1; u + together - 1 <= static_cast<std::size_t>(layout.detector.x); ++u) {
                double sum = 0;
                for (int near = 0; near < together; ++near) sum += views[view + (u + near) * layout.size.y + v];
                highest = std::max(highest, sum / together);
            }
    return highest;
}

} // namespace

ScanSurvey surveyOf(std::span<const float> views, const ViewLayout& layout, glm::bvec2 sides) {
    double sum = 0, squares = 0, widths = 0, edge = 0;
    for (std::size_t view = 0; view < views.size(); view += layout.count()) {
        double total = 0, columnSquares = 0;
        for (int u = 1; u <= layout.detector.x; ++u) {
            const std::span column =
                views.subspan(view + static_cast<std::size_t>(u) * layout.size.y + 1, layout.detector.y);
            const double own = std::max(std::reduce(column.begin(), column.end(), 0.0), 0.0);
            total += own, columnSquares += own * own;
            // A product of neighbours, so that noise adds nothing.
            squares +=
                std::transform_reduce(column.begin(), column.end(), column.begin() + (u > 1 ? -layout.size.y : 0), 0.0);
            if (!(u == 1 && sides.x) && !(u == layout.detector.x && sides.y)) continue;
            const std::size_t stretch = std::max<std::size_t>(column.size() / 8, 1);
            for (std::size_t v = 0; v + stretch <= column.size(); v += stretch)
                edge =
                    std::max(edge, std::reduce(&column[v], &column[v] + stretch, 0.0) / static_cast<double>(stretch));
        }
        sum += total;
        if (total > 0) widths += total * total * total / columnSquares;
    }
    if (!(sum > 0 && squares > 0)) return {.noise = noiseOf(views, layout, -HUGE_VAL), .widthPixels = 1};
    const double integral = squares / sum, noise = noiseOf(views, layout, integral / 4);
    return {noise, integral, widths / sum, edge / integral,
            highestAtEnds(views, layout) > 0.02 * integral + 2.5 * noise};
}

} // namespace voxray
