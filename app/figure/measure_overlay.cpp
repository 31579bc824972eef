#include "app/figure/measure_overlay.hpp"

#include "app/project/views.hpp"

#include <glm/trigonometric.hpp>

namespace voxray {

QString textOfLength(const Project& project, double length) {
    const QString number =
        length >= 1e4 && length < 1e9 ? QString::number(length, 'f', 0) : QString::number(length, 'g', 4);
    const bool isInVoxels = gridOf(project).spacing() == glm::dvec3(1);
    return (number + ' ' +
            (!project.world.unitText().isEmpty() ? project.world.unitText()
             : isInVoxels                        ? "voxels"
                                                 : ""))
        .trimmed();
}

void paintMeasure(const Canvas& canvas, const Project& project, const Measure& measure) {
    const QColor colour(0xffd23f);
    for (std::size_t next = 1; next < measure.size(); ++next) canvas.line(measure[next - 1], measure[next], colour);
    for (const glm::dvec3& point : measure.points)
        if (const std::optional<QPointF> shown = canvas.frame.pointOf(point)) canvas.dot(*shown, colour, 3);
    if (measure.size() < 2) return;
    const glm::dvec3 anchor = measure.size() == 2 ? (measure[0] + measure[1]) / 2.0 : measure[1];
    if (const std::optional<QPointF> shown = canvas.frame.pointOf(anchor))
        canvas.tag(*shown - QPointF(0, 6 * canvas.unit), textOfMeasure(project, measure), colour);
}

bool showsMeasure(const Project& project, Pane pane, const Measure& measure) {
    if (!isSlice(pane)) return pane == Pane::Volume;
    const glm::dvec3 step = sliceStepOf(project, pane);
    const double reach = std::max(glm::length(step), project.views.slices.thickness) / 2;
    return std::ranges::all_of(measure.points, [&](glm::dvec3 point) {
        return std::abs(glm::dot(point - project.views.slices.crosshair, glm::normalize(step))) <= reach;
    });
}

QString textOfMeasure(const Project& project, const Measure& measure) {
    if (measure.size() == 2) return textOfLength(project, glm::distance(measure[0], measure[1]));
    const glm::dvec3 one = measure[0] - measure[1], other = measure[2] - measure[1];
    return QString::number(glm::degrees(std::atan2(glm::length(glm::cross(one, other)), glm::dot(one, other))), 'f',
                           1) +
           "°";
}

void paintMeasures(const Canvas& canvas, const Project& project, Pane pane) {
    for (const Measure& measure : project.annotations.measures)
        if (showsMeasure(project, pane, measure)) paintMeasure(canvas, project, measure);
}

} // namespace voxray
