#include "compute/ct/coverage.hpp"

#include "compute/error.hpp"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <numbers>
#include <utility>

namespace voxray {
namespace {

constexpr double halfTurn = std::numbers::pi, wholeTurn = 2 * halfTurn;

std::string degreesText(double angle) {
    return std::to_string(std::lround(glm::degrees(angle))) + "°";
}

/// The views in the order of their angles modulo `period`, each with the gap to the next.
std::vector<std::pair<OrbitView*, double>> ringOf(std::vector<OrbitView>& views, double period) {
    std::vector<std::pair<OrbitView*, double>> ring;
    ring.reserve(views.size());
    for (OrbitView& view : views) ring.emplace_back(&view, view.angle - period * std::floor(view.angle / period));
    std::ranges::stable_sort(ring, {}, [](const auto& entry) { return entry.second; });
    const double end = ring.front().second + period;
    for (std::size_t at = 0; at < ring.size(); ++at)
        ring[at].second = (at + 1 < ring.size() ? ring[at + 1].second : end) - ring[at].second;
    std::rotate(ring.begin(), std::ranges::max_element(ring, {}, [](const auto& entry) { return entry.second; }) + 1,
                ring.end());
    return ring; // the widest gap comes last
}

/// Whether the last gap is where the scan ends, instead of one of its steps.
bool isOpen(const std::vector<std::pair<OrbitView*, double>>& ring) {
    double nextWidest = 0;
    for (std::size_t at = 0; at + 1 < ring.size(); ++at) nextWidest = std::max(nextWidest, ring[at].second);
    return ring.back().second > std::max(glm::radians(20.0), 2.5 * nextWidest);
}

/// Sets the fan and the heights that all views cover.
void measureDetector(Orbit& orbit) {
    const glm::dvec2 last(orbit.detector - 1);
    orbit.fan = orbit.heights = {-HUGE_VAL, HUGE_VAL};
    std::vector<std::pair<double, int>> middles; // of each view's heights
    for (const OrbitView& view : orbit.views) {
        const glm::dmat3 rays = orbit.rayFromPixel(view);
        const double column = orbit.pixelOfRay(view, 0).x;
        ValueRange fan, rises;
        for (const double end : {0.0, 1.0}) {
            const glm::dvec3 side = rays * glm::dvec3(end * last.x, last.y / 2, 1),
                             rim = rays * glm::dvec3(column, end * (last.y + 1) - 0.5, 1);
            fan.include(orbit.isParallel ? side.y : std::atan2(side.y, side.x));
            rises.include(orbit.isParallel ? rim.z : rim.z / rim.x);
        }
        if (!(fan.low < 0 && fan.high > 0))
            throw Error("in view " + std::to_string(view.index + 1) +
                        " the rotation axis misses the detector; check that the geometry belongs to these projections, "
                        "and their origin");
        orbit.fan = {std::max(orbit.fan.low, fan.low), std::min(orbit.fan.high, fan.high)};
        if (!orbit.isParallel) {
            orbit.narrowing += glm::abs(glm::dvec2(rises.low, rises.high)) / static_cast<double>(orbit.views.size());
            rises = {view.height + rises.low * view.radius, view.height + rises.high * view.radius};
        }
        orbit.heights = {std::max(orbit.heights.low, rises.low), std::min(orbit.heights.high, rises.high)};
        middles.emplace_back(rises.at(0.5), view.index);
    }
    std::ranges::sort(middles);
    if (orbit.isParallel && middles.back().first - middles.front().first > std::max(orbit.heights.width(), 0.0))
        orbit.trajectory = Trajectory::Helix;
    const auto offsetOf = [usual = middles[middles.size() / 2].first](const auto& middle) {
        return std::abs(middle.first - usual);
    };
    if (const auto stray = std::ranges::max(middles, {}, offsetOf);
        orbit.trajectory == Trajectory::Circle && offsetOf(stray) > 0.2 * orbit.heights.width())
        orbit.warnings.push_back("view " + std::to_string(stray.second + 1) +
                                 " looks well above or below the others, which shortens the field of view");
}

/// The planes through the detector's edges, in the orbit's frame. They are positive inside.
std::array<glm::dvec4, 4> sidesOf(const Orbit& orbit, const OrbitView& view) {
    const glm::dmat3x4 rows = glm::transpose(view.pixelFromWorld * orbit.worldFromOrbit());
    const glm::dvec2 end = glm::dvec2(orbit.detector) - 0.5;
    return {rows[0] + 0.5 * rows[2], end.x * rows[2] - rows[0], rows[1] + 0.5 * rows[2], end.y * rows[2] - rows[1]};
}

/// Where a view sees the line along the axis through that place.
ValueRange heightsSeen(const std::array<glm::dvec4, 4>& sides, glm::dvec2 place) {
    ValueRange seen{-HUGE_VAL, HUGE_VAL};
    for (const glm::dvec4& side : sides) {
        const double crossing = -glm::dot(side, glm::dvec4(place, 0, 1)) / side.z;
        if (std::abs(side.z) < 1e-9 * glm::length(glm::dvec3(side))) continue;
        side.z > 0 ? seen.low = std::max(seen.low, crossing) : seen.high = std::min(seen.high, crossing);
    }
    return seen;
}

/// Those at which the field's middle and rim are seen from nearly as many directions as they are anywhere.
ValueRange heightsOfHelix(const Orbit& orbit) {
    constexpr int steps = 400;
    std::vector<std::vector<ValueRange>> lines; // for some places, what each view sees
    ValueRange all;
    for (const glm::dvec2 way : {glm::dvec2(0, 0), {1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
        std::vector<ValueRange>& line = lines.emplace_back();
        for (const OrbitView& view : orbit.views)
            all.include(line.emplace_back(heightsSeen(sidesOf(orbit, view), 0.5 * orbit.fieldRadius * way)));
    }
    std::vector<std::pair<double, std::size_t>> directions;
    for (const OrbitView& view : orbit.views)
        directions.emplace_back(std::fmod(view.angle, halfTurn), directions.size());
    std::ranges::sort(directions);
    std::vector<double> gaps(steps + 1); // the widest between the directions
    for (int step = 0; step <= steps; ++step)
        for (const std::vector<ValueRange>& line : lines) {
            const double height = all.at(static_cast<double>(step) / steps);
            ValueRange seen;
            for (const auto& [direction, view] : directions) {
                if (height < line[view].low || height > line[view].high) continue;
                if (!seen.isEmpty()) gaps[step] = std::max(gaps[step], direction - seen.high);
                seen.include(direction);
            }
            gaps[step] = std::max(gaps[step], seen.isEmpty() ? halfTurn : halfTurn - seen.width());
        }
    const double allowed = std::min(2.5 * std::ranges::min(gaps), std::ranges::min(gaps) + glm::radians(20.0));
    ValueRange heights;
    for (int step = 0; step <= steps; ++step)
        if (gaps[step] <= allowed) heights.include(all.at(static_cast<double>(step) / steps));
    return heights;
}

/// Without a circle to go by, the field is fitted between the sides of all views.
void measureOther(Orbit& orbit) {
    orbit.fieldRadius = HUGE_VAL;
    orbit.heights = {-HUGE_VAL, HUGE_VAL};
    for (const OrbitView& view : orbit.views)
        for (const glm::dvec4& side : sidesOf(orbit, view)) {
            if (!(side.w > 0))
                throw Error("view " + std::to_string(view.index + 1) +
                            " misses the place that the others look at; check that the geometry belongs to these "
                            "projections");
            const double level = glm::length(glm::dvec2(side)), crossing = -side.w / side.z;
            orbit.fieldRadius = std::min(orbit.fieldRadius, side.w / level);
            if (side.z > 0 && crossing > orbit.heights.low)
                orbit.heights.low = crossing, orbit.narrowing.x = level / side.z;
            if (side.z < 0 && crossing < orbit.heights.high)
                orbit.heights.high = crossing, orbit.narrowing.y = level / -side.z;
        }
    // Rays that run nearly along the axis see it without end.
    const double most = 2 * orbit.fieldRadius;
    if (orbit.heights.low < -most) orbit.heights.low = -most, orbit.narrowing.x = 0;
    if (orbit.heights.high > most) orbit.heights.high = most, orbit.narrowing.y = 0;
    orbit.pixelAtAxis = pixelSizeAt(orbit.views.front().pixelFromWorld, orbit.centre);
}

/// 0 if the axis shows in the detector's middle, and 1 if at its edge.
double displacementOf(const Orbit& orbit) {
    return std::abs(orbit.fan.low + orbit.fan.high) / orbit.fan.width();
}

void shareAngles(Orbit& orbit) {
    const glm::dmat3 axes = orbit.worldFromOrbit();
    for (OrbitView& view : orbit.views)
        view.angle = std::atan2(-glm::dot(view.inwards, axes[1]), -glm::dot(view.inwards, axes[0]));
    auto ring = ringOf(orbit.views, wholeTurn);
    // Bridging a gap costs a displaced detector some streaks, but Parker's weights would cost it most of its field.
    const bool isDisplaced = displacementOf(orbit) > 0.1,
               bridges = displacementOf(orbit) > 0.3 && ring.back().second < halfTurn / 3;
    const bool isShort = isOpen(ring) && !bridges;
    orbit.arc = isShort ? wholeTurn - ring.back().second : wholeTurn;
    orbit.coverage = !isShort           ? (isDisplaced ? Coverage::Displaced : Coverage::Twice)
                     : orbit.isParallel ? Coverage::Once
                                        : Coverage::ShortArc;
    double angle = 0;
    for (auto& [view, gap] : ring) view->angle = std::exchange(angle, angle + gap);

    if (orbit.coverage == Coverage::Once) ring = ringOf(orbit.views, halfTurn);
    const bool endsOpen = orbit.coverage == Coverage::Once ? isOpen(ring) : isShort;
    if (endsOpen && orbit.isParallel)
        orbit.warnings.push_back("the views span " + degreesText(orbit.arc) +
                                 " where 180° are needed, so edges in some directions are missing");
    if (endsOpen) ring.back().second = 0;
    double before = ring.back().second, widest = 0;
    for (const auto& [view, gap] : ring) {
        view->share = (std::exchange(before, gap) + gap) / 2;
        widest = std::max(widest, gap);
    }
    if (widest > glm::radians(10.0))
        orbit.warningsOfFdk.emplace_back("views lie up to " + degreesText(widest) + " apart, which leaves streaks",
                                         Remedy::Iterate);
}

void measureField(Orbit& orbit) {
    const auto [narrow, wide] = std::ranges::minmax(std::array{-orbit.fan.low, orbit.fan.high});
    const double reach = orbit.coverage == Coverage::Displaced ? wide : narrow;
    const double radius = std::ranges::min(orbit.views, {}, &OrbitView::radius).radius;
    orbit.fieldRadius = orbit.isParallel ? reach : radius * std::sin(reach);

    Notices& warnings = orbit.warnings;
    if (orbit.coverage == Coverage::ShortArc && orbit.arc < halfTurn + 2 * reach - glm::radians(2.0))
        warnings.push_back(
            "the views span " + degreesText(orbit.arc) + " where " + degreesText(halfTurn + 2 * reach) +
            " are needed, so " +
            (orbit.arc < halfTurn ? "edges in some directions are missing" : "the outer parts are shaded"));
    if (orbit.coverage != Coverage::Displaced && displacementOf(orbit) > 0.3)
        warnings.emplace_back("a displaced detector needs a whole turn; only what its short side covers is seen, and a "
                              "wider object comes out wrong");
    if (narrow < 3 * orbit.fan.width() / orbit.detector.x)
        warnings.emplace_back("the detector reaches under 3 pixels past the axis, which leaves artefacts along it");
    if (orbit.heights.low > 0 || orbit.heights.high < 0)
        orbit.warningsOfFdk.emplace_back("the detector does not see the source's plane, so FDK is rough, and densities "
                                         "come out too low",
                                         Remedy::Iterate);

    const OrbitView& first = orbit.views.front();
    const glm::dmat3 rays = orbit.rayFromPixel(first);
    orbit.pixelAtAxis = glm::dvec2(glm::length(rays[0]), glm::length(rays[1])) * (orbit.isParallel ? 1 : first.radius);
}

} // namespace

void measureCoverage(Orbit& orbit) {
    if (orbit.trajectory == Trajectory::Other) return measureOther(orbit);
    measureDetector(orbit);
    shareAngles(orbit);
    measureField(orbit);
    if (orbit.trajectory != Trajectory::Helix) return;
    orbit.heights = heightsOfHelix(orbit);
    orbit.narrowing = {};
}

std::string describeViews(const Orbit& orbit) {
    return std::to_string(orbit.views.size()) + (orbit.isParallel ? " parallel-beam" : " cone-beam") + " views" +
           (orbit.trajectory == Trajectory::Circle  ? " over " + degreesText(orbit.arc)
            : orbit.trajectory == Trajectory::Helix ? " on a helix"
                                                    : " that are inclined to their axis");
}

std::string describeWeights(const Orbit& orbit) {
    constexpr const char* weights[] = {"as a full scan", "with Parker weights for a short scan",
                                       "with weights for a displaced detector", "each line once"};
    return weights[static_cast<int>(orbit.coverage)];
}

} // namespace voxray
