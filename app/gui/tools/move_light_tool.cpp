#include "app/gui/actions/action_entry.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class MoveLightTool : public AimingTool {
public:
    QString hint() const override { return tr("In the 3D view, drag to where the light is to come from"); }

    Drag press(PanePointer& pointer, const Press& press) override {
        return pointer.pane() == Pane::Volume ? lightDrag(pointer, press.position) : Tool::press(pointer, press);
    }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        if (pointer.pane() == Pane::Volume)
            canvas.dot(canvas.frame.pointAt(placeOfLight(pointer.document().project())), QColor(0xffe08a), 7);
    }
};

} // namespace

ToolKind moveLightTool() {
    return {"moveLight", Tool::tr("&Move the Light by Dragging"),          "Shift+L",    "light", "autoFocus",
            StartsGroup, [] { return std::make_shared<MoveLightTool>(); }, show3dForTool};
}

} // namespace voxray
