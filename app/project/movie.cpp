#include "app/project/movie.hpp"

#include "app/project/keyframes.hpp"
#include "app/project/views.hpp"
#include "compute/error.hpp"

#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

Pane slicedPaneOf(const Project& project) {
    const Pane first = cellsOf(project).front().pane;
    return isSlice(first) ? first : Pane::Axial;
}

ValueRange sliceStepsOf(const Project& project) {
    return stepsAcross(gridOf(project), project.views.slices.crosshair, sliceStepOf(project, slicedPaneOf(project)));
}

double geometricMix(double from, double to, double fraction) {
    return from * std::pow(to / from, fraction);
}

ValueRange mixed(const ValueRange& from, const ValueRange& to, double fraction) {
    return {std::lerp(from.low, to.low, fraction), std::lerp(from.high, to.high, fraction)};
}

glm::dvec3 mixedTurn(const glm::dmat3& from, const glm::dmat3& to, double fraction) {
    return degreesOf(glm::mat3_cast(glm::slerp(glm::quat_cast(from), glm::quat_cast(to), fraction)));
}

Camera mixed(Camera from, const Camera& to, double fraction) {
    if (from.side == to.side && from.tiltDegrees == to.tiltDegrees) {
        // An orbit keeps the horizon level.
        from.azimuthDegrees += std::remainder(to.azimuthDegrees - from.azimuthDegrees, 360) * fraction;
        from.elevationDegrees += std::remainder(to.elevationDegrees - from.elevationDegrees, 360) * fraction;
    } else {
        const glm::dmat3 start = from.worldFromView(), end = to.worldFromView(), tilt = rotationOf(from.tiltDegrees);
        from.tiltDegrees = mixedTurn(tilt, end * glm::transpose(start) * tilt, fraction);
    }
    from.target = glm::mix(from.target, to.target, fraction);
    from.distance = geometricMix(from.distance, to.distance, fraction);
    return from;
}

TransferPoint mixed(const TransferPoint& from, const TransferPoint& to, double fraction) {
    return {std::lerp(from.value, to.value, fraction), glm::clamp(glm::mix(from.colour, to.colour, fraction), 0.0, 1.0),
            std::lerp(from.opacity, to.opacity, fraction)};
}

/// Curves of as many points slide into each other; others fade.
TransferFunction mixed(const TransferFunction& from, const TransferFunction& to, double fraction) {
    const auto mix = [=](const TransferPoint& start, const TransferPoint& end) { return mixed(start, end, fraction); };
    if (from.points().size() != to.points().size()) return combined(from, to, mix);
    std::vector<TransferPoint> points;
    std::ranges::transform(from.points(), to.points(), std::back_inserter(points), mix);
    return TransferFunction(std::move(points));
}

/// Dragged angles wrap at 180°, so they go the short way. Larger ones were typed, and are meant as a spin.
glm::dvec3 mixedTurnOfLayer(glm::dvec3 from, glm::dvec3 to, double fraction) {
    const bool spins = glm::any(glm::greaterThan(glm::max(glm::abs(from), glm::abs(to)), glm::dvec3(180)));
    return spins || from == to ? glm::mix(from, to, fraction) : mixedTurn(rotationOf(from), rotationOf(to), fraction);
}

