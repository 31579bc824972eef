#include "app/figure/overlays.hpp"
#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class MeasureTool : public AimingTool {
public:
    MeasureTool(std::size_t pointCount, QString hint) : pointCount_(pointCount), hint_(std::move(hint)) {}

    QString hint() const override { return hint_; }
    bool leavesHandles() const override { return false; }
    bool followsPointer() const override { return !points_.empty(); }

    Drag press(PanePointer& pointer, const Press& press) override {
        if (pointer.pane() == Pane::Volume || (isSlice(pointer.pane()) && press.hasControl))
            return Tool::press(pointer, press);
        const auto take = [this, &pointer](QPointF at) {
            if (const std::optional<glm::dvec3> point = pointer.pointAt(at)) add(pointer, *point);
        };
        take(press.position);
        // A line can be dragged out as well as clicked.
        return {.release = [this, take](QPointF at, bool hasMoved) {
            if (hasMoved && !points_.empty()) take(at);
        }};
    }

    void choose(PanePointer& pointer, glm::dvec3 point, const Transaction& /*transaction*/) override {
        add(pointer, point);
    }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        Measure growing{.points = points_};
        if (!points_.empty() && isSlice(pointer.pane()) && pointer.position())
            growing.points.push_back(pointer.pointInTargetPlaneAt(*pointer.position()));
        const Project& project = pointer.document().project();
        if (!points_.empty() && showsMeasure(project, pointer.pane(), growing)) paintMeasure(canvas, project, growing);
    }

private:
    void add(PanePointer& pointer, glm::dvec3 point) {
        points_.push_back(point);
        if (points_.size() < pointCount_) return emit pointer.toolbox().drawingChanged();
        pointer.document().edit(tr("Measure"), [&](Project& project) {
            project.annotations.measures.push_back(
                {pointCount_ == 2 ? MeasureKind::Distance : MeasureKind::Angle, points_});
        });
        pointer.toolbox().putDown();
    }

    std::size_t pointCount_;
    QString hint_;
    std::vector<glm::dvec3> points_;
};

} // namespace

ToolKind distanceTool() {
    return {"distance", Tool::tr("Measure &Distance"), "D", "tools", "removeMeasures", InToolBar | StartsGroup, [] {
                return std::make_shared<MeasureTool>(2, Tool::tr("Click the two ends, on a slice or on a surface"));
            }};
}

ToolKind angleTool() {
    return {"angle", Tool::tr("Measure &Angle"), "G", "tools", "removeMeasures", InToolBar, [] {
                return std::make_shared<MeasureTool>(3, Tool::tr("Click an end, the corner, and the other end"));
            }};
}

} // namespace voxray
