// The tools that drag out a region on a slice.
#include "app/gui/actions/action_entry.hpp"
#include "app/gui/tools/measure_editing.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/views.hpp"

namespace voxray {
namespace {

/// Douglas and Peucker's: the corners between two that keep a stroke within `tolerance` of itself.
void addCornersBetween(const QPolygonF& stroke, qsizetype first, qsizetype last, double tolerance, QPolygonF& corners) {
    qsizetype furthest = first;
    double distance = tolerance;
    for (qsizetype index = first + 1; index < last; ++index)
        if (const double own = distanceToSegment(stroke[index], stroke[first], stroke[last]); own > distance)
            std::tie(furthest, distance) = std::pair(index, own);
    if (furthest == first) return;
    addCornersBetween(stroke, first, furthest, tolerance, corners);
    corners.append(stroke[furthest]);
    addCornersBetween(stroke, furthest, last, tolerance, corners);
}

/// Few enough to be dragged one by one.
QPolygonF cornersOfStroke(const QPolygonF& stroke) {
    for (double tolerance = 0.9;; tolerance *= 2) {
        QPolygonF corners({stroke.front()});
        addCornersBetween(stroke, 0, stroke.size() - 1, tolerance, corners);
        if (stroke.back() != stroke.front()) corners.append(stroke.back());
        if (std::cmp_less_equal(corners.size(), maxFreehandPoints)) return corners;
    }
}

class RegionTool : public AimingTool {
public:
    RegionTool(MeasureKind kind, QString hint) : kind_(kind), hint_(std::move(hint)) {}

    QString hint() const override { return hint_; }
    bool leavesHandles() const override { return false; }

    // It is part of the project as soon as it has an area, so that its statistics follow the drag.
    Drag press(PanePointer& pointer, const Press& press) override {
        if (!isSlice(pointer.pane()) || press.hasControl) return Tool::press(pointer, press);
        stroke_ = {press.position};
        const std::size_t count = pointer.document().project().annotations.measures.size();
        const Transaction drawing(pointer.document(), tr("Add %1").arg(infoOf(kind_).title));
        const auto extend = [=, this, &pointer, frame = pointer.frame()](QPointF, QPointF to) {
            if (kind_ != MeasureKind::Freehand) stroke_.resize(1);
            stroke_.append(to);
            const Measure region = regionIn(frame);
            if (region.size() < 3 || FlatRegion(region).isDegenerate()) return;
            drawing.edit([&](Project& project) {
                std::vector<Measure>& measures = project.annotations.measures;
                measures.resize(std::min(measures.size(), count));
                addMeasure(project.annotations, region);
            });
        };
        return {extend, [&pointer, count](QPointF, bool) {
                    if (pointer.document().project().annotations.measures.size() > count) pointer.toolbox().putDown();
                }};
    }

private:
    Measure regionIn(const PaneFrame& frame) const {
        Measure through{kind_};
        for (const QPointF& corner : kind_ == MeasureKind::Freehand ? cornersOfStroke(stroke_) : stroke_)
            through.points.push_back(pointInTargetPlane(frame.camera, frame.placeAt(corner)));
        if (kind_ == MeasureKind::Freehand) return through;
        const glm::dmat3 axes = frame.camera.worldFromView();
        const glm::dvec3 start = through[0], dragged = through[1] - start;
        return kind_ == MeasureKind::Circle
                   ? regionAbout(kind_, start, glm::dvec2(glm::length(dragged)), axes)
                   : regionAbout(kind_, start + dragged / 2.0, glm::abs(dragged * axes) / 2.0, axes);
    }

    MeasureKind kind_;
    QString hint_;
    QPolygonF stroke_;
};

void showSliceForTool(Project& project, Pane slice) {
    if (std::ranges::none_of(cellsOf(project), isSlice, &PaneCell::pane))
        project.views.layout = static_cast<Layout>(slice);
}

} // namespace

std::vector<ToolKind> regionTools() {
    const auto tool = [](MeasureKind kind, const QString& text, const char* key, int flags, const QString& hint) {
        return ToolKind{infoOf(kind).name,
                        text,
                        key,
                        "tools",
                        "point",
                        flags,
                        [=] { return std::make_shared<RegionTool>(kind, hint); },
                        showSliceForTool,
                        "measureSection"};
    };
    return {tool(MeasureKind::Circle, Tool::tr("Measure a Circl&e"), "E", InToolBar,
                 Tool::tr("On a slice, drag from the circle's centre to its edge")),
            tool(MeasureKind::Rectangle, Tool::tr("Measure a Rectan&gle"), "B", 0,
                 Tool::tr("On a slice, drag from one corner to the other")),
            tool(MeasureKind::Freehand, Tool::tr("Measure a &Freehand Region"), "N", 0,
                 Tool::tr("On a slice, draw around the region"))};
}

} // namespace voxray