Layer mixed(const Layer& from, const Layer& to, Mode mode, double fraction) {
    Layer between = from;
    if (from.field() != to.field()) return between;
    const Appearance &start = from.appearance, &end = to.appearance;
    Appearance& appearance = between.appearance;
    appearance.transfer = mixed(start.transfer, end.transfer, fraction);
    const double faintest = 1e-3; // stands for hidden, so that a layer fades in and out
    appearance.density =
        geometricMix(from.isVisible ? start.density : faintest, to.isVisible ? end.density : faintest, fraction);
    between.isVisible = from.isVisible || (to.isVisible && showsTransfer(mode) && !to.holdsGeometry());
    appearance.opacity = std::lerp(start.opacity, end.opacity, fraction);
    appearance.gamma = geometricMix(start.gamma, end.gamma, fraction);
    appearance.isoValue = std::lerp(start.isoValue, end.isoValue, fraction);
    appearance.greyRange = mixed(greyRangeOf(from, mode), greyRangeOf(to, mode), fraction);
    appearance.window = mixed(windowOf(from), windowOf(to), fraction);
    Placement& placement = between.placement;
    placement.shift = glm::mix(placement.shift, to.placement.shift, fraction);
    placement.stretch = glm::mix(placement.stretch, to.placement.stretch, fraction);
    placement.shear = glm::mix(placement.shear, to.placement.shear, fraction);
    appearance.radius = std::lerp(start.radius, end.radius, fraction);
    placement.turnDegrees = mixedTurnOfLayer(placement.turnDegrees, to.placement.turnDegrees, fraction);
    return between;
}

Cuts mixed(Cuts from, Cuts to, const Extent& extent, double fraction) {
    from.cropFrom = glm::mix(from.cropFrom, to.cropFrom, fraction);
    from.cropTo = glm::mix(from.cropTo, to.cropTo, fraction);
    // A plane that only one has slides in from outside.
    for (const auto& [fewer, more] : {std::pair(&from.planes, &to.planes), std::pair(&to.planes, &from.planes)}) {
        while (fewer->size() < more->size()) {
            const glm::dvec3 normal = glm::normalize((*more)[fewer->size()].normal);
            fewer->push_back({extent.centre + normal * extent.radius, normal});
        }
    }
    for (std::size_t index = 0; index < from.planes.size(); ++index) {
        ClipPlane& plane = from.planes[index];
        const glm::dquat turn(glm::normalize(plane.normal), glm::normalize(to.planes[index].normal));
        plane = {glm::mix(plane.point, to.planes[index].point, fraction),
                 glm::slerp(glm::dquat(1, 0, 0, 0), turn, fraction) * plane.normal};
    }
    return from;
}

Lighting mixed(Lighting from, const Lighting& to, double fraction) {
    LightRig& rig = from.rig;
    for (double LightRig::*part :
         {&LightRig::widthDegrees, &LightRig::keyPower, &LightRig::rimPower, &LightRig::skyPower, &LightRig::gloss})
        rig.*part = std::lerp(rig.*part, to.rig.*part, fraction);
    for (glm::dvec3 LightRig::*part :
         {&LightRig::keyColour, &LightRig::rimColour, &LightRig::skyColour, &LightRig::groundColour})
        rig.*part += (to.rig.*part - rig.*part) * fraction;
    rig.azimuthDegrees = std::remainder(
        rig.azimuthDegrees + std::remainder(to.rig.azimuthDegrees - rig.azimuthDegrees, 360) * fraction, 360);
    rig.elevationDegrees = std::lerp(rig.elevationDegrees, to.rig.elevationDegrees, fraction);
    return from;
}

CinematicSettings mixed(CinematicSettings from, const CinematicSettings& to, double fraction) {
    // A lens that opens or shuts has only one focus that matters.
    if (from.apertureDegrees == 0) from.focus = to.focus;
    if (from.focus && to.focus && to.apertureDegrees > 0) from.focus = glm::mix(*from.focus, *to.focus, fraction);
    from.exposureStops = std::lerp(from.exposureStops, to.exposureStops, fraction);
    from.apertureDegrees = std::lerp(from.apertureDegrees, to.apertureDegrees, fraction);
    return from;
}

Slices mixed(Slices from, const Slices& to, double fraction) {
    from.crosshair = glm::mix(from.crosshair, to.crosshair, fraction);
    from.centre = glm::mix(from.centre, to.centre, fraction);
    from.halfHeight = geometricMix(from.halfHeight, to.halfHeight, fraction);
    from.tiltDegrees = mixedTurn(rotationOf(from.tiltDegrees), rotationOf(to.tiltDegrees), fraction);
    from.thickness = std::lerp(from.thickness, to.thickness, fraction);
    return from;
}

