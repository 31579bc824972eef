#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class CurveTool : public AimingTool {
public:
    QString hint() const override {
        return tr("Click along the curve on the slice; drag a point to move it, right-click to remove it");
    }

    Drag press(PanePointer& pointer, const Press& press) override {
        Document& document = pointer.document();
        if (!isSlice(pointer.pane()) || document.project().views.layout != Layout::Curved)
            return Tool::press(pointer, press);
        const Transaction editing(document, tr("Edit Curve"));
        std::optional<std::size_t> added;
        editing.edit(
            [&](Project& project) { added = addCurvePoint(project, pointer.pointInTargetPlaneAt(press.position)); });
        if (!added) return {};
        return pointer.dragOf(curveHandlesOf(document.project(), pointer.pane(), pointer.frame())[*added], editing);
    }
};

void showCurve(Project& project, Pane slice) {
    if (project.views.curved.sweep.points.empty() && project.views.layout != Layout::Curved) startCurve(project, slice);
    project.views.layout = Layout::Curved;
}

} // namespace

ToolKind curveTool() {
    return {"curve",
            Tool::tr("&Draw a Curve to Unroll"),
            "U",
            "compute",
            "removeCurve",
            InToolBar | StartsGroup,
            [] { return std::make_shared<CurveTool>(); },
            showCurve,
            "curveSection"};
}

} // namespace voxray
