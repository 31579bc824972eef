#include "compute/volume/landmarks.hpp"

#include <cmath>
#include <numeric>

namespace voxray {
namespace {

double medianOf(std::span<const double> ascending) {
    return ascending[ascending.size() / 2];
}

/// How many of the values fall below the split that best separates two classes (Otsu, 1979). Values above `top` count
/// as `top`, so that a few outliers cannot make a class of their own.
std::size_t otsuSplit(std::span<const double> ascending, double top) {
    const auto fraction = [&](double value) { return (std::min(value, top) - ascending[0]) / (top - ascending[0]); };
    const double total = std::transform_reduce(ascending.begin(), ascending.end(), 0.0, std::plus{}, fraction);
    std::size_t best = 0;
    double bestVariance = 0, sumBelow = 0;
    for (std::size_t split = 1; split < ascending.size(); ++split) {
        sumBelow += fraction(ascending[split - 1]);
        if (ascending[split] == ascending[split - 1]) continue;
        const auto below = static_cast<double>(split), above = static_cast<double>(ascending.size() - split);
        const double variance = below * above * std::pow((total - sumBelow) / above - sumBelow / below, 2);
        if (variance > bestVariance) {
            bestVariance = variance;
            best = split;
        }
    }
    return best;
}

} // namespace

Landmarks landmarksOf(const Summary& summary) {
    const ValueRange& range = summary.range;
    if (range.width() == 0) {
        // All is one value, and all of it is shown.
        const double unit = std::max(std::abs(range.low), 1.0);
        return {range.low - unit, range.low - unit / 2, range.low, range.low, 1};
    }

    const std::span<const double> sample = summary.sample;
    const double bulkTop = summary.quantile(0.999);
    const double ceiling = bulkTop > summary.quantile(0.5) ? bulkTop : range.high;
    const std::size_t split = !sample.empty() && ceiling > sample[0] ? otsuSplit(sample, ceiling) : 0;
    // The sample can miss a foreground that is very sparse.
    if (split == 0) return {range.low, range.at(0.25), range.at(0.5), range.high, 0};

    const std::span<const double> foreground = sample.subspan(split);
    return {.background = medianOf(sample.first(split)),
            .edge = std::midpoint(sample[split - 1], sample[split]),
            .typical = medianOf(foreground),
            .top = foreground[foreground.size() - 1 - foreground.size() / 200],
            .foregroundFraction = static_cast<double>(foreground.size()) / static_cast<double>(sample.size())};
}

bool looksLikeHounsfield(const Summary& summary) {
    const double air = summary.fractionWithin({-1100, -900}), tissue = summary.fractionWithin({-150, 150});
    const double between = summary.fractionWithin({-600, -300});
    return air > 0.01 && tissue > 0.02 && between < (air + tissue) / 8 && summary.range.high > 300;
}

bool looksSigned(const Summary& summary) {
    const double below = -summary.quantile(0.001), above = summary.quantile(0.999);
    const double weaker = std::min(below, above);
    return weaker > 0.5 * std::max(below, above) && summary.fractionWithin({-weaker / 4, weaker / 4}) > 0.6;
}

bool looksDiffuse(const Summary& summary) {
    // With a density of its own, the foreground makes a peak in the histogram. Without, each band holds less than the
    // last.
    const Landmarks marks = landmarksOf(summary);
    const ValueRange values{marks.background, marks.top};
    const auto band = [&](double from) { return summary.fractionWithin({values.at(from), values.at(from + 0.15)}); };
    return band(0.1) > 1.2 * band(0.25) && band(0.25) > 1.2 * band(0.4) && band(0.4) > band(0.55) && band(0.55) > 0;
}

} // namespace voxray