/// What cannot change gradually changes at the next keyframe.
Project mixed(Project from, const Project& to, double fraction) {
    if (fraction <= 0) return from;
    if (fraction >= 1) return to;
    const double eased = glm::smoothstep(0.0, 1.0, fraction);
    Rendering& rendering = from.rendering;
    rendering.lighting = mixed(rendering.lighting,
                               withFixing(to.rendering.lighting, to.views.camera, rendering.lighting.isFixed), eased);
    rendering.cinematic = mixed(rendering.cinematic, to.rendering.cinematic, eased);
    from.cuts = mixed(from.cuts, to.cuts, extentOf(from), eased);
    for (Layer& layer : from.layers)
        if (const Layer* const later = findLayer(to, layer.id)) layer = mixed(layer, *later, rendering.mode, eased);
    Views& views = from.views;
    views.camera = mixed(views.camera, to.views.camera, eased);
    views.slices = mixed(views.slices, to.views.slices, eased);
    views.comparison.swipe = std::lerp(views.comparison.swipe, to.views.comparison.swipe, eased);
    views.timepoint += static_cast<int>(std::lround((to.views.timepoint - views.timepoint) * fraction));
    return from;
}

} // namespace

int naturalFrameCount(const Project& project, MovieKind kind, double framesPerSecond) {
    const auto framesIn = [&](double seconds) {
        return std::max(static_cast<int>(seconds * framesPerSecond + 1e-6), 1);
    };
    switch (kind) {
    case MovieKind::Turntable: return framesIn(6);
    case MovieKind::Slices: return static_cast<int>(std::lround(sliceStepsOf(project).width())) + 1;
    case MovieKind::Time:
        if (project.timepoints() < 2) throw Error("a movie over time needs a volume with several timepoints");
        return project.timepoints();
    case MovieKind::Keyframes: break;
    }
    if (project.keyframes.size() < 2) throw Error("a keyframed movie needs a scene with two keyframes or more");
    int frames = 1;
    for (std::size_t key = 0; key + 1 < project.keyframes.size(); ++key)
        frames += framesIn(project.keyframes[key].seconds);
    if (frames > 1'000'000) throw Error("a movie can have at most a million frames; shorten the keyframes' durations");
    return frames;
}

Project stateAtSecond(const Project& project, double second) {
    const std::vector<Keyframe>& keyframes = project.keyframes;
    std::size_t key = 0;
    for (; key + 2 < keyframes.size() && second >= keyframes[key].seconds; ++key) second -= keyframes[key].seconds;
    // Sums of durations are inexact, and what cannot change gradually must not come a frame late.
    const double fraction = second / keyframes[key].seconds;
    return asInMovie(project,
                     mixed(stateOf(keyframes[key]), stateOf(keyframes[key + 1]), fraction > 1 - 1e-9 ? 1 : fraction));
}

Project projectAtFrame(const Project& project, MovieKind kind, int frame, int frames) {
    const double fraction = frames > 1 ? frame / (frames - 1.0) : 0;
    Project shown = project;
    shown.keyframes.clear();
    switch (kind) {
    case MovieKind::Turntable:
        shown.views.camera.azimuthDegrees += 360.0 * frame / frames;
        if (!showsPane(shown, Pane::Volume)) shown.views.layout = Layout::Volume;
        break;
    case MovieKind::Slices:
        if (!isSlice(cellsOf(shown).front().pane) || shown.views.layout == Layout::Mosaic)
            shown.views.layout = static_cast<Layout>(slicedPaneOf(project));
        shown.views.slices.crosshair +=
            sliceStepOf(project, slicedPaneOf(project)) * sliceStepsOf(project).at(1 - fraction);
        break;
    case MovieKind::Time:
        shown.views.timepoint = static_cast<int>(std::int64_t{frame} * project.timepoints() / frames);
        break;
    case MovieKind::Keyframes: return stateAtSecond(project, fraction * secondsOfKeyframes(project));
    }
    return shown;
}

} // namespace voxray
