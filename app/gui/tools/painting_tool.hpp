#pragma once

#include "app/gui/activities/segmenter.hpp"
#include "app/gui/tools/tool.hpp"

namespace voxray {

/// Edits labels on the slices. Ctrl and a click choose the label there, and the 3D view turns as ever.
class PaintingTool : public AimingTool {
public:
    bool leavesHandles() const final { return false; }
    bool takesDoubleClicks() const override { return true; }
    Drag press(PanePointer& pointer, const Press& press) final;

    virtual void takeUp(Segmenter& segmenter) { segmenter.selectLabels(); }

protected:
    /// `at` is the pane's slice, through the point that was pressed.
    virtual Drag pressSlice(PanePointer& pointer, Segmenter& segmenter, const SlicePlane& at, QPointF position) = 0;

    static SlicePlane sliceAt(const PanePointer& pointer, QPointF position);
    /// Of the label that is worked on.
    static QColor colourFor(const PanePointer& pointer);
};

// Each is defined in its tool's file.
std::shared_ptr<Tool> makeBrush(bool erases);
std::shared_ptr<Tool> makePolygonTool();

} // namespace voxray
