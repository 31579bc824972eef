#include "app/gui/views/curve_editing.hpp"

#include "app/figure/sweep_overlay.hpp"
#include "app/project/slice_planes.hpp"
#include "compute/error.hpp"

#include <QCoreApplication>

namespace voxray {

void startCurve(Project& project, Pane slice) {
    // Up the world's axis, so that the panel's numbers count as coordinates do.
    project.views.curved = {.sweep = {.direction = normalOfSlice(project, slice)},
                            .thickness = project.views.curved.thickness,
                            .slabMode = project.views.curved.slabMode};
    project.views.layout = Layout::Curved;
}

std::size_t addCurvePoint(Project& project, glm::dvec3 point) {
    std::vector<glm::dvec3>& points = project.views.curved.sweep.points;
    if (points.size() == maxCurvePoints)
        throw Error("a curve can have at most " + std::to_string(maxCurvePoints) + " points");
    const auto apart = [&](glm::dvec3 one, glm::dvec3 other) {
        return glm::length(glm::cross(one - other, project.views.curved.sweep.direction));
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
    if (points.size() == 1) project.views.curved.sweep.reach = fullReachOf(project);
    return index;
}

std::vector<Handle> curveHandlesOf(const Project& project, Pane slice, const PaneFrame& frame) {
    std::vector<Handle> handles;
    for (const glm::dvec3& point : project.views.curved.sweep.points)
        handles.push_back({QCoreApplication::translate("Handles", "Edit Curve"), sweptOntoSlice(project, slice, point),
                           [frame, point, index = handles.size()](Project& edited, QPointF moved) {
                               edited.views.curved.sweep.points[index] = point + inViewPlane(frame, moved);
                           },
                           [index = std::ssize(handles)](Project& edited) {
                               edited.views.curved.sweep.points.erase(edited.views.curved.sweep.points.begin() + index);
                           }});
    return handles;
}

} // namespace voxray
