#include "compute/ct/coverage.hpp"

#include "compute/error.hpp"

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
    const auto offsetOf = [usual = middles[middles.size() / 2].first](const auto& middle) {
        return std::abs(middle.first - usual);
    };
    if (const auto stray = std::ranges::max(middles, {}, offsetOf); offsetOf(stray) > 0.2 * orbit.heights.width())
        orbit.warnings.push_back("view " + std::to_string(stray.second + 1) +
                                 " looks well above or below the others, which shortens the field of view");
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
        orbit.warnings.push_back("views lie up to " + degreesText(widest) + " apart, which leaves streaks");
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
        warnings.emplace_back("the detector does not see the source's plane; FDK is rough so far from that, and "
                              "densities come out too low");

    const OrbitView& first = orbit.views.front();
    const glm::dmat3 rays = orbit.rayFromPixel(first);
    orbit.pixelAtAxis = glm::dvec2(glm::length(rays[0]), glm::length(rays[1])) * (orbit.isParallel ? 1 : first.radius);
}

} // namespace

void measureCoverage(Orbit& orbit) {
    measureDetector(orbit);
    shareAngles(orbit);
    measureField(orbit);
}

std::string describeOrbit(const Orbit& orbit) {
    constexpr const char* weights[] = {"as a full scan", "with Parker weights for a short scan",
                                       "with weights for a displaced detector", "each line once"};
    return std::to_string(orbit.views.size()) + (orbit.isParallel ? " parallel-beam" : " cone-beam") + " views over " +
           degreesText(orbit.arc) + ", " + weights[static_cast<int>(orbit.coverage)];
}

} // namespace voxray
