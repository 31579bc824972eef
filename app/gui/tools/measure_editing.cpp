#include "app/gui/tools/measure_editing.hpp"

#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/views.hpp"

#include <glm/gtc/quaternion.hpp>

namespace voxray {
namespace {

/// With one of `gripsOf` moved. A circle stays round, and a rectangle keeps its angles and its opposite corner.
Measure withGripMoved(Measure measure, std::size_t grip, glm::dvec3 shift) {
    if (!isRegion(measure.kind)) {
        measure[grip] += shift;
        return measure;
    }
    if (grip == 0) return shifted(measure, shift);
    // A thick slice also shows regions that are tilted a little.
    const glm::dvec3 normal = FlatRegion(measure).normal();
    shift -= normal * glm::dot(normal, shift);
    if (measure.kind == MeasureKind::Freehand) {
        measure[grip - 1] += shift;
        return measure;
    }
    const glm::dvec3 centre = measure[0], arm = gripsOf(measure)[grip] - centre;
    const glm::dmat3 axes(measure[1] - centre, measure[2] - centre, normal);
    if (measure.kind == MeasureKind::Circle)
        return regionAbout(measure.kind, centre, glm::dvec2(glm::length(arm + shift) / glm::length(arm)), axes);
    return regionAbout(measure.kind, centre + shift / 2.0, glm::abs(glm::inverse(axes) * (arm + shift / 2.0)), axes);
}

} // namespace

double distanceToSegment(QPointF point, QPointF from, QPointF to) {
    const QPointF along = to - from;
    const double share = QPointF::dotProduct(point - from, along) / std::max(QPointF::dotProduct(along, along), 1e-9);
    return QLineF(point, from + along * std::clamp(share, 0.0, 1.0)).length();
}

Measure shifted(Measure measure, glm::dvec3 shift) {
    for (glm::dvec3& point : measure) point += shift;
    return measure;
}

std::vector<Handle> measureHandlesOf(const Project& project, Pane pane, const PaneFrame& frame) {
    std::vector<Handle> handles;
    for (std::size_t index = 0; index < project.annotations.measures.size(); ++index) {
        if (!showsMeasure(project, pane, project.annotations.measures[index])) continue;
        const auto start = std::make_shared<const Measure>(project.annotations.measures[index]);
        const std::vector<glm::dvec3> grips = gripsOf(*start);
        for (std::size_t grip = 0; grip < grips.size(); ++grip) {
            const auto drag = [=](Project& edited, QPointF moved) {
                const Measure changed = withGripMoved(*start, grip, inViewPlane(frame, moved));
                std::vector<Measure>& measures = edited.annotations.measures;
                // A key may remove it during the drag.
                if (index < measures.size() && measures[index].kind == start->kind &&
                    (!isRegion(changed.kind) || FlatRegion(changed).area() > 0))
                    measures[index].points = changed.points;
            };
            Handle& handle = handles.emplace_back(Handle{Tool::tr("Edit Measure"), grips[grip], drag});
            if (start->kind == MeasureKind::Freehand && grip > 0 && start->size() > 3)
                handle.remove = [=](Project& edited) {
                    std::vector<glm::dvec3>& corners = edited.annotations.measures[index].points;
                    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(grip) - 1);
                };
        }
    }
    return handles;
}

std::optional<Drag> dragOfMeasureAt(PanePointer& pointer, QPointF position) {
    Document& document = pointer.document();
    const Project seen = pointer.project();
    const std::vector<Measure>& measures = seen.annotations.measures;
    for (std::size_t index = measures.size(); index-- > 0;) {
        if (!showsMeasure(seen, pointer.pane(), measures[index])) continue;
        const QPolygonF shown = shownOutlineOf(measures[index], pointer.frame());
        const auto isNear = [&](QPointF from, QPointF to) { return distanceToSegment(position, from, to) <= 4; };
        if (std::ranges::adjacent_find(shown, isNear) == shown.end()) continue;
        measurementsOf(document).select(index);
        return Drag{[=, start = measures[index], frame = pointer.frame(), count = measures.size(),
                     moving = Transaction(document, Tool::tr("Move Measure"))](QPointF, QPointF to) {
            moving.edit([&](Project& project) {
                if (project.annotations.measures.size() == count)
                    project.annotations.measures[index] = shifted(start, inViewPlane(frame, to - position));
            });
        }};
    }
    return std::nullopt;
}

void goToMeasure(Project& project, std::size_t index) {
    const Measure& measure = project.annotations.measures.at(index);
    Slices& slices = project.views.slices;
    slices.crosshair = centreOf(measure);
    constexpr std::array panes{Pane::Axial, Pane::Coronal, Pane::Sagittal};
    const auto shows = [&](Pane pane) { return showsMeasure(project, pane, measure); };
    if (isRegion(measure.kind) && std::ranges::none_of(panes, shows) && !FlatRegion(measure).isDegenerate()) {
        const glm::dvec3 normal = FlatRegion(measure).normal();
        const auto normalOf = [&](Pane pane) { return glm::normalize(sliceStepOf(project, pane)); };
        const glm::dvec3 nearest = normalOf(
            std::ranges::max(panes, {}, [&](Pane pane) { return std::abs(glm::dot(normalOf(pane), normal)); }));
        const glm::dquat turn(nearest, glm::dot(nearest, normal) < 0 ? -normal : normal);
        slices.tiltDegrees = degreesOf(glm::mat3_cast(turn) * rotationOf(slices.tiltDegrees));
    }
    const std::vector<PaneCell> cells = cellsOf(project);
    const auto showing = std::ranges::find_if(panes, shows);
    if (showing != panes.end() && cells.size() == 1 && !shows(cells.front().pane))
        project.views.layout = static_cast<Layout>(*showing);
}

} // namespace voxray
