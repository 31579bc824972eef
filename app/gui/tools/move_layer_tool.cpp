#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class MoveLayerTool : public Tool {
public:
    QString hint() const override { return tr("Drag to move the selected layer; with Ctrl, to turn it"); }
    Qt::CursorShape cursor() const override { return Qt::SizeAllCursor; }
    bool leavesHandles() const override { return false; }

    Drag press(PanePointer& pointer, const Press& press) override {
        if (pointer.pane() == Pane::Unrolled) return Tool::press(pointer, press);
        if (press.hasControl)
            return {[&pointer, turning = Transaction(pointer.document(), tr("Turn Layer"))](QPointF from, QPointF to) {
                turning.editLayer([&](Layer& layer) {
                    turnLayer(layer, pointer.frame().camera, pointer.degreesAbout(layer.placed().centre(), from, to));
                });
            }};
        return {[&pointer, moving = Transaction(pointer.document(), tr("Move Layer"))](QPointF from, QPointF to) {
            moving.editLayer([&](Layer& layer) {
                layer.placement.shift += pointer.pointInTargetPlaneAt(to) - pointer.pointInTargetPlaneAt(from);
            });
        }};
    }
};

} // namespace

ToolKind moveLayerTool() {
    return {"moveLayer", Tool::tr("&Move Layer by Dragging"), "M", "layer", "putBack", StartsGroup, [] {
                return std::make_shared<MoveLayerTool>();
            }};
}

} // namespace voxray
