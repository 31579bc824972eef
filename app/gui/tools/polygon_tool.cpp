#include "app/gui/tools/painting_tool.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {
namespace {

class PolygonTool : public PaintingTool {
public:
    QString hint() const override { return tr("On a slice, click each corner and then the first, or draw around it"); }
    bool followsPointer() const override { return !corners_.empty(); }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        if (!isDrawnIn(pointer)) return;
        QPolygonF outline = outlineIn(pointer);
        const QColor colour = colourFor(pointer);
        canvas.dot(outline.front(), colour, 3.5);
        if (pointer.position()) outline.append(*pointer.position());
        canvas.outline(outline, colour);
    }

private:
    /// Stepping to another slice gives up the corners.
    bool isDrawnIn(const PanePointer& pointer) const {
        if (corners_.empty() || !isSlice(pointer.pane())) return false;
        const SlicePlane shown = sliceAt(pointer, {});
        return glm::dot(shown.normal, slice_.normal) > 1 - 1e-9 &&
               std::abs(glm::dot(shown.point - slice_.point, slice_.normal)) <
                   1e-3 * pointer.document().layer()->placed().shortestEdge();
    }

    QPolygonF outlineIn(const PanePointer& pointer) const {
        const PaneFrame frame = pointer.frame();
        QPolygonF outline;
        for (const glm::dvec3 corner : corners_) outline.append(frame.pointOf(corner).value_or(QPointF()));
        return outline;
    }

    void fill(PanePointer& pointer, Segmenter& segmenter) {
        const std::vector<glm::dvec3> corners = std::exchange(corners_, {});
        segmenter.apply({pointer.document(), tr("Fill Polygon")},
                        [&](LabelWork& work) { work.setVoxels(withPolygon(work.canvas, corners, slice_)); });
        emit pointer.toolbox().drawingChanged();
    }

    Drag pressSlice(PanePointer& pointer, Segmenter& segmenter, const SlicePlane& at, QPointF position) override {
        if (!isDrawnIn(pointer)) corners_.clear();
        const QPolygonF outline = outlineIn(pointer);
        // A double click is a second press on the last corner.
        if (outline.size() >= 3 &&
            (QLineF(outline.front(), position).length() < 8 || QLineF(outline.back(), position).length() < 3)) {
            fill(pointer, segmenter);
            return {};
        }
        const bool isFirst = corners_.empty();
        slice_ = at;
        const auto extend = [this, &pointer](QPointF, QPointF to) {
            corners_.push_back(sliceAt(pointer, to).point);
            emit pointer.toolbox().drawingChanged();
        };
        extend({}, position);
        // A click that slips is no outline.
        return {extend, [=, this, &pointer, &segmenter](QPointF, bool) {
                    const QRectF bounds = outlineIn(pointer).boundingRect();
                    if (isFirst && std::min(bounds.width(), bounds.height()) > 8) fill(pointer, segmenter);
                }};
    }

    SlicePlane slice_;
    std::vector<glm::dvec3> corners_;
};

} // namespace

std::shared_ptr<Tool> makePolygonTool() {
    return std::make_shared<PolygonTool>();
}

} // namespace voxray
