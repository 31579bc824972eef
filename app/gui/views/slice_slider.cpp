#include "app/gui/views/slice_slider.hpp"

#include "app/figure/slice_overlays.hpp"
#include "app/gui/widgets/sliding.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {

SliceSlider::SliceSlider(Document& document, Pane slice, QWidget& parent)
    : QSlider(Qt::Horizontal, &parent), slice_(slice) {
    setObjectName("sliceSlider");
    setAccessibleName(tr("Slice"));
    setFocusPolicy(Qt::NoFocus); // the keys are the pane's
    setCursor(Qt::ArrowCursor);
    setStyleSheet(QString("QSlider { background: transparent; }"
                          "QSlider::groove:horizontal { background: rgba(128, 134, 146, 130); height: 3px; }"
                          "QSlider::sub-page:horizontal { background: %1; }"
                          "QSlider::handle:horizontal { width: 11px; margin: -4px 0; border-radius: 5px; }")
                      .arg(colourOfPlane(slice).name()));
    onSliding(*this, document, tr("Step Slices"), [slice](const Transaction& sliding, int index) {
        sliding.edit([&](Project& project) {
            const SliceStack stack = sliceStackOf(project, slice);
            project.views.slices.crosshair += stack.step * (index - stack.place);
        });
    });
}

void SliceSlider::showProject(const Project& project) {
    const SliceStack stack = sliceStackOf(project, slice_);
    const QSignalBlocker quiet(this);
    setMaximum(stack.count - 1);
    setPageStep(std::max(stack.count / 10, 1));
    setValue(stack.index());
}

} // namespace voxray
