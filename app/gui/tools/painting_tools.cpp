// What the painting tools share, and those that need only a click.
#include "app/gui/tools/painting_tool.hpp"

#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/views.hpp"

namespace voxray {
namespace {

using LabelClick = void (*)(Segmenter&, const SlicePlane& at);

class LabelClickTool : public PaintingTool {
public:
    LabelClickTool(QString hint, LabelClick click) : hint_(std::move(hint)), click_(click) {}

    QString hint() const override { return hint_; }
    bool takesDoubleClicks() const override { return false; }

private:
    Drag pressSlice(PanePointer& /*pointer*/, Segmenter& segmenter, const SlicePlane& at,
                    QPointF /*position*/) override {
        click_(segmenter, at);
        return {};
    }

    QString hint_;
    LabelClick click_;
};

class ThresholdTool : public PaintingTool {
public:
    QString hint() const override { return tr("Set the range in the sidebar, then keep the label with Apply"); }
    Qt::CursorShape cursor() const override { return Qt::ArrowCursor; }
    void takeUp(Segmenter& segmenter) override { segmenter.previewThreshold(); }

private:
    Drag pressSlice(PanePointer& pointer, Segmenter& /*segmenter*/, const SlicePlane& /*at*/,
                    QPointF position) override {
        return Tool::press(pointer, {position}); // NOLINT(bugprone-parent-virtual-call): it only looks around
    }
};

void fillFromClick(Segmenter& segmenter, const SlicePlane& at) {
    segmenter.start(Tool::tr("Flood Fill"), [at](LabelWork& work) { floodFill(work, at); });
}

void growFromClick(Segmenter& segmenter, const SlicePlane& at) {
    segmenter.start(
        Tool::tr("Grow a Region"), [at](LabelWork& work) { growRegion(work, at.point); },
        [](PaintOptions& own, const PaintOptions& now) { own.growing = now.growing; });
}

void mergeFromClick(Segmenter& segmenter, const SlicePlane& at) {
    segmenter.start(Tool::tr("Merge Labels"), [at](LabelWork& work) { mergeLabelAt(work, at.point); });
}

void showSlicesForPainting(Project& project, Pane /*slice*/) {
    if (std::ranges::none_of(cellsOf(project), isSlice, &PaneCell::pane)) project.views.layout = Layout::Four;
}

} // namespace

Drag PaintingTool::press(PanePointer& pointer, const Press& press) {
    if (!isSlice(pointer.pane())) return Tool::press(pointer, press);
    Segmenter& segmenter = segmenterOf(pointer.document());
    const SlicePlane at = sliceAt(pointer, press.position);
    if (!press.hasControl) return pressSlice(pointer, segmenter, at, press.position);
    segmenter.chooseLabelAt(at.point);
    Tool::choose(pointer, at.point, {pointer.document(), tr("Move Crosshair")});
    return {};
}

SlicePlane PaintingTool::sliceAt(const PanePointer& pointer, QPointF position) {
    return {pointer.pointInTargetPlaneAt(position), glm::normalize(pointer.frame().camera.worldFromView()[2])};
}

QColor PaintingTool::colourFor(const PanePointer& pointer) {
    const Label* const chosen = segmenterOf(pointer.document()).chosenLabel();
    return chosen != nullptr ? qColourOf(chosen->colour) : Qt::white;
}

std::vector<ToolKind> paintingTools() {
    const auto tool = [](const char* id, const QString& text, const char* key, int flags,
                         const std::function<std::shared_ptr<Tool>()>& make) {
        return ToolKind{
            id, text, key, "segment", "smallerBrush", flags, make, showSlicesForPainting, "paintingSection"};
    };
    const auto clicking = [](const QString& hint, LabelClick click) {
        return [=] { return std::make_shared<LabelClickTool>(hint, click); };
    };
    return {
        tool("brush", Tool::tr("&Brush"), "Shift+P", InToolBar | StartsGroup, [] { return makeBrush(false); }),
        tool("eraser", Tool::tr("&Eraser"), "Shift+E", 0, [] { return makeBrush(true); }),
        tool("polygon", Tool::tr("&Polygon"), "Shift+N", 0, makePolygonTool),
        tool("floodFill", Tool::tr("&Flood Fill"), "Shift+F", 0,
             clicking(Tool::tr("On a slice, click within an outline, or on a label to paint over"), fillFromClick)),
        tool("growRegion", Tool::tr("Click to &Grow"), "Shift+G", 0,
             clicking(Tool::tr("On a slice, click within the structure; then adjust the tolerance"), growFromClick)),
        tool("paintThreshold", Tool::tr("&Threshold"), "Shift+T", 0, [] { return std::make_shared<ThresholdTool>(); }),
        tool("mergeLabels", Tool::tr("&Merge Labels"), "Shift+M", 0,
             clicking(Tool::tr("On a slice, click each label that is to join the chosen one"), mergeFromClick))};
}

} // namespace voxray
