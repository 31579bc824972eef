#include "app/gui/tools/painting_tool.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class BrushTool : public PaintingTool {
public:
    explicit BrushTool(bool erases) : erases_(erases) {}

    QString hint() const override {
        return tr("Drag on a slice. [ and ] set the size; Ctrl and a click choose a label");
    }
    bool followsPointer() const override { return true; }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        if (!isSlice(pointer.pane()) || !pointer.position()) return;
        const Segmenter& segmenter = segmenterOf(pointer.document());
        if (segmenter.target() == nullptr) return;
        const double radius = segmenter.options().brushDiameter * segmenter.target()->placed().shortestEdge() / 2;
        const QPointF centre = *pointer.position();
        const double pixels =
            radius / glm::distance(sliceAt(pointer, centre).point, sliceAt(pointer, centre + QPointF(1, 0)).point);
        canvas.painter.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(QColor(0, 0, 0, 150), 3), QPen(erases_ ? Qt::white : colourFor(pointer), 1.3)}) {
            canvas.painter.setPen(pen);
            canvas.painter.drawEllipse(centre, pixels, pixels);
        }
    }

private:
    Drag pressSlice(PanePointer& pointer, Segmenter& segmenter, const SlicePlane& /*at*/, QPointF position) override {
        const Transaction stroke(pointer.document(), erases_ ? tr("Erase") : tr("Paint"));
        const auto extend = [stroke, erases = erases_, &pointer, &segmenter](QPointF from, QPointF to) {
            const SlicePlane end = sliceAt(pointer, to);
            segmenter.apply(stroke, [&](LabelWork& work) {
                paintStroke(work, sliceAt(pointer, from).point, end.point, end, erases);
            });
        };
        extend(position, position);
        // A drag begins only after a few pixels, which may be voxels.
        return {extend, [=](QPointF at, bool hasMoved) {
                    if (!hasMoved) extend(position, at);
                }};
    }

    bool erases_;
};

} // namespace

std::shared_ptr<Tool> makeBrush(bool erases) {
    return std::make_shared<BrushTool>(erases);
}

} // namespace voxray
