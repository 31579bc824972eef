#include "compute/ct/counts.hpp"

#include "compute/ct/scan.hpp"

#include <numeric>

namespace voxray {
namespace {

/// Finite values in rising order.
struct SortedPixels {
    std::vector<float> values;

    double quantile(double fraction) const {
        return values[static_cast<std::size_t>(std::lround(fraction * static_cast<double>(values.size() - 1)))];
    }
    double mean() const { return std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()); }
};

SortedPixels pixelsOfColumns(std::span<const SortedPixels> columns) {
    SortedPixels all;
    for (const SortedPixels& column : columns)
        all.values.insert(all.values.end(), column.values.begin(), column.values.end());
    std::ranges::sort(all.values);
    return all;
}

/// Some pixels of a few views, for each of some places across the axis that has any.
std::vector<SortedPixels> sampledColumnsOf(const Volume& projections, bool isTransposed) {
    const glm::ivec3 size = projections.info.size;
    const int width = isTransposed ? size.y : size.x, height = isTransposed ? size.x : size.y;
    const int views = std::min(size.z, 5), rows = std::min(height, 64);
    std::vector<SortedPixels> columns(std::min(width, 256));
    for (std::int64_t view = 0; view < views; ++view) {
        const std::vector<float> pixels = pixelsOf(projections, static_cast<int>(size.z * view / views));
        for (std::size_t column = 0; column < columns.size(); ++column)
            for (std::size_t row = 0; row < static_cast<std::size_t>(rows); ++row) {
                const std::size_t u = (2 * column + 1) * width / columns.size() / 2,
                                  v = (2 * row + 1) * height / rows / 2;
                const float value = pixels[isTransposed ? u * size.x + v : v * size.x + u];
                if (std::isfinite(value)) columns[column].values.push_back(value);
            }
    }
    std::erase_if(columns, [](const SortedPixels& column) { return column.values.empty(); });
    for (SortedPixels& column : columns) std::ranges::sort(column.values);
    return columns;
}

/// Whether a collimator or a dead border frames the beam. Then the picture leaps from dark to a plateau on both sides,
/// whereas line integrals grow from an object's edge, or peak briefly in a wall.
bool hasFramedBeam(const std::vector<SortedPixels>& columns, double top) {
    std::vector<double> upper(columns.size());
    std::ranges::transform(columns, upper.begin(), [](const SortedPixels& column) { return column.quantile(0.75); });
    const auto leaps = [&](auto first, auto last) {
        const auto lit = std::find_if(first, last, [&](double value) { return value > 0.25 * top; });
        const std::ptrdiff_t penumbra = 1 + std::ssize(columns) / 50, plateau = 2 + std::ssize(columns) / 25;
        if (last - lit < penumbra + plateau) return false;
        const auto [low, high] = std::minmax_element(lit + penumbra, lit + penumbra + plateau);
        return *low > 0.7 * top && *low > 0.93 * *high;
    };
    return leaps(upper.begin(), upper.end()) && leaps(upper.rbegin(), upper.rend());
}

/// The middle of the air's own spread, since its top is noise.
double airLevelOf(const SortedPixels& all, double brightFlank) {
    const auto air = std::ranges::lower_bound(all.values, std::min(0.93 * all.quantile(0.98), 0.97 * brightFlank));
    const double level = air[(all.values.end() - air) / 2];
    return std::abs(level - 1) < 0.03 ? 1 : level;
}

} // namespace

ProjectionKind kindOfProjections(const Volume& projections, bool isTransposed) {
    const std::vector<SortedPixels> columns = sampledColumnsOf(projections, isTransposed);
    if (columns.empty()) return {};
    const SortedPixels all = pixelsOfColumns(columns);
    const double top = all.quantile(0.998);
    if (top <= 0) return {};
    const std::size_t flank = 1 + columns.size() / 40;
    const auto [dim, bright] = std::minmax({pixelsOfColumns(std::span(columns).first(flank)).quantile(0.5),
                                            pixelsOfColumns(std::span(columns).last(flank)).quantile(0.5)});
    const ProjectionKind counts{airLevelOf(all, bright > 0.8 * top ? bright : top)};
    const std::string& unit = projections.info.semantics.unit;
    if (unit == "counts" && top > 50) return counts;

    // No real line integral reaches 50, and they are no whole numbers.
    const bool isRaw =
        top > 50 ||
        (top > 4 && std::ranges::all_of(all.values, [](float value) { return value == std::floor(value); }));
    const bool endsAtOne = std::abs(all.quantile(0.9) - 1) < 0.05 && top < 1.3;
    if ((isRaw || endsAtOne) && dim < 0.25 * top && hasFramedBeam(columns, top)) return counts;

    // A displaced detector has air on one side only, and next to nothing may get through on the other.
    const bool seesZero = dim < (isRaw || (endsAtOne && bright > 0.9 * top) ? 0.002 : 0.05) * top;
    const ProjectionKind integrals{.isDoubtful = isRaw || !seesZero};
    if (seesZero || bright < 0.25 * top) return integrals;
    if (isRaw) return counts;
    // An object that is wider than the detector leaves transmission nearly level.
    const bool mayBeTransmission = top < 1.5;
    if (!mayBeTransmission && dim < 0.25 * top) return integrals;
    return bright > 0.6 * top && bright > (mayBeTransmission ? 0.95 : 1) * all.mean() ? counts : integrals;
}

} // namespace voxray
