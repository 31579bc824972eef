#include "app/figure/sweep_overlay.hpp"

#include "app/project/views.hpp"
#include "render/scene/sweep_layer.hpp"

namespace voxray {
namespace {

const QColor sweepColour(sweepHex);

void paintPolyline(const Canvas& canvas, const std::vector<glm::dvec3>& points, double width, int alpha) {
    QPolygonF shown;
    for (const glm::dvec3& point : points)
        if (const std::optional<QPointF> place = canvas.frame.pointOf(point)) shown.append(*place);
    QColor colour = sweepColour;
    colour.setAlpha(alpha);
    canvas.painter.setPen(QPen(colour, width * canvas.unit));
    canvas.painter.drawPolyline(shown);
}

void paintCurve(const Canvas& canvas, const Project& project, Pane pane, const Unrolling& flat) {
    const std::size_t last = flat.curve.size() - 1;
    for (const double side : {-0.5, 0.5, 0.0}) {
        std::vector<glm::dvec3> line;
        for (std::size_t at = 0; at <= last; at += 2) {
            const glm::dvec3 along = flat.curve[std::min(at + 1, last)] - flat.curve[std::max<std::size_t>(at, 1) - 1];
            const glm::dvec3 normal = glm::normalize(glm::cross(along, project.views.curved.sweep.direction));
            line.push_back(
                sweptOntoSlice(project, pane, flat.curve[at] + normal * side * project.views.curved.thickness));
        }
        paintPolyline(canvas, line, side == 0 ? 1.6 : 0.9, side == 0 ? 255 : 150);
    }
}

} // namespace

glm::dvec3 sweptOntoSlice(const Project& project, Pane pane, glm::dvec3 point) {
    const glm::dvec3 normal = cameraOfPane(project, pane).worldFromView()[2],
                     direction = project.views.curved.sweep.direction;
    return point + direction * glm::dot(project.views.slices.crosshair - point, normal) / glm::dot(direction, normal);
}

void paintSweep(const Canvas& canvas, const Project& project, Pane pane) {
    if (!isSlice(pane)) return;
    if (const std::optional<Unrolling> flat = unrollingOf(project.views.curved.sweep))
        paintCurve(canvas, project, pane, *flat);
    for (const glm::dvec3& point : project.views.curved.sweep.points)
        if (const std::optional<QPointF> place = canvas.frame.pointOf(sweptOntoSlice(project, pane, point)))
            canvas.dot(*place, sweepColour, 4.5);
}

} // namespace voxray
