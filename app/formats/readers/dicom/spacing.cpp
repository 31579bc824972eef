#include "app/formats/readers/dicom/spacing.hpp"

#include "compute/error.hpp"

#include <algorithm>
#include <cmath>

namespace voxray::dicom {
namespace {

std::vector<double> sortedGaps(const std::vector<double>& heights) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < heights.size(); ++index) gaps.push_back(heights[index] - heights[index - 1]);
    std::ranges::sort(gaps);
    return gaps;
}

double medianOf(const std::vector<double>& sorted) {
    return sorted[(sorted.size() - 1) / 2];
}

double mostSteps(const std::vector<double>& heights) {
    return 8 * static_cast<double>(heights.size()) + 64;
}

std::optional<Planes> latticeOfAbout(double step, const std::vector<double>& heights, double most) {
    // Gaps are counted one by one, or an error in the step would add up.
    std::vector<double> indices{0};
    for (std::size_t index = 1; index < heights.size(); ++index)
        indices.push_back(indices.back() + std::max(std::round((heights[index] - heights[index - 1]) / step), 1.0));
    if (indices.back() > most) return std::nullopt;

    // Scanners round positions, some to a tenth of a millimetre.
    constexpr double toleranceInSteps = 0.1;
    const double exactStep = (heights.back() - heights.front()) / indices.back();
    for (std::size_t index = 0; index < heights.size(); ++index)
        if (std::abs((heights[index] - heights.front()) / exactStep - indices[index]) > toleranceInSteps)
            return std::nullopt;
    return Planes{static_cast<int>(indices.back()) + 1, std::move(indices)};
}

Error tooFarApart() {
    return Error{"its slices lie too far apart to be one volume; open only the files that belong together"};
}

/// Between sparse frames. Two lesions may lie a whole body apart.
constexpr double mostSparseSteps = 16384;

std::optional<Coverage> coverageOfLattice(double step, const std::vector<double>& heights) {
    const std::optional<Planes> lattice = latticeOfAbout(step, heights, mostSparseSteps);
    if (!lattice) return std::nullopt;
    Coverage coverage{heights.front(), (heights.back() - heights.front()) / (lattice->count - 1)};
    for (const double index : lattice->indices) coverage.planes.emplace_back(index, index + 1);
    return coverage;
}

/// Neighbours meet halfway. Beside a wider gap, a frame is `depth` thick.
Coverage unevenCoverage(double depth, const std::vector<double>& heights) {
    const double step = depth / 4, bottom = heights.front() - depth / 2;
    if ((heights.back() - bottom) / step > mostSparseSteps) throw tooFarApart();
    const auto reachAcross = [&](double gap) { return gap < 1.75 * depth ? gap / 2 : depth / 2; };
    const auto planeAt = [&](double height) { return static_cast<int>(std::lround((height - bottom) / step)); };
    Coverage coverage{.firstHeight = bottom + step / 2, .step = step, .isEven = false};
    for (std::size_t index = 0; index < heights.size(); ++index) {
        const double below = index > 0 ? heights[index] - heights[index - 1] : depth;
        const double above = index + 1 < heights.size() ? heights[index + 1] - heights[index] : depth;
        const int first = planeAt(heights[index] - reachAcross(below));
        coverage.planes.emplace_back(first, std::max(planeAt(heights[index] + reachAcross(above)), first + 1));
    }
    return coverage;
}

} // namespace

std::optional<Planes> latticeThrough(const std::vector<double>& heights) {
    if (heights.size() == 1) return Planes{1, {0}};
    const std::vector<double> gaps = sortedGaps(heights);
    if (std::optional<Planes> planes = latticeOfAbout(medianOf(gaps), heights, mostSteps(heights))) return planes;
    // Most gaps may be double ones. A much smaller step would fit anything, and prove nothing.
    return gaps.front() > medianOf(gaps) / 5.5 ? latticeOfAbout(gaps.front(), heights, mostSteps(heights))
                                               : std::nullopt;
}

Planes planesAcross(const std::vector<double>& heights) {
    const std::vector<double> gaps = sortedGaps(heights);
    const double extent = heights.back() - heights.front();
    if (extent / medianOf(gaps) > mostSteps(heights)) throw tooFarApart();

    // The finer part of a scan sets the step, but one stray pair of slices does not.
    const double step = std::max(gaps[gaps.size() / 8], medianOf(gaps) / 4);
    const double steps = std::clamp(std::round(extent / step), static_cast<double>(gaps.size()), mostSteps(heights));
    Planes planes{static_cast<int>(steps) + 1};
    for (const double height : heights) planes.indices.push_back((height - heights.front()) / extent * steps);
    return planes;
}

Coverage coverageOf(const std::vector<double>& heights, std::optional<double> statedStep) {
    if (heights.size() == 1) return {heights.front(), statedStep.value_or(1), {{0, 1}}};
    if (statedStep)
        if (auto coverage = coverageOfLattice(*statedStep, heights); coverage && isAbout(coverage->step, *statedStep))
            return *coverage;
    const std::vector<double> gaps = sortedGaps(heights);
    if (gaps.front() > statedStep.value_or(0) / 5.5)
        if (std::optional<Coverage> coverage = coverageOfLattice(gaps.front(), heights)) return *coverage;
    return unevenCoverage(statedStep.value_or(medianOf(gaps)), heights);
}

} // namespace voxray::dicom
