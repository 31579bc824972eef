#include "app/gui/views/navigation.hpp"

#include "app/figure/mosaic.hpp"
#include "app/project/appearance.hpp"
#include "app/project/slice_planes.hpp"
#include "compute/error.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

constexpr double lightRadiansPerHalfHeight = 1.9;

void zoomUnrolled(Project& project, double widthOverHeight, double factor, glm::dvec2 place) {
    const double zoom = std::clamp(project.views.curved.zoom * factor, 0.2, 1000.0);
    const glm::dvec3 target =
        zoomed(cameraOfPane(project, Pane::Unrolled, widthOverHeight), zoom / project.views.curved.zoom, place).target;
    project.views.curved.centre = {target.x, target.z};
    project.views.curved.zoom = zoom;
}

} // namespace

void zoomPane(Project& project, Pane pane, double widthOverHeight, double factor, glm::dvec2 place) {
    if (pane == Pane::Unrolled) return zoomUnrolled(project, widthOverHeight, factor, place);
    const Camera before = cameraOfPane(project, pane);
    const double zoomNow = distanceToFit(extentOf(project).radius) / before.distance;
    const Camera after = zoomed(before, std::clamp(zoomNow * factor, 0.01, 10000.0) / zoomNow, place);
    if (pane == Pane::Volume) {
        project.views.camera = after;
        return;
    }
    project.views.slices.centre += after.target - before.target;
    project.views.slices.halfHeight = after.halfHeightAtTarget();
}

void panPane(Project& project, Pane pane, double widthOverHeight, glm::dvec2 shift) {
    const Camera camera = cameraOfPane(project, pane, widthOverHeight);
    if (pane == Pane::Unrolled) {
        project.views.curved.centre -= shift * camera.halfHeightAtTarget();
        return;
    }
    (pane == Pane::Volume ? project.views.camera.target : project.views.slices.centre) +=
        panned(camera, shift).target - camera.target;
}

void stepSlice(Project& project, Pane pane, int steps) {
    if (project.views.layout == Layout::Mosaic) return shiftMosaic(project, steps);
    if (steps == 0) return;
    const glm::dvec3 step = sliceStepOf(project, pane);
    // From between two planes of voxels, it goes on from the one that the pane's number names.
    if (const SliceStack stack = sliceStackOf(project, pane);
        stack.isOfGrid && project.views.slices.areAsAcquired && std::abs(stack.index() - stack.place) > 1e-9)
        project.views.slices.crosshair += stack.step * (stack.index() - stack.place);
    ValueRange reach{0, 0};
    for (const Layer& layer : project.layers)
        reach.include(stepsAcross(layer.placed(), project.views.slices.crosshair, step));
    project.views.slices.crosshair += step * std::clamp<double>(steps, std::round(reach.low), std::round(reach.high));
}

void tiltSlices(Project& project, Pane pane, double degrees) {
    Slices& slices = project.views.slices;
    const glm::dmat3 turn =
        glm::rotate(glm::dmat4(1), glm::radians(-degrees), glm::dvec3(cameraOfPane(project, pane).worldFromView()[2]));
    slices.tiltDegrees = degreesOf(turn * rotationOf(slices.tiltDegrees));
    slices.centre = slices.crosshair + turn * (slices.centre - slices.crosshair);
}

void turnLayer(Layer& layer, const Camera& camera, double degrees) {
    const glm::dmat3 turn = glm::rotate(glm::dmat4(1), glm::radians(degrees), glm::dvec3(camera.worldFromView()[2]));
    layer.placement.turnDegrees = degreesOf(turn * rotationOf(layer.placement.turnDegrees));
}

void lookFrom(Project& project, Camera direction, double widthOverHeight) {
    direction.isOrthographic = project.views.camera.isOrthographic;
    project.views.camera = direction;
    project.views.camera = framingVisible(project, widthOverHeight);
}

void putLightAt(Project& project, glm::dvec2 place) {
    const double away = std::max(glm::length(place), 1e-9), angle = std::min(away * lightRadiansPerHalfHeight, 3.1);
    const glm::dvec3 seen(place / away * std::sin(angle), std::cos(angle));
    project.rendering.lighting = litFrom(project.rendering.lighting, project.views.camera,
                                         glm::dmat3(project.views.camera.worldFromView()) * seen);
}

glm::dvec2 placeOfLight(const Project& project) {
    const glm::dvec3 seen = worldFromKey(project.rendering.lighting, project.views.camera)[2] *
                            glm::dmat3(project.views.camera.worldFromView());
    const double aside = std::max(std::hypot(seen.x, seen.y), 1e-9);
    return glm::dvec2(seen) / aside * std::atan2(aside, seen.z) / lightRadiansPerHalfHeight;
}

void show3d(Project& project) {
    if (!showsPane(project, Pane::Volume)) project.views.layout = Layout::Volume;
}

void dragWindow(Layer& layer, glm::dvec2 shift) {
    const ValueRange old = windowOf(layer);
    const double middle = layer.appearance.isSigned ? 0 : old.at(0.5 + shift.y),
                 half = old.width() / 2 * std::exp(1.5 * shift.x);
    if (middle - half < middle + half && std::abs(middle) + half < 1e300)
        setRange(layer, {middle - half, middle + half});
}

void addClipPlane(Project& project) {
    if (project.cuts.planes.size() == maxClipPlanes) throw Error("a scene can have at most 6 clip planes");
    // Along the axis that faces the eye most, of those that no plane has taken.
    const glm::dvec3 towardsEye = project.views.camera.worldFromView()[2];
    std::vector<glm::dvec3> normals;
    normals.reserve(6);
    for (int face = 0; face < 6; ++face) normals.push_back(glm::dmat3(1)[face / 2] * (face % 2 == 0 ? 1.0 : -1.0));
    std::erase_if(normals, [&](glm::dvec3 normal) {
        return std::ranges::count(project.cuts.planes, normal, &ClipPlane::normal) > 0;
    });
    project.cuts.planes.push_back(
        {project.views.slices.crosshair,
         std::ranges::max(normals, {}, [&](glm::dvec3 normal) { return glm::dot(normal, towardsEye); })});
}

} // namespace voxray
