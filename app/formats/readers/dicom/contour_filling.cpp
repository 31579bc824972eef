#include "app/formats/readers/dicom/contour_filling.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

namespace voxray::dicom {
namespace {

/// In pixels. Coordinates are decimals, so a contour that was traced through centres misses them a little.
constexpr double onOutline = 0.001;

/// From `low` up to, but without, `high`.
struct PixelBounds {
    glm::ivec2 low{0};
    glm::ivec2 high{0};
};

/// The first whole number that is not below `place`, within those limits.
int centreFrom(double place, int low, int high) {
    return static_cast<int>(std::clamp<double>(std::ceil(place), low, high));
}

PixelBounds pixelsAround(std::span<const Outline> outlines, glm::ivec2 size) {
    glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
    for (const Outline& outline : outlines)
        for (const glm::dvec2& point : outline.points) {
            low = glm::min(low, point - onOutline);
            high = glm::max(high, point + 2 * onOutline);
        }
    return {{centreFrom(low.x, 0, size.x), centreFrom(low.y, 0, size.y)},
            {centreFrom(high.x, 0, size.x), centreFrom(high.y, 0, size.y)}};
}

/// Calls `visit(upper, lower)` with each edge's ends in the order of their rows, so that the two sides of a keyhole's
/// channel round alike.
template <class Visit> void forEachEdgeOf(const Outline& outline, Visit visit) {
    glm::dvec2 last = outline.points.back();
    for (const glm::dvec2& point : outline.points) {
        last.y < point.y ? visit(last, point) : visit(point, last);
        last = point;
    }
}

/// Whichever way it runs.
double areaWithin(const Outline& outline) {
    double twice = 0;
    for (glm::dvec2 last = outline.points.back(); const glm::dvec2& point : outline.points) {
        twice += (point.x - last.x) * (point.y + last.y);
        last = point;
    }
    return std::abs(twice) / 2;
}

/// By the even-odd rule, which leaves a keyhole's hole out.
std::vector<PixelRun> interiorOf(const Outline& outline, const PixelBounds& bounds) {
    std::vector<std::pair<int, int>> crossings;
    forEachEdgeOf(outline, [&](glm::dvec2 from, glm::dvec2 to) {
        const int end = centreFrom(to.y, bounds.low.y, bounds.high.y);
        for (int y = centreFrom(from.y, bounds.low.y, bounds.high.y); y < end; ++y)
            crossings.emplace_back(
                y, centreFrom(glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y)), bounds.low.x, bounds.high.x));
    });
    std::ranges::sort(crossings);
    std::vector<PixelRun> runs;
    for (std::size_t index = 0; index + 1 < crossings.size(); index += 2)
        runs.push_back({crossings[index].first, crossings[index].second, crossings[index + 1].second});
    return runs;
}

/// The standard counts these as part of the structure, also around a hole.
std::vector<PixelRun> pathOf(const Outline& outline, const PixelBounds& bounds) {
    std::vector<PixelRun> runs;
    forEachEdgeOf(outline, [&](glm::dvec2 from, glm::dvec2 to) {
        const auto xAt = [&](double y) {
            return y <= from.y ? from.x : y >= to.y ? to.x : glm::mix(from.x, to.x, (y - from.y) / (to.y - from.y));
        };
        const int end = centreFrom(to.y + onOutline, bounds.low.y, bounds.high.y);
        for (int y = centreFrom(from.y - onOutline, bounds.low.y, bounds.high.y); y < end; ++y) {
            const double one = xAt(y - onOutline), other = xAt(y + onOutline);
            const PixelRun run{y, centreFrom(std::min(one, other) - onOutline, bounds.low.x, bounds.high.x),
                               centreFrom(std::max(one, other) + onOutline, bounds.low.x, bounds.high.x)};
            if (run.first < run.end) runs.push_back(run);
        }
    });
    return runs;
}

} // namespace

double effortOfFilling(const Outline& outline, glm::ivec2 size) {
    const auto [low, high] = pixelsAround({&outline, 1}, size);
    double rows = 0;
    forEachEdgeOf(outline, [&](glm::dvec2 from, glm::dvec2 to) { rows += std::min<double>(to.y - from.y, size.y); });
    return rows + static_cast<double>(high.x - low.x) * (high.y - low.y) / 256;
}

std::vector<PixelRun> filledOutlines(std::span<const Outline> outlines, glm::ivec2 size) {
    const PixelBounds bounds = pixelsAround(outlines, size);
    const glm::ivec2 extent = bounds.high - bounds.low;
    std::vector<std::uint8_t> mask(static_cast<std::size_t>(extent.x) * extent.y);
    const auto pixelsOf = [&](const PixelRun& run) {
        return std::span(mask).subspan(
            static_cast<std::size_t>(run.y - bounds.low.y) * extent.x + run.first - bounds.low.x, run.end - run.first);
    };

    std::vector<std::pair<double, const Outline*>> largestFirst;
    for (const Outline& outline : outlines) largestFirst.emplace_back(-areaWithin(outline), &outline);
    std::ranges::sort(largestFirst);
    const Outline* last = nullptr;
    for (const auto& [area, outline] : largestFirst) {
        const bool isRepeated = last != nullptr && last->points == outline->points;
        last = outline;
        const std::vector<PixelRun> interior = interiorOf(*outline, bounds);
        if (outline->isExclusive) {
            for (const PixelRun& run : interior)
                for (std::uint8_t& pixel : pixelsOf(run)) pixel ^= 1;
        } else if (!isRepeated) {
            // A hole may touch its outer contour, and rounding then takes it a little outside.
            std::ptrdiff_t all = 0, covered = 0;
            for (const PixelRun& run : interior) {
                all += run.end - run.first;
                covered += std::ranges::count(pixelsOf(run), 1);
            }
            for (const PixelRun& run : interior) std::ranges::fill(pixelsOf(run), covered * 20 >= all * 19 ? 0 : 1);
        }
    }
    for (const Outline& outline : outlines)
        for (const PixelRun& run : pathOf(outline, bounds)) std::ranges::fill(pixelsOf(run), 1);

    std::vector<PixelRun> runs;
    for (int y = bounds.low.y; y < bounds.high.y; ++y) {
        const std::span<const std::uint8_t> row = pixelsOf({y, bounds.low.x, bounds.high.x});
        for (auto first = std::ranges::find(row, 1); first != row.end();) {
            const auto end = std::find(first, row.end(), 0);
            runs.push_back({y, bounds.low.x + static_cast<int>(first - row.begin()),
                            bounds.low.x + static_cast<int>(end - row.begin())});
            first = std::find(end, row.end(), 1);
        }
    }
    return runs;
}

} // namespace voxray::dicom
