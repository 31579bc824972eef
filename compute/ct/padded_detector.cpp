#include "compute/ct/padded_detector.hpp"

#include "compute/filters/fft.hpp"

#include <glm/gtc/matrix_access.hpp>

#include <numbers>

namespace voxray {
namespace {

static_assert(static_cast<int>(Coverage::ShortArc) == kernel::coversShortArc &&
              static_cast<int>(Coverage::Once) == kernel::coversOnce);

/// How u and v change for a millimetre across the axis, at a depth of 1.
glm::dvec2 strideAcross(const Orbit& orbit, const OrbitView& view) {
    const glm::dvec3 ahead = orbit.isParallel ? view.inwards : glm::dvec3(glm::row(view.pixelFromWorld, 2));
    return view.pixelFromWorld * glm::dvec4(glm::normalize(glm::cross(orbit.axis, ahead)), 0);
}

} // namespace

PaddedDetectorPlan paddedDetectorFor(const Orbit& orbit, double radius) {
    const glm::dvec2 detector(orbit.detector);
    // The filter's tails reach past a displaced detector's short side, and the far half of the object needs them.
    const double reach =
        std::max({-orbit.fan.low, orbit.fan.high,
                  orbit.isParallel ? radius : std::asin(std::min(radius / orbit.views.front().radius, 0.8))});
    ValueRange columns{0, detector.x - 1};
    double steepest = 0;
    for (const OrbitView& view : orbit.views) {
        for (const double side : {-reach, reach})
            columns.include(std::clamp(orbit.pixelOfRay(view, side).x, -2 * detector.x, 3 * detector.x));
        const glm::dvec2 stride = strideAcross(orbit, view);
        steepest = std::max(steepest, std::abs(stride.y / stride.x));
    }
    // Below two degrees of roll, straightening the rows would blur more than it mends.
    const bool straightens = steepest > 0.035;
    const int left = 2 - static_cast<int>(std::floor(columns.low)),
              width = left + static_cast<int>(std::ceil(columns.high)) + 4;
    const int top = 2 + (straightens ? static_cast<int>(std::ceil(std::min(steepest, 2.0) * detector.x / 2)) : 0);
    const bool isLongAbove = orbit.fan.high > -orbit.fan.low;
    PaddedDetectorPlan plan{{.columns = orbit.detector.x,
                             .rows = orbit.detector.y,
                             .left = left,
                             .top = top,
                             .width = width,
                             .height = (orbit.detector.y + 1) / 2 * 2 + 2 * top + 2,
                             .fftLength = fastFftLength(2 * width),
                             .isParallel = orbit.isParallel,
                             .coverage = static_cast<int>(orbit.coverage),
                             .overlap = static_cast<float>(isLongAbove ? -orbit.fan.low : -orbit.fan.high),
                             .overscan = static_cast<float>((orbit.arc - std::numbers::pi) / 2)}};

    for (const OrbitView& view : orbit.views) {
        const glm::dvec2 stride = strideAcross(orbit, view);
        const double shear = straightens ? stride.y / stride.x : 0, depth = orbit.isParallel ? 1 : view.radius;
        const glm::dmat3 rays = orbit.rayFromPixel(view);
        // Feldkamp's weight is the source's path, times the focal length in pixels, over the depth squared.
        const double scale = view.share * std::abs(stride.x) / depth;
        plan.weights.push_back({mapOf({rays[0], rays[1], glm::dvec3(0), rays[2]}), static_cast<float>(scale),
                                static_cast<float>(view.angle), static_cast<float>(shear)});
        const glm::dmat3 paddedFromPixel({1, -shear, 0}, {0, 1, 0}, {left, top + shear * detector.x / 2, 1});
        plan.paddedFromWorld.push_back(paddedFromPixel * view.pixelFromWorld / depth);
    }
    return plan;
}

} // namespace voxray
