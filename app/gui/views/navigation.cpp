#include "app/gui/views/navigation.hpp"

#include "compute/error.hpp"
#include "render/defaults/framing.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/panes.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

constexpr double lightRadiansPerHalfHeight = 1.9;

void zoomUnrolled(Scene& scene, double widthOverHeight, double factor, glm::dvec2 place) {
    const double zoom = std::clamp(scene.curved.zoom * factor, 0.2, 1000.0);
    const glm::dvec3 target =
        zoomed(cameraOfPane(scene, Pane::Unrolled, widthOverHeight), zoom / scene.curved.zoom, place).target;
    scene.curved.centre = {target.x, target.z};
    scene.curved.zoom = zoom;
}

} // namespace

void zoomPane(Scene& scene, Pane pane, double widthOverHeight, double factor, glm::dvec2 place) {
    if (pane == Pane::Unrolled) return zoomUnrolled(scene, widthOverHeight, factor, place);
    const Camera before = cameraOfPane(scene, pane);
    const double zoomNow = distanceToFit(extentOf(scene).radius) / before.distance;
    const Camera after = zoomed(before, std::clamp(zoomNow * factor, 0.01, 10000.0) / zoomNow, place);
    if (pane == Pane::Volume) {
        scene.camera = after;
        return;
    }
    scene.slices.centre += after.target - before.target;
    scene.slices.halfHeight = after.halfHeightAtTarget();
}

void panPane(Scene& scene, Pane pane, double widthOverHeight, glm::dvec2 shift) {
    const Camera camera = cameraOfPane(scene, pane, widthOverHeight);
    if (pane == Pane::Unrolled) {
        scene.curved.centre -= shift * camera.halfHeightAtTarget();
        return;
    }
    (pane == Pane::Volume ? scene.camera.target : scene.slices.centre) += panned(camera, shift).target - camera.target;
}

void stepSlice(Scene& scene, Pane pane, int steps) {
    const glm::dvec3 step = sliceStepOf(scene, pane);
    ValueRange reach{0, 0};
    for (const Layer& layer : scene.layers) reach.include(stepsAcross(layer.placed(), scene.slices.crosshair, step));
    scene.slices.crosshair += step * std::clamp<double>(steps, std::round(reach.low), std::round(reach.high));
}

void tiltSlices(Scene& scene, Pane pane, double degrees) {
    Slices& slices = scene.slices;
    const glm::dmat3 turn =
        glm::rotate(glm::dmat4(1), glm::radians(-degrees), glm::dvec3(cameraOfPane(scene, pane).worldFromView()[2]));
    slices.tiltDegrees = degreesOf(turn * rotationOf(slices.tiltDegrees));
    slices.centre = slices.crosshair + turn * (slices.centre - slices.crosshair);
}

void turnLayer(Layer& layer, const Camera& camera, double degrees) {
    const glm::dmat3 turn = glm::rotate(glm::dmat4(1), glm::radians(degrees), glm::dvec3(camera.worldFromView()[2]));
    layer.placement.turnDegrees = degreesOf(turn * rotationOf(layer.placement.turnDegrees));
}

void lookFrom(Scene& scene, Camera direction, double widthOverHeight) {
    direction.isOrthographic = scene.camera.isOrthographic;
    scene.camera = direction;
    scene.camera = framingVisible(scene, widthOverHeight);
}

void putLightAt(Scene& scene, glm::dvec2 place) {
    const double away = std::max(glm::length(place), 1e-9), angle = std::min(away * lightRadiansPerHalfHeight, 3.1);
    const glm::dvec3 seen(place / away * std::sin(angle), std::cos(angle));
    scene.lighting = litFrom(scene.lighting, scene.camera, glm::dmat3(scene.camera.worldFromView()) * seen);
}

glm::dvec2 placeOfLight(const Scene& scene) {
    const glm::dvec3 seen = worldFromKey(scene.lighting, scene.camera)[2] * glm::dmat3(scene.camera.worldFromView());
    const double aside = std::max(std::hypot(seen.x, seen.y), 1e-9);
    return glm::dvec2(seen) / aside * std::atan2(aside, seen.z) / lightRadiansPerHalfHeight;
}

void focusOn(Scene& scene, glm::dvec3 point) {
    scene.photography.focus = point;
    if (scene.photography.apertureDegrees == 0) scene.photography.apertureDegrees = 3;
}

void dragWindow(Layer& layer, glm::dvec2 shift) {
    const ValueRange old = windowOf(layer);
    const double middle = old.at(0.5 + shift.y), half = old.width() / 2 * std::exp(1.5 * shift.x);
    if (middle - half < middle + half && std::abs(middle) + half < 1e300) layer.window = {middle - half, middle + half};
}

void addClipPlane(Scene& scene) {
    if (scene.cuts.planes.size() == maxClipPlanes) throw Error("a scene can have at most 6 clip planes");
    // Along the axis that faces the eye most, of those that no plane has taken.
    const glm::dvec3 towardsEye = scene.camera.worldFromView()[2];
    std::vector<glm::dvec3> normals;
    normals.reserve(6);
    for (int face = 0; face < 6; ++face) normals.push_back(glm::dmat3(1)[face / 2] * (face % 2 == 0 ? 1.0 : -1.0));
    std::erase_if(normals, [&](glm::dvec3 normal) {
        return std::ranges::count(scene.cuts.planes, normal, &ClipPlane::normal) > 0;
    });
    scene.cuts.planes.push_back({scene.slices.crosshair, std::ranges::max(normals, {}, [&](glm::dvec3 normal) {
                                     return glm::dot(normal, towardsEye);
                                 })});
}

} // namespace voxray
