#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class FocusTool : public AimingTool {
public:
    QString hint() const override { return tr("In the 3D view, click what is to be sharp"); }

    void choose(PanePointer& pointer, glm::dvec3 point, const Transaction& transaction) override {
        if (pointer.pane() != Pane::Volume) return Tool::choose(pointer, point, transaction);
        pointer.document().edit(tr("Focus"), [&](Project& project) {
            CinematicSettings& cinematic = project.rendering.cinematic;
            cinematic.focus = point;
            if (cinematic.apertureDegrees == 0) cinematic.apertureDegrees = 3; // a shut lens would change nothing
        });
        pointer.toolbox().putDown();
    }
};

} // namespace

ToolKind focusTool() {
    return {.id = "focus",
            .text = Tool::tr("Focus on a &Point"),
            .shortcut = "F",
            .menu = "light",
            .before = "autoFocus",
            .make = [] { return std::make_shared<FocusTool>(); },
            .prepare = show3dForTool,
            .isEnabled = [](const Project& project) { return project.rendering.mode == Mode::Cinematic; }};
}

} // namespace voxray
