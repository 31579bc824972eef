#include "app/project/measures/shapes.hpp"

#include "app/project/usage_error.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace voxray {
namespace {

/// Points that are meant to lie on an outline miss it by rounding. This share of the region's size takes them in.
constexpr double outlineTolerance = 1e-9;

double crossOf(glm::dvec2 one, glm::dvec2 other) {
    return one.x * other.y - one.y * other.x;
}

/// Where the line `start + t × step` crosses the polygon's edges, ascending.
std::vector<double> crossingsOf(std::span<const glm::dvec2> corners, glm::dvec2 start, glm::dvec2 step) {
    std::vector<double> crossings;
    for (std::size_t index = 0; index < corners.size(); ++index) {
        const glm::dvec2 from = corners[index] - start, to = corners[(index + 1) % corners.size()] - start;
        const double fromSide = crossOf(step, from), toSide = crossOf(step, to);
        if ((fromSide > 0) != (toSide > 0))
            crossings.push_back(glm::dot(glm::mix(from, to, fromSide / (fromSide - toSide)), step) /
                                glm::dot(step, step));
    }
    std::ranges::sort(crossings);
    return crossings;
}

/// The heights of the corners, and of the places where edges cross. Between two of them the width is linear.
std::vector<double> breaksInWidthOf(std::span<const glm::dvec2> corners) {
    std::vector<double> heights;
    for (std::size_t one = 0; one < corners.size(); ++one) {
        const glm::dvec2 start = corners[one], along = corners[(one + 1) % corners.size()] - start;
        heights.push_back(start.y);
        // A scribble may cross itself a million times, and is then measured well enough by the first of them.
        for (std::size_t other = 0; other + 1 < one && heights.size() < 4 * maxFreehandPoints; ++other) {
            const glm::dvec2 offset = corners[other] - start, across = corners[other + 1] - corners[other];
            const glm::dvec2 shares =
                glm::dvec2(crossOf(offset, across), crossOf(offset, along)) / crossOf(along, across);
            if (shares.x > 0 && shares.x < 1 && shares.y > 0 && shares.y < 1)
                heights.push_back(start.y + shares.x * along.y);
        }
    }
    std::ranges::sort(heights);
    return heights;
}

} // namespace

std::span<const MeasureKindInfo> measureKinds() {
    static const std::vector<MeasureKindInfo> all{
        {"line", "Line", 2},         {"angle", "Angle", 3}, {"circle", "Circle", 3}, {"rectangle", "Rectangle", 3},
        {"freehand", "Freehand", 3}, {"point", "Point", 1}, {"text", "Text", 1},     {"arrow", "Arrow", 2}};
    return all;
}

const MeasureKindInfo& infoOf(MeasureKind kind) {
    return measureKinds()[static_cast<std::size_t>(kind)];
}

QString titleOfMeasure(std::span<const Measure> measures, std::size_t index) {
    const Measure& measure = measures[index];
    return measure.name.empty() ? infoOf(measure.kind).title + ' ' + QString::number(index + 1)
                                : QString::fromStdString(measure.name);
}

void addMeasure(Annotations& annotations, Measure measure) {
    if (annotations.measures.size() >= maxMeasures)
        throw UsageError(QString("a scene can have at most %1 measures; remove some").arg(maxMeasures));
    annotations.measures.push_back(std::move(measure));
}

Measure regionAbout(MeasureKind kind, glm::dvec3 centre, glm::dvec2 halfSize, const glm::dmat3& axes) {
    return {kind, {centre, centre + axes[0] * halfSize.x, centre + axes[1] * halfSize.y}};
}

std::vector<glm::dvec3> outlineOf(const Measure& region) {
    if (region.kind != MeasureKind::Circle && region.kind != MeasureKind::Rectangle) return region.points;
    const glm::dvec3 centre = region[0], right = region[1] - centre, up = region[2] - centre;
    if (region.kind == MeasureKind::Rectangle)
        return {centre + right + up, centre - right + up, centre - right - up, centre + right - up};
    const int corners = 128;
    std::vector<glm::dvec3> outline;
    for (int corner = 0; corner < corners; ++corner) {
        const double angle = 2 * std::numbers::pi * corner / corners;
        outline.push_back(centre + right * std::cos(angle) + up * std::sin(angle));
    }
    return outline;
}

