#include "render/movie.hpp"

#include "compute/error.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/panes.hpp"

#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

Pane slicedPaneOf(const Scene& scene) {
    const Pane first = cellsOf(scene).front().pane;
    return isSlice(first) ? first : Pane::Axial;
}

ValueRange sliceStepsOf(const Scene& scene) {
    return stepsAcross(scene.layers.front().placed(), scene.slices.crosshair, sliceStepOf(scene, slicedPaneOf(scene)));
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

Layer mixed(Layer from, const Layer& to, Mode mode, double fraction) {
    if (from.field != to.field) return from;
    from.transfer = mixed(from.transfer, to.transfer, fraction);
    const double faintest = 1e-3; // stands for hidden, so that a layer fades in and out
    from.density =
        geometricMix(from.isVisible ? from.density : faintest, to.isVisible ? to.density : faintest, fraction);
    from.isVisible = from.isVisible || (to.isVisible && showsTransfer(mode));
    from.isoValue = std::lerp(from.isoValue, to.isoValue, fraction);
    from.greyRange = mixed(greyRangeOf(from, mode), greyRangeOf(to, mode), fraction);
    from.window = mixed(windowOf(from), windowOf(to), fraction);
    Placement& placement = from.placement;
    placement.shift = glm::mix(placement.shift, to.placement.shift, fraction);
    placement.turnDegrees = mixedTurnOfLayer(placement.turnDegrees, to.placement.turnDegrees, fraction);
    return from;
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

Photography mixed(Photography from, const Photography& to, double fraction) {
    // A lens that opens or shuts has only one focus that matters.
    if (from.apertureDegrees == 0) from.focus = to.focus;
    if (from.focus && to.focus && to.apertureDegrees > 0) from.focus = glm::mix(*from.focus, *to.focus, fraction);
    from.exposureStops = std::lerp(from.exposureStops, to.exposureStops, fraction);
    from.apertureDegrees = std::lerp(from.apertureDegrees, to.apertureDegrees, fraction);
    return from;
}

/// What cannot change gradually changes at the next keyframe.
Scene mixed(Scene from, const Scene& to, double fraction) {
    if (fraction <= 0) return from;
    if (fraction >= 1) return to;
    const double eased = glm::smoothstep(0.0, 1.0, fraction);
    from.camera = mixed(from.camera, to.camera, eased);
    from.lighting = mixed(from.lighting, withFixing(to.lighting, to.camera, from.lighting.isFixed), eased);
    from.photography = mixed(from.photography, to.photography, eased);
    from.cuts = mixed(from.cuts, to.cuts, extentOf(from), eased);
    for (std::size_t index = 0; index < std::min(from.layers.size(), to.layers.size()); ++index)
        from.layers[index] = mixed(from.layers[index], to.layers[index], from.mode, eased);
    Slices& slices = from.slices;
    slices.crosshair = glm::mix(slices.crosshair, to.slices.crosshair, eased);
    slices.centre = glm::mix(slices.centre, to.slices.centre, eased);
    slices.halfHeight = geometricMix(slices.halfHeight, to.slices.halfHeight, eased);
    slices.tiltDegrees = mixedTurn(rotationOf(slices.tiltDegrees), rotationOf(to.slices.tiltDegrees), eased);
    slices.thickness = std::lerp(slices.thickness, to.slices.thickness, eased);
    from.timepoint += static_cast<int>(std::lround((to.timepoint - from.timepoint) * fraction));
    return from;
}

} // namespace

int naturalFrameCount(const Scene& scene, MovieKind kind, double framesPerSecond) {
    const auto framesIn = [&](double seconds) { return std::max(static_cast<int>(seconds * framesPerSecond), 1); };
    switch (kind) {
    case MovieKind::Turntable: return framesIn(6);
    case MovieKind::Slices: return static_cast<int>(std::lround(sliceStepsOf(scene).width())) + 1;
    case MovieKind::Time:
        if (scene.timepoints() < 2) throw Error("a movie over time needs a volume with several timepoints");
        return scene.timepoints();
    case MovieKind::Keyframes: break;
    }
    if (scene.keyframes.size() < 2) throw Error("a keyframed movie needs a scene with two keyframes or more");
    return framesIn(2) * static_cast<int>(scene.keyframes.size() - 1) + 1;
}

Scene atKeyframe(const Scene& scene, std::size_t index) {
    Scene shown = scene.keyframes.at(index);
    shown.keyframes = scene.keyframes;
    // Layers that came later are kept, but are no part of that keyframe.
    for (std::size_t later = shown.layers.size(); later < scene.layers.size(); ++later)
        shown.layers.emplace_back(scene.layers[later]).isVisible = false;
    return shown;
}

Scene sceneOfFrame(const Scene& scene, MovieKind kind, int frame, int frames) {
    const double fraction = frames > 1 ? frame / (frames - 1.0) : 0;
    Scene shown = scene;
    shown.keyframes.clear();
    switch (kind) {
    case MovieKind::Turntable:
        shown.camera.azimuthDegrees += 360.0 * frame / frames;
        if (!isDivided(shown.layout)) shown.layout = Layout::Volume;
        break;
    case MovieKind::Slices:
        if (!isSlice(cellsOf(shown).front().pane)) shown.layout = Layout::Axial;
        shown.slices.crosshair += sliceStepOf(scene, slicedPaneOf(scene)) * sliceStepsOf(scene).at(1 - fraction);
        break;
    case MovieKind::Time: shown.timepoint = static_cast<int>(std::int64_t{frame} * scene.timepoints() / frames); break;
    case MovieKind::Keyframes: {
        const double place = fraction * static_cast<double>(scene.keyframes.size() - 1);
        const std::size_t key = std::min(static_cast<std::size_t>(place), scene.keyframes.size() - 2);
        shown = mixed(scene.keyframes[key], scene.keyframes[key + 1], place - static_cast<double>(key));
        // These belong to the movie as a whole.
        shown.layout = scene.layout;
        shown.overlays = scene.overlays;
        shown.background = scene.background;
        break;
    }
    }
    return shown;
}

} // namespace voxray
