#include "app/gui/views/curve_editing.hpp"

#include "app/figure/sweep_overlay.hpp"
#include "compute/error.hpp"
#include "render/panes.hpp"

#include <QCoreApplication>

namespace voxray {

void startCurve(Scene& scene, Pane slice) {
    // Up the world's axis, so that the panel's numbers count as coordinates do.
    const glm::dvec3 normal = cameraOfPane(scene, slice).worldFromView()[2];
    scene.curved = {.sweep = {.direction = slice == Pane::Sagittal ? normal : -normal},
                    .thickness = scene.curved.thickness,
                    .slabMode = scene.curved.slabMode};
    scene.layout = Layout::Curved;
}

std::size_t addCurvePoint(Scene& scene, glm::dvec3 point) {
    std::vector<glm::dvec3>& points = scene.curved.sweep.points;
    if (points.size() == maxCurvePoints)
        throw Error("a curve can have at most " + std::to_string(maxCurvePoints) + " points");
    const auto apart = [&](glm::dvec3 one, glm::dvec3 other) {
        return glm::length(glm::cross(one - other, scene.curved.sweep.direction));
    };
    std::size_t index = points.size();
    double leastDetour = 1.15;
    for (std::size_t next = 1; next < points.size(); ++next) {
        const double detour =
            (apart(points[next - 1], point) + apart(point, points[next])) / apart(points[next - 1], points[next]);
        if (detour < leastDetour) index = next;
        leastDetour = std::min(leastDetour, detour);
    }
    points.insert(points.begin() + static_cast<std::ptrdiff_t>(index), point);
    if (points.size() == 1) scene.curved.sweep.reach = fullReachOf(scene);
    return index;
}

std::vector<Handle> curveHandlesOf(const Scene& scene, Pane slice, const PaneFrame& frame) {
    std::vector<Handle> handles;
    for (const glm::dvec3& point : scene.curved.sweep.points)
        handles.push_back({QCoreApplication::translate("Handles", "Edit Curve"), sweptOntoSlice(scene, slice, point),
                           [frame, index = handles.size()](Scene& edited, QPointF moved) {
                               edited.curved.sweep.points[index] += inViewPlane(frame, moved);
                           },
                           [index = std::ssize(handles)](Scene& edited) {
                               edited.curved.sweep.points.erase(edited.curved.sweep.points.begin() + index);
                           }});
    return handles;
}

} // namespace voxray
