#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/cleaning/cleaning.hpp"

namespace voxray {
namespace {

class LassoTool : public AimingTool {
public:
    explicit LassoTool(bool hidesInside) : hidesInside_(hidesInside) {}

    QString hint() const override {
        return hidesInside_ ? tr("In the 3D view, draw around what is to go")
                            : tr("In the 3D view, draw around what is to stay");
    }
    bool leavesHandles() const override { return false; }

    Drag press(PanePointer& pointer, const Press& press) override {
        if (pointer.pane() != Pane::Volume) return Tool::press(pointer, press);
        drawn_ = {press.position};
        const auto extend = [this, &pointer](QPointF, QPointF to) {
            if (QLineF(drawn_.back(), to).length() >= 2) drawn_.append(to);
            emit pointer.toolbox().drawingChanged();
        };
        return {extend, [this, &pointer](QPointF, bool) { finish(pointer); }};
    }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        if (pointer.pane() == Pane::Volume && !drawn_.isEmpty())
            canvas.outline(drawn_, hidesInside_ ? QColor(0xff7a70) : QColor(0x7fb8e6));
    }

private:
    void finish(PanePointer& pointer) {
        const QPolygonF drawn = std::exchange(drawn_, {});
        emit pointer.toolbox().drawingChanged();
        // A click or a stray line encloses nothing, and would hide all that is outside of it.
        if (drawn.size() < 3 || std::min(drawn.boundingRect().width(), drawn.boundingRect().height()) < 4) return;
        std::vector<glm::dvec2> outline;
        const auto stride = divideRoundingUp<qsizetype>(drawn.size(), maxLassoPoints);
        for (qsizetype index = 0; index < drawn.size(); index += stride)
            outline.push_back(glm::round(pointer.frame().placeAt(drawn[index]) * 1e4) / 1e4); // keeps the scene short
        Document& document = pointer.document();
        document.edit(tr("Lasso"), [&](Project& project) {
            // A narrow tile's camera stands further back than the project's.
            const Camera own = std::exchange(project.views.camera, pointer.frame().camera);
            addLasso(project, outline, hidesInside_, document.layerIndex());
            project.views.camera = own;
        });
        pointer.toolbox().putDown();
    }

    bool hidesInside_;
    QPolygonF drawn_;
};

} // namespace

ToolKind hideInsideTool() {
    return {"hideInside",
            Tool::tr("Hide &Inside a Lasso"),
            "H",
            "compute",
            "keepLargest",
            InToolBar | StartsGroup,
            [] { return std::make_shared<LassoTool>(true); },
            show3dForTool};
}

ToolKind hideOutsideTool() {
    return {"hideOutside",
            Tool::tr("Hide &Outside a Lasso"),
            "Shift+H",
            "compute",
            "keepLargest",
            0,
            [] { return std::make_shared<LassoTool>(false); },
            show3dForTool};
}

} // namespace voxray
