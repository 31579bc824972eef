#include "render/scene/sweep.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {
namespace {

using Polyline = std::vector<glm::dvec3>;

/// How far along the line each point is, seen along the direction.
std::vector<double> lengthsAlong(const Polyline& line, glm::dvec3 direction) {
    std::vector<double> lengths{0};
    for (std::size_t next = 1; next < line.size(); ++next)
        lengths.push_back(lengths.back() + glm::length(glm::cross(line[next] - line[next - 1], direction)));
    return lengths;
}

/// The natural cubic spline through the points, by chord length. Its curvature has no jumps, which would show as seams
/// in a thick slab.
Polyline smoothLineThrough(const Polyline& points, const std::vector<double>& knots) {
    const std::size_t last = points.size() - 1;
    const auto gap = [&](std::size_t from) { return knots[from + 1] - knots[from]; };
    const auto slope = [&](std::size_t from) { return (points[from + 1] - points[from]) / gap(from); };
    Polyline bends(points.size(), glm::dvec3(0));
    std::vector<double> carries(points.size());
    for (std::size_t at = 1; at < last; ++at) {
        const double pivot = 2 * (gap(at - 1) + gap(at)) - gap(at - 1) * carries[at - 1];
        carries[at] = gap(at) / pivot;
        bends[at] = (6.0 * (slope(at) - slope(at - 1)) - gap(at - 1) * bends[at - 1]) / pivot;
    }
    for (std::size_t at = last - 1; at > 0; --at) bends[at] -= carries[at] * bends[at + 1];

    const int pieces = 128;
    Polyline line{points.front()};
    for (std::size_t from = 0; from < last; ++from)
        for (int piece = 1; piece <= pieces; ++piece) {
            const double after = static_cast<double>(piece) / pieces, before = 1 - after;
            line.push_back(glm::mix(points[from], points[from + 1], after) -
                           gap(from) * gap(from) / 6 * after * before *
                               ((1 + before) * bends[from] + (1 + after) * bends[from + 1]));
        }
    return line;
}

glm::dvec3 pointAlong(const Polyline& line, const std::vector<double>& lengths, double fraction) {
    const double length = fraction * lengths.back();
    const auto next =
        static_cast<std::size_t>(std::lower_bound(lengths.begin() + 1, lengths.end() - 1, length) - lengths.begin());
    const double gap = lengths[next] - lengths[next - 1];
    return glm::mix(line[next - 1], line[next], gap > 0 ? (length - lengths[next - 1]) / gap : 0);
}

/// Whether it points against the way that pictures are read: towards the left side, the back or the feet.
bool runsBackwards(glm::dvec3 way) {
    const glm::dvec3 size = glm::abs(way);
    return size.z > std::max(size.x, size.y) ? way.z > 0 : (size.x >= size.y ? way.x : way.y) < 0;
}

} // namespace

glm::dvec3 Unrolling::pointAt(glm::dvec2 parameters) const {
    if (isCurveUpright) std::swap(parameters.x, parameters.y);
    const double place = std::clamp(parameters.x, 0.0, 1.0) * static_cast<double>(curve.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(place), curve.size() - 2);
    return glm::mix(curve[before], curve[before + 1], place - static_cast<double>(before)) +
           glm::mix(edges[0], edges[1], parameters.y);
}

std::optional<Unrolling> unrollingOf(const Sweep& sweep) {
    const glm::dvec3 direction = glm::normalize(sweep.direction);
    const double height = sweep.reach.y - sweep.reach.x;
    Polyline points = sweep.points;
    const auto coincide = [&](glm::dvec3 one, glm::dvec3 other) {
        return glm::length(glm::cross(one - other, direction)) < 1e-6 * height;
    };
    points.erase(std::unique(points.begin(), points.end(), coincide), points.end());
    if (points.size() < 2 || !(height > 0)) return std::nullopt;

    const glm::dvec3 way = points.back() - points.front();
    if (runsBackwards(way)) std::ranges::reverse(points);
    const Polyline line = smoothLineThrough(points, lengthsAlong(points, direction));
    const std::vector<double> lengths = lengthsAlong(line, direction);
    Unrolling flat{.size = {lengths.back(), height},
                   .edges = {direction * sweep.reach.x, direction * sweep.reach.y},
                   .isCurveUpright = std::abs(way.z) > std::hypot(way.x, way.y) && std::abs(direction.z) < 0.7};
    if (runsBackwards(direction)) std::swap(flat.edges[0], flat.edges[1]);

    // Control points at the means of their knots make the parameter run evenly, and so many lie as good as on the
    // curve.
    const int spans = 512, degree = 3, count = spans + degree;
    flat.surface = {degree, flat.isCurveUpright ? glm::ivec3(2, count, 1) : glm::ivec3(count, 2, 1),
                    Polyline(std::size_t{2} * count)};
    for (int index = 0; index < count; ++index) {
        double knots = 0;
        for (int knot = index + 1 - degree; knot <= index; ++knot) knots += std::clamp(knot, 0, spans);
        const glm::dvec3 point = pointAlong(line, lengths, knots / (degree * spans));
        for (int side = 0; side < 2; ++side)
            flat.surface.controlPoints[flat.isCurveUpright ? 2 * index + side : side * count + index] =
                point + flat.edges[side];
    }
    for (int step = 0; step <= spans; ++step)
        flat.curve.push_back(pointAlong(line, lengths, static_cast<double>(step) / spans));
    if (flat.isCurveUpright) std::swap(flat.size.x, flat.size.y);
    return flat;
}

glm::dvec2 parametersAt(const Unrolling& flat, const Camera& camera, glm::dvec2 place) {
    const glm::dvec3 point = pointInTargetPlane(camera, place);
    return 0.5 + glm::dvec2(point.x, -point.z) / flat.size;
}

} // namespace voxray
