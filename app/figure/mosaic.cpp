#include "app/figure/mosaic.hpp"

#include "app/project/slice_planes.hpp"

namespace voxray {
namespace {

/// Where the plane through that point meets the line on which the span is given.
glm::dvec3 onSpanLine(const Project& project, glm::dvec3 point) {
    const glm::dvec3 normal = normalOfSlice(project, project.views.mosaic.plane);
    const int axis = axisOfMosaic(project);
    glm::dvec3 crossing = gridOf(project).centre();
    crossing[axis] += glm::dot(point - crossing, normal) / normal[axis];
    return crossing;
}

std::vector<glm::dvec3> pointsWithinContent(const Project& project, const std::vector<glm::dvec3>& content) {
    const Mosaic& mosaic = project.views.mosaic;
    const SliceStack stack = sliceStackOf(project, mosaic.plane);
    const glm::dvec3 origin = project.views.slices.crosshair - stack.step * stack.place,
                     step = glm::dot(stack.step, normalOfSlice(project, mosaic.plane)) > 0 ? stack.step : -stack.step;
    const auto reachOf = [&](const std::vector<glm::dvec3>& hull) {
        ValueRange steps;
        for (const glm::dvec3& point : hull) steps.include(glm::dot(point - origin, step) / glm::dot(step, step));
        return steps;
    };
    // What lies over a scan is what the figure is about.
    const ValueRange whole = reachOf(content), overlaid = reachOf(hullOfOverlays(project)),
                     both{std::max(whole.low, overlaid.low), std::min(whole.high, overlaid.high)},
                     reach = both.isEmpty() ? whole : both;
    const double first = std::ceil(reach.low), available = std::max(std::floor(reach.high) - first + 1, 1.0);
    const int count = static_cast<int>(std::min<double>(mosaic.count, available));
    // The content's very ends show little, so a stride is left at each.
    const double ideal = std::max(available / (count + 1), 1.0), rounded = std::round(ideal);
    // Equal steps read better, unless they would leave much out or overshoot.
    const double stride = rounded > 0.85 * ideal && rounded * (count - 1) < available ? rounded : ideal;
    const double start = first + std::floor((available - stride * (count - 1)) / 2);
    std::vector<glm::dvec3> points;
    points.reserve(count);
    for (int index = 0; index < count; ++index)
        points.push_back(onSpanLine(project, origin + step * std::round(start + stride * index)));
    return points;
}

} // namespace

int axisOfMosaic(const Project& project) {
    const glm::dvec3 normal = normalOfSlice(project, project.views.mosaic.plane);
    return std::ranges::max(std::array{2, 1, 0}, {}, [&](int axis) { return std::abs(normal[axis]); });
}

std::vector<glm::dvec3> mosaicPointsOf(const Project& project, const std::vector<glm::dvec3>& content) {
    const Mosaic& mosaic = project.views.mosaic;
    if (!mosaic.span) return pointsWithinContent(project, content);
    std::vector<glm::dvec3> points(mosaic.count, gridOf(project).centre());
    const int axis = axisOfMosaic(project);
    for (int index = 0; index < mosaic.count; ++index)
        points[index][axis] = std::lerp(mosaic.span->x, mosaic.span->y, index / std::max(mosaic.count - 1.0, 1.0));
    return points;
}

glm::dvec2 mosaicSpanOf(const Project& project) {
    if (project.views.mosaic.span) return *project.views.mosaic.span;
    const std::vector<glm::dvec3> points = pointsWithinContent(project, hullOfContent(project));
    const int axis = axisOfMosaic(project);
    return {points.front()[axis], points.back()[axis]};
}

void shiftMosaic(Project& project, int steps) {
    Mosaic& mosaic = project.views.mosaic;
    const std::vector<glm::dvec3> points = mosaicPointsOf(project, hullOfContent(project));
    const glm::dvec3 step = sliceStepOf(project, mosaic.plane);
    const ValueRange fromFirst = stepsAcross(gridOf(project), points.front(), step),
                     fromLast = stepsAcross(gridOf(project), points.back(), step);
    const glm::dvec3 shift =
        step * std::clamp<double>(steps, std::min(std::round(std::max(fromFirst.low, fromLast.low)), 0.0),
                                  std::max(std::round(std::min(fromFirst.high, fromLast.high)), 0.0));
    if (shift == glm::dvec3(0)) return;
    const int axis = axisOfMosaic(project);
    mosaic.count = static_cast<int>(points.size());
    mosaic.span = {onSpanLine(project, points.front() + shift)[axis], onSpanLine(project, points.back() + shift)[axis]};
}

} // namespace voxray
