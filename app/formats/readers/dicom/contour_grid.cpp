#include "app/formats/readers/dicom/contour_grid.hpp"

#include "app/formats/readers/dicom/spacing.hpp"

#include <glm/matrix.hpp>

namespace voxray::dicom {
namespace {

/// As a vector across its plane, by Newell's method.
glm::dvec3 areaOf(const Contour& contour) {
    const glm::dvec3 first = contour.points.front();
    glm::dvec3 twice(0);
    for (std::size_t index = 2; index < contour.points.size(); ++index)
        twice += glm::cross(contour.points[index - 1] - first, contour.points[index] - first);
    return twice / 2.0;
}

/// That of the largest contour, made more exact by all that are parallel to it.
glm::dvec3 commonNormalOf(std::span<const Structure> structures) {
    std::vector<glm::dvec3> areas{{0, 0, 1e-12}};
    for (const Structure& structure : structures)
        for (const Contour& contour : structure.contours) areas.push_back(areaOf(contour));
    const glm::dvec3 largest =
        glm::normalize(std::ranges::max(areas, {}, [](glm::dvec3 area) { return glm::length(area); }));
    glm::dvec3 sum(0);
    for (const glm::dvec3& area : areas)
        if (const double along = glm::dot(area, largest); std::abs(along) > 0.9999 * glm::length(area))
            sum += along * area;
    return glm::normalize(sum);
}

/// Rows and columns lie as near as they can to those of an axial, coronal or sagittal image.
glm::dmat4 axesAcross(glm::dvec3 normal) {
    const glm::dvec3 lengths = glm::abs(normal);
    const bool isSagittal = lengths.x > std::max(lengths.y, lengths.z);
    const glm::dvec3 usual = isSagittal              ? glm::dvec3(-1, 0, 0)
                             : lengths.y > lengths.z ? glm::dvec3(0, 1, 0)
                                                     : glm::dvec3(0, 0, 1);
    if (glm::dot(normal, usual) < 0) normal = -normal;
    const glm::dvec3 row(!isSagittal, isSagittal, 0), x = glm::normalize(row - glm::dot(row, normal) * normal);
    return glm::dmat3(x, glm::cross(normal, x), normal);
}

/// Ascending, without those that only rounding tells from the one before.
std::vector<double> distinctHeights(std::vector<double> heights) {
    std::ranges::sort(heights);
    std::vector<double> distinct;
    for (const double height : heights)
        if (distinct.empty() || height - distinct.back() > 0.03) distinct.push_back(height);
    return distinct;
}

void appendGaps(const std::vector<double>& heights, std::vector<double>& gaps) {
    for (std::size_t index = 1; index < heights.size(); ++index) gaps.push_back(heights[index] - heights[index - 1]);
}

std::optional<double> usualGapOf(std::vector<double> gaps) {
    if (gaps.empty()) return std::nullopt;
    std::ranges::sort(gaps);
    return gaps[(gaps.size() - 1) / 2];
}

} // namespace

ContourGrid::ContourGrid(VolumeInfo info)
    : info_(std::move(info)), voxelFromWorld_(glm::inverse(info_.worldFromVoxel)) {
    info_.format = "dicom";
    info_.unit = "mm";
    info_.hasOrientation = true;
    info_.space = ReferenceSpace::Scanner;
}

std::optional<ContourGrid> ContourGrid::ofSeries(const Layout& series, std::span<const Structure> structures) {
    ContourGrid grid({.size = series.info.size, .worldFromVoxel = series.info.worldFromVoxel});
    double parallel = 0;
    for (const Structure& structure : structures)
        for (const Contour& contour : structure.contours)
            parallel += (grid.heightOf(contour) ? 1 : -1) * glm::length(areaOf(contour));
    if (parallel < 0 || !series.info.hasOrientation) return std::nullopt;
    std::vector<double> heights = grid.heightsOf(structures);
    for (const PlacedSlice& slice : series.timepoints.front()) heights.push_back(slice.z);
    grid.slices_ = distinctHeights(heights);
    grid.knowsAllSlices_ = true;
    return grid;
}

ContourGrid ContourGrid::around(std::span<const Structure> structures) {
    const ContourGrid inMillimetres({.worldFromVoxel = axesAcross(commonNormalOf(structures))});
    const std::vector<double> heights = inMillimetres.heightsOf(structures);
    if (heights.empty()) throw damaged("none of its contours lies in a plane");
    std::vector<double> gaps;
    glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
    for (const Structure& structure : structures) {
        appendGaps(inMillimetres.heightsOf({&structure, 1}), gaps);
        for (const Contour& contour : structure.contours)
            for (const glm::dvec3& point : contour.points) {
                low = glm::min(low, glm::dvec2(inMillimetres.voxelOf(point)));
                high = glm::max(high, glm::dvec2(inMillimetres.voxelOf(point)));
            }
    }
    const double thickness = usualGapOf(gaps).value_or(1);
    Coverage coverage = coverageOf(heights, thickness);
    if (coverage.step > 1.02 * thickness) coverage = coverageOf(heights, std::nullopt);

    // A power of two puts round coordinates between the pixels, where they leave no doubt.
    const double extent = std::max({high.x - low.x, high.y - low.y, 1e-3});
    const double pixel = std::exp2(std::ceil(std::log2(std::max(extent / 768, std::min(thickness / 8, extent / 256)))));
    const glm::dvec2 first = glm::floor(low / pixel) - 0.5;
    const glm::dmat4 planesFromVoxel{{pixel, 0, 0, 0},
                                     {0, pixel, 0, 0},
                                     {0, 0, coverage.step, 0},
                                     glm::dvec4(first * pixel, coverage.firstHeight, 1)};
    ContourGrid grid({.size = {glm::ceil(high / pixel - first) + 1.0, coverage.planes.back().second},
                      .worldFromVoxel = inMillimetres.info_.worldFromVoxel * planesFromVoxel});
    grid.slices_ = grid.heightsOf(structures);
    grid.thickness_ = gaps.empty() ? 1 : thickness / coverage.step;
    if (gaps.empty())
        grid.info_.warnings.emplace_back("no structure has contours in two planes, so their thickness is a guess");
    return grid;
}

std::optional<double> ContourGrid::heightOf(const Contour& contour) const {
    ValueRange heights;
    for (const glm::dvec3& point : contour.points) heights.include(voxelOf(point).z);
    return heights.width() <= 0.5 ? std::optional(heights.at(0.5)) : std::nullopt;
}

std::vector<double> ContourGrid::heightsOf(std::span<const Structure> structures) const {
    std::vector<double> heights;
    for (const Structure& structure : structures)
        for (const Contour& contour : structure.contours)
            if (const std::optional<double> height = heightOf(contour)) heights.push_back(*height);
    return distinctHeights(std::move(heights));
}

/// Neighbours meet halfway. Without the series, a gap is between neighbours only if the one beside it is as wide.
double ContourGrid::reachAcross(std::size_t gap) const {
    const auto widthOf = [&](std::size_t at) {
        return at > 0 && at < slices_.size() ? slices_[at] - slices_[at - 1] : 0;
    };
    const double width = widthOf(gap);
    const bool isBridged =
        knowsAllSlices_
            ? width <= 8.5
            : width < 1.75 * thickness_ ||
                  (width <= 4.1 * thickness_ && (isAbout(widthOf(gap - 1), width) || isAbout(widthOf(gap + 1), width)));
    return std::max(isBridged ? width : 0, thickness_) / 2;
}

ValueRange ContourGrid::slabAround(double height) const {
    const std::size_t above = std::ranges::upper_bound(slices_, height) - slices_.begin();
    return {height - reachAcross(above - 1), height + reachAcross(above)};
}

bool ContourGrid::matches(std::span<const Structure> structures) const {
    const std::vector<double> heights = heightsOf(structures);
    std::vector<double> gaps;
    appendGaps(heights, gaps);
    const auto isOnPlane = [&](double height) {
        return std::abs(height - std::clamp<double>(std::round(height), 0, info_.size.z - 1)) < 0.1;
    };
    return std::ranges::all_of(heights, isOnPlane) && usualGapOf(gaps).value_or(1) < 1.5;
}

} // namespace voxray::dicom