glm::dvec3 centreOf(const Measure& measure) {
    if (measure.kind == MeasureKind::Angle || measure.kind == MeasureKind::Arrow) return measure[1];
    if (measure.kind == MeasureKind::Circle || measure.kind == MeasureKind::Rectangle) return measure[0];
    return std::accumulate(measure.points.begin(), measure.points.end(), glm::dvec3(0)) /
           static_cast<double>(measure.size());
}

double lengthOf(const Measure& distance) {
    return glm::distance(distance[0], distance[1]);
}

double degreesOf(const Measure& angle) {
    const glm::dvec3 one = angle[0] - angle[1], other = angle[2] - angle[1];
    return glm::degrees(std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other)));
}

double perimeterOf(const Measure& region) {
    const std::vector<glm::dvec3> outline = outlineOf(region);
    double length = 0;
    for (std::size_t index = 0; index < outline.size(); ++index)
        length += glm::distance(outline[index], outline[(index + 1) % outline.size()]);
    // Each chord of a circle, or of its image under any linear map, falls short of its tangent by the same factor.
    const double halfAngle = std::numbers::pi / static_cast<double>(outline.size());
    return region.kind == MeasureKind::Circle ? length * halfAngle / std::sin(halfAngle) : length;
}

FlatRegion::FlatRegion(const Measure& region) : origin_(region[0]) {
    // The two points that span the most with the first give the plane and its axes.
    const auto furthest = [&](auto reachOf) {
        return std::ranges::max(region.points, {}, [&](glm::dvec3 point) { return reachOf(point - origin_); }) -
               origin_;
    };
    const glm::dvec3 one = furthest([](glm::dvec3 arm) { return glm::length(arm); }),
                     other = furthest([&](glm::dvec3 arm) { return glm::length(glm::cross(one, arm)); });
    const double area = glm::length(glm::cross(one, other));
    if (!(area > 1e-12 * glm::dot(one, one))) return;
    areaOfUnitSquare_ = area;
    normal_ = glm::cross(one, other) / area;
    flatFromWorld_ = glm::inverse(glm::dmat3(one, other, normal_ * glm::length(one)));
    if (region.kind == MeasureKind::Circle) return;
    for (const glm::dvec3& corner : outlineOf(region)) {
        const glm::dvec3 flat = flatFromWorld_ * (corner - origin_);
        corners_.emplace_back(flat);
        warp_ = std::max(warp_, std::abs(flat.z));
    }
}

double FlatRegion::area() const {
    if (corners_.empty()) return std::numbers::pi * areaOfUnitSquare_;
    const std::vector<double> heights = breaksInWidthOf(corners_);
    double area = 0;
    for (std::size_t band = 1; band < heights.size(); ++band) {
        const std::vector<double> ends =
            crossingsOf(corners_, {0, std::midpoint(heights[band - 1], heights[band])}, {1, 0});
        for (std::size_t end = 1; end < ends.size(); end += 2)
            area += (ends[end] - ends[end - 1]) * (heights[band] - heights[band - 1]);
    }
    return area * areaOfUnitSquare_;
}

std::vector<glm::dvec2> FlatRegion::spansAlong(glm::dvec3 start, glm::dvec3 step) const {
    const glm::dvec2 from = flatFromWorld_ * (start - origin_), along = flatFromWorld_ * step;
    const double squared = glm::dot(along, along);
    if (corners_.empty()) {
        const double middle = -glm::dot(from, along) / squared, miss = glm::length(from + along * middle);
        const double half = std::sqrt((1 + outlineTolerance - miss * miss) / squared);
        return half >= 0 ? std::vector{glm::dvec2(middle - half, middle + half)} : std::vector<glm::dvec2>();
    }
    // A line that runs along an edge lies inside on one side of it.
    const double slack = outlineTolerance / std::sqrt(squared);
    std::vector<glm::dvec2> found, spans;
    for (const double side : {-slack, slack}) {
        const std::vector<double> ends = crossingsOf(corners_, from + glm::dvec2(-along.y, along.x) * side, along);
        for (std::size_t end = 1; end < ends.size(); end += 2)
            found.emplace_back(ends[end - 1] - slack, ends[end] + slack);
    }
    std::ranges::sort(found, {}, [](glm::dvec2 span) { return span.x; });
    for (const glm::dvec2& span : found) {
        if (spans.empty() || span.x > spans.back().y) spans.push_back(span);
        spans.back().y = std::max(spans.back().y, span.y);
    }
    return spans;
}

} // namespace voxray
