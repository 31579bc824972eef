// The tools that put a measure's points down one by one.
#include "app/gui/actions/action_entry.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/measures/shapes.hpp"

namespace voxray {
namespace {

class MeasureTool : public AimingTool {
public:
    MeasureTool(MeasureKind kind, QString hint) : drawn_{kind}, hint_(std::move(hint)) {}

    QString hint() const override { return hint_; }
    bool leavesHandles() const override { return false; }
    bool followsPointer() const override { return !drawn_.points.empty(); }

    Drag press(PanePointer& pointer, const Press& press) override {
        if (pointer.pane() == Pane::Volume || (isSlice(pointer.pane()) && press.hasControl))
            return Tool::press(pointer, press);
        const auto take = [this, &pointer](QPointF at) {
            if (const std::optional<glm::dvec3> point = pointer.pointAt(at)) add(pointer, *point);
        };
        take(press.position);
        // A line can be dragged out as well as clicked.
        return {.release = [this, take](QPointF at, bool hasMoved) {
            if (hasMoved && !drawn_.points.empty()) take(at);
        }};
    }

    void choose(PanePointer& pointer, glm::dvec3 point, const Transaction& /*transaction*/) override {
        add(pointer, point);
    }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        if (drawn_.points.empty()) return;
        Measure growing = drawn_;
        if (isSlice(pointer.pane()) && pointer.position())
            growing.points.push_back(pointer.pointInTargetPlaneAt(*pointer.position()));
        const Project project = pointer.project();
        if (showsMeasure(project, pointer.pane(), growing)) paintMeasure(canvas, project, growing);
    }

private:
    void add(PanePointer& pointer, glm::dvec3 point) {
        drawn_.points.push_back(point);
        if (drawn_.size() < infoOf(drawn_.kind).points) return emit pointer.toolbox().drawingChanged();
        const Measure done = std::exchange(drawn_, {drawn_.kind});
        if (done.kind == MeasureKind::Text)
            emit measurementsOf(pointer.document()).wordsWanted(point);
        else
            pointer.document().edit(tr("Add %1").arg(infoOf(done.kind).title),
                                    [&](Project& project) { addMeasure(project.annotations, done); });
        pointer.toolbox().putDown();
    }

    Measure drawn_;
    QString hint_;
};

} // namespace

std::vector<ToolKind> pointingTools() {
    const auto tool = [](const char* id, MeasureKind kind, const QString& text, const char* key, int flags,
                         const QString& hint) {
        return ToolKind{id,
                        text,
                        key,
                        "tools",
                        "removeMeasure",
                        flags,
                        [=] { return std::make_shared<MeasureTool>(kind, hint); },
                        {},
                        "measureSection"};
    };
    using enum MeasureKind;
    return {tool("distance", Distance, Tool::tr("Measure &Distance"), "D", InToolBar | StartsGroup,
                 Tool::tr("Click the two ends, on a slice or on a surface")),
            tool("angle", Angle, Tool::tr("Measure &Angle"), "G", 0,
                 Tool::tr("Click an end, the corner, and the other end")),
            tool("point", Point, Tool::tr("Mark a P&oint"), "J", 0, Tool::tr("Click on a slice or on a surface")),
            tool("arrow", Arrow, Tool::tr("Draw an Arro&w"), "Shift+Y", 0,
                 Tool::tr("Click the arrow's tail, then its tip")),
            tool("text", Text, Tool::tr("Add Te&xt"), "Y", 0, Tool::tr("Click where the text is to stand"))};
}

} // namespace voxray
