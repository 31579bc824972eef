#include "app/project/views.hpp"

#include "app/project/slice_planes.hpp"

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

std::vector<PaneCell> cellsOf(const Project& project) {
    const auto at = [](Pane pane, int x, int y, int width = 1) { return PaneCell{pane, {x, y}, {x + width, y + 1}}; };
    switch (project.views.layout) {
    case Layout::Four:
        return {at(Pane::Axial, 0, 0), at(Pane::Volume, 1, 0), at(Pane::Coronal, 0, 1), at(Pane::Sagittal, 1, 1)};
    case Layout::Curved:
        // A jaw unrolls wide, and a spine tall.
        if (const Pane slice = paneOfCurve(project); slice != Pane::Axial)
            return {at(slice, 0, 0), at(Pane::Volume, 0, 1), {Pane::Unrolled, {1, 0}, {2, 2}}};
        return {at(Pane::Axial, 0, 0), at(Pane::Volume, 1, 0), at(Pane::Unrolled, 0, 1, 2)};
    case Layout::Unrolled: return {at(Pane::Unrolled, 0, 0)};
    case Layout::Mosaic:
        if (project.views.mosaic.has3d) return {at(project.views.mosaic.plane, 0, 0), at(Pane::Volume, 1, 0)};
        return {at(project.views.mosaic.plane, 0, 0)};
    default: return {at(static_cast<Pane>(project.views.layout), 0, 0)};
    }
}

bool showsPane(const Project& project, Pane pane) {
    return std::ranges::count(cellsOf(project), pane, &PaneCell::pane) > 0;
}

Pane paneOfCurve(const Project& project) {
    return paneAcross(project, project.views.curved.sweep.direction);
}

Camera cameraOfPane(const Project& project, Pane pane, double widthOverHeight) {
    if (pane == Pane::Volume) return project.views.camera;
    if (pane == Pane::Unrolled) return unrolledCameraOf(project.views.curved, widthOverHeight);
    const Slices& slices = project.views.slices;
    const Side below = slices.areNeurological ? Side::Superior : Side::Inferior,
               front = slices.areNeurological ? Side::Posterior : Side::Anterior;
    const glm::dmat3 axes = sliceAxesOf(project);
    Camera camera{.distance = distanceToFit(slices.halfHeight),
                  .side = pane == Pane::Axial     ? below
                          : pane == Pane::Coronal ? front
                                                  : Side::Left,
                  .isOrthographic = true,
                  .tiltDegrees =
                      axes == glm::dmat3(1) ? slices.tiltDegrees : degreesOf(rotationOf(slices.tiltDegrees) * axes)};
    const glm::dvec3 normal = camera.worldFromView()[2];
    camera.target = slices.centre + normal * glm::dot(slices.crosshair - slices.centre, normal);
    return camera;
}

std::optional<glm::dvec3> pointInPane(const Project& project, Pane pane, const Camera& camera, glm::dvec2 place) {
    if (pane != Pane::Unrolled) return pointInTargetPlane(camera, place);
    const std::optional<Unrolling> flat = unrollingOf(project.views.curved.sweep);
    const glm::dvec2 parameters = flat ? parametersAt(*flat, camera, place) : glm::dvec2(-1);
    if (parameters != glm::clamp(parameters, 0.0, 1.0)) return std::nullopt;
    return flat->pointAt(parameters);
}

View viewOf(const Project& project, Pane pane, double widthOverHeight) {
    const Views& views = project.views;
    View view{cameraOfPane(project, pane, widthOverHeight)};
    if (isSlice(pane)) view.slab = {views.slices.thickness, views.slices.slabMode};
    if (pane == Pane::Unrolled) {
        view.slab = {views.curved.thickness, views.curved.slabMode};
        view.surface = views.curved.sweep;
    }
    for (const Layer& layer : project.layers)
        if (layer.isVisible) view.layers.push_back(layer.id);
    return view;
}

glm::dvec3 sliceStepOf(const Project& project, Pane pane) {
    return normalOfSlice(project, pane) * glm::length(sliceStackOf(project, pane).step) *
           (pane == Pane::Sagittal ? 1.0 : -1.0);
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

glm::dvec2 fullReachOf(const Project& project) {
    const Sweep& sweep = project.views.curved.sweep;
    const VolumeInfo volume = gridOf(project);
    const ValueRange reach =
        stepsAcross(volume, sweep.points.empty() ? project.views.slices.crosshair : sweep.points.front(),
                    glm::normalize(sweep.direction));
    return {reach.low - volume.shortestEdge() / 2, reach.high + volume.shortestEdge() / 2};
}

} // namespace voxray
