#include "render/panes.hpp"

#include "render/defaults/grey_range.hpp"
#include "render/raycaster/ray_geometry.hpp"

#include <glm/matrix.hpp>

namespace voxray {

namespace {

Camera unrolledCameraOf(const Curved& curved, double widthOverHeight) {
    const std::optional<Unrolling> flat = unrollingOf(curved.sweep);
    const double height = flat ? std::max(flat->size.y, flat->size.x / widthOverHeight) : 1;
    return {.target = {curved.centre.x, 0, curved.centre.y},
            .distance = distanceToFit(0.51 * height / curved.zoom),
            .isOrthographic = true};
}

} // namespace

std::vector<PaneCell> cellsOf(const Scene& scene) {
    const auto at = [](Pane pane, int x, int y, int width = 1) { return PaneCell{pane, {x, y}, {x + width, y + 1}}; };
    switch (scene.layout) {
    case Layout::Four:
        return {at(Pane::Axial, 0, 0), at(Pane::Volume, 1, 0), at(Pane::Coronal, 0, 1), at(Pane::Sagittal, 1, 1)};
    case Layout::Curved:
        // A jaw unrolls wide, and a spine tall.
        if (const Pane slice = paneOfCurve(scene); slice != Pane::Axial)
            return {at(slice, 0, 0), at(Pane::Volume, 0, 1), {Pane::Unrolled, {1, 0}, {2, 2}}};
        return {at(Pane::Axial, 0, 0), at(Pane::Volume, 1, 0), at(Pane::Unrolled, 0, 1, 2)};
    case Layout::Unrolled: return {at(Pane::Unrolled, 0, 0)};
    default: return {at(static_cast<Pane>(scene.layout), 0, 0)};
    }
}

Pane paneOfCurve(const Scene& scene) {
    return std::ranges::max(std::array{Pane::Axial, Pane::Coronal, Pane::Sagittal}, {}, [&](Pane pane) {
        return std::abs(
            glm::dot(glm::dvec3(cameraOfPane(scene, pane).worldFromView()[2]), scene.curved.sweep.direction));
    });
}

Camera cameraOfPane(const Scene& scene, Pane pane, double widthOverHeight) {
    if (pane == Pane::Volume) return scene.camera;
    if (pane == Pane::Unrolled) return unrolledCameraOf(scene.curved, widthOverHeight);
    const Slices& slices = scene.slices;
    Camera camera{.distance = distanceToFit(slices.halfHeight),
                  .side = pane == Pane::Axial     ? Side::Inferior
                          : pane == Pane::Coronal ? Side::Anterior
                                                  : Side::Left,
                  .isOrthographic = true,
                  .tiltDegrees = slices.tiltDegrees};
    const glm::dvec3 normal = camera.worldFromView()[2];
    camera.target = slices.centre + normal * glm::dot(slices.crosshair - slices.centre, normal);
    return camera;
}

glm::dvec2 parametersAt(const Unrolling& flat, const Camera& camera, glm::dvec2 place) {
    const glm::dvec3 point = pointInTargetPlane(camera, place);
    return 0.5 + glm::dvec2(point.x, -point.z) / flat.size;
}

std::optional<glm::dvec3> pointInPane(const Scene& scene, Pane pane, const Camera& camera, glm::dvec2 place) {
    if (pane != Pane::Unrolled) return pointInTargetPlane(camera, place);
    const std::optional<Unrolling> flat = unrollingOf(scene.curved.sweep);
    const glm::dvec2 parameters = flat ? parametersAt(*flat, camera, place) : glm::dvec2(-1);
    if (parameters != glm::clamp(parameters, 0.0, 1.0)) return std::nullopt;
    return flat->pointAt(parameters);
}

Scene sceneOfPane(const Scene& scene, Pane pane, double widthOverHeight) {
    Scene drawn{.layers = scene.layers,
                .camera = cameraOfPane(scene, pane, widthOverHeight),
                .mode = scene.mode,
                .stepInVoxels = scene.stepInVoxels,
                .isShaded = scene.isShaded,
                .background = scene.background,
                .cuts = scene.cuts,
                .timepoint = scene.timepoint};
    if (pane == Pane::Volume) {
        if (!isProjection(scene.mode)) drawn.lighting = scene.lighting;
        if (scene.mode == Mode::Cinematic) drawn.photography = scene.photography;
        // Only cut faces and stored colours show the window.
        if (cuttingPlanesOf(scene).empty())
            for (Layer& layer : drawn.layers)
                if (layer.kind != LayerKind::Colour) layer.window.reset();
        return drawn;
    }

    const Extent extent = extentOf(scene);
    const glm::dvec3 normal = drawn.camera.worldFromView()[2], middle = drawn.camera.target;
    drawn.isUnrolled = pane == Pane::Unrolled;
    const double reach = drawn.isUnrolled ? extent.radius : reachAlong(scene, normal);
    const double thinnest = std::max(0.005 * extent.shortestEdge, 2e-6 * reach); // that floats tell from none
    const double thickness = std::max(drawn.isUnrolled ? scene.curved.thickness : scene.slices.thickness, thinnest);
    const Mode slabMode = drawn.isUnrolled ? scene.curved.slabMode : scene.slices.slabMode;
    drawn.mode = thickness > thinnest ? slabMode : Mode::Maximum;
    drawn.isShaded = false;
    drawn.cuts = {};
    if (drawn.isUnrolled) {
        drawn.curved = {.sweep = scene.curved.sweep, .thickness = thickness};
    } else {
        drawn.cuts.planes = {{middle + normal * thickness / 2.0, normal}, {middle - normal * thickness / 2.0, -normal}};
    }
    for (Layer& layer : drawn.layers) {
        layer.isCut = true;
        layer.greyRange = windowOf(layer);
        layer.transfer = {};
        layer.gradientOpacity = {};
        layer.isoValue = 0;
        if (layer.kind != LayerKind::Labels) layer.density = 1;
    }
    return drawn;
}

glm::dvec3 sliceStepOf(const Scene& scene, Pane pane) {
    const glm::dvec3 normal = cameraOfPane(scene, pane).worldFromView()[2];
    const glm::dvec3 inVoxels =
        glm::abs(glm::inverse(glm::dmat3(scene.layers.front().placed().worldFromVoxel)) * normal);
    return normal / std::max({inVoxels.x, inVoxels.y, inVoxels.z});
}

ValueRange stepsAcross(const VolumeInfo& volume, glm::dvec3 from, glm::dvec3 step) {
    ValueRange steps;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 voxel = (volume.size - 1) * (glm::ivec3(corner, corner >> 1, corner >> 2) & 1);
        steps.include(glm::dot(glm::dvec3(volume.worldFromVoxel * glm::dvec4(voxel, 1)) - from, step) /
                      glm::dot(step, step));
    }
    return steps;
}

glm::dvec2 fullReachOf(const Scene& scene) {
    const Sweep& sweep = scene.curved.sweep;
    const VolumeInfo volume = scene.layers.front().placed();
    const ValueRange reach = stepsAcross(volume, sweep.points.empty() ? scene.slices.crosshair : sweep.points.front(),
                                         glm::normalize(sweep.direction));
    return {reach.low - volume.shortestEdge() / 2, reach.high + volume.shortestEdge() / 2};
}

} // namespace voxray
