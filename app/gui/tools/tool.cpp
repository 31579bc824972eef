#include "app/gui/tools/tool.hpp"

#include "app/gui/objects/object_selection.hpp"
#include "app/gui/tools/measure_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {

Drag Tool::lightDrag(PanePointer& pointer, QPointF start) {
    const auto follow = [&pointer, moving = Transaction(pointer.document(), tr("Move Light"))](QPointF, QPointF to) {
        moving.edit([&](Project& project) { putLightAt(project, pointer.frame().placeAt(to)); });
    };
    follow({}, start);
    return {follow};
}

Drag Tool::press(PanePointer& pointer, const Press& press) {
    Document& document = pointer.document();
    const Pane pane = pointer.pane();
    const Transaction choosing(document, tr("Move Crosshair"));
    if (pane == Pane::Volume && press.hasControl) return lightDrag(pointer, press.position);
    if (pane == Pane::Volume) {
        const auto turn = [&pointer, turning = Transaction(document, tr("Turn"))](QPointF from, QPointF to) {
            const double degreesPerHalfHeight = 110;
            turning.edit([&](Project& project) {
                project.views.camera =
                    turned(project.views.camera, pointer.shiftBetween(from, to) * degreesPerHalfHeight);
            });
        };
        return {turn, [&pointer, choosing](QPointF at, bool hasMoved) {
                    if (!hasMoved) pointer.pick(at, choosing);
                }};
    }
    if (isSlice(pane) && press.hasControl)
        return {[&pointer, pane, tilting = Transaction(document, tr("Tilt Slices"))](QPointF from, QPointF to) {
            tilting.edit([&](Project& project) {
                tiltSlices(project, pane, pointer.degreesAbout(project.views.slices.crosshair, from, to));
            });
        }};
    if (std::optional<Drag> moving =
            isSlice(pane) && leavesHandles() ? dragOfMeasureAt(pointer, press.position) : std::nullopt)
        return *moving;
    const auto follow = [this, &pointer, choosing](QPointF, QPointF to) {
        if (const std::optional<glm::dvec3> point = pointer.pointAt(to)) choose(pointer, *point, choosing);
    };
    follow({}, press.position);
    return {follow};
}

void Tool::choose(PanePointer& pointer, glm::dvec3 point, const Transaction& transaction) {
    transaction.edit([&](Project& project) { project.views.slices.crosshair = onAcquiredSlice(project, point); });
    emit objectSelectionOf(pointer.document()).pointedAt(point, pointer.pane() == Pane::Volume);
}

void show3dForTool(Project& project, Pane /*slice*/) {
    show3d(project);
}

} // namespace voxray
