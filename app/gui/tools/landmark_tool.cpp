#include "app/gui/activities/aligner.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/project/measures/wording.hpp"
#include "compute/registration/point_pairs.hpp"

namespace voxray {
namespace {

/// Each pair of clicks moves the selected layer to where all pairs so far agree best.
class LandmarkTool : public AimingTool {
public:
    bool leavesHandles() const override { return false; }

    QString hint() const override {
        if (fixedPoint_) return tr("Click the same feature in the selected layer");
        return fit_ + tr("Click a feature in the layer that stays");
    }

    Drag press(PanePointer& pointer, const Press& press) override {
        if (pointer.pane() == Pane::Volume) return Tool::press(pointer, press);
        if (const std::optional<glm::dvec3> point = pointer.pointAt(press.position)) take(pointer, *point);
        return {};
    }

    void choose(PanePointer& pointer, glm::dvec3 point, const Transaction& /*transaction*/) override {
        take(pointer, point);
    }

    void paint(const Canvas& canvas, const PanePointer& pointer) const override {
        const Layer* const layer = pointer.document().layer();
        const auto mark = [&](glm::dvec3 point, std::size_t number, const QColor& colour) {
            const Camera& camera = canvas.frame.camera;
            const double depth = glm::dot(point - camera.target, glm::dvec3(camera.worldFromView()[2]));
            const std::optional<QPointF> place = canvas.frame.pointOf(point);
            if (!place || (pointer.pane() != Pane::Volume && std::abs(depth) > 3 * layer->placed().shortestEdge()))
                return;
            canvas.dot(*place, colour, 3.5);
            canvas.text(*place + QPointF(6, 0), Qt::AlignLeft | Qt::AlignVCenter, QString::number(number), colour);
        };
        if (layer->id != layer_) return;
        const QColor ofFixed(90, 200, 255), ofMoving(255, 170, 60);
        for (std::size_t index = 0; index < pairs_.size(); ++index) {
            mark(pairs_[index].fixed, index + 1, ofFixed);
            mark(movementOf(*layer) * glm::dvec4(pairs_[index].moving, 1), index + 1, ofMoving);
        }
        if (fixedPoint_) mark(*fixedPoint_, pairs_.size() + 1, ofFixed);
    }

private:
    void take(PanePointer& pointer, glm::dvec3 point) {
        Document& document = pointer.document();
        const Layer& layer = *document.layer();
        if (std::exchange(layer_, layer.id) != layer.id) pairs_.clear(), reached_.clear(), fixedPoint_.reset();
        // Undo takes back pairs too.
        if (const auto kept = std::ranges::find(reached_, layer.placement);
            kept != reached_.end() && layer.placement != reached_.back()) {
            pairs_.resize(kept - reached_.begin());
            reached_.erase(kept + 1, reached_.end());
        }
        if (reached_.empty()) reached_.push_back(layer.placement);
        if (fixedPoint_) {
            const glm::dmat4 movement = movementOf(layer);
            pairs_.push_back(
                {*std::exchange(fixedPoint_, std::nullopt), glm::inverse(movement) * glm::dvec4(point, 1)});
            std::vector<PointPair> asShown = pairs_;
            for (PointPair& pair : asShown) pair.moving = movement * glm::dvec4(pair.moving, 1);
            Aligner& aligner = alignerOf(document);
            // Fewer would be fitted exactly, each slip of the hand included.
            const std::size_t leastForAffine = 5;
            const PairFit fit =
                fittedTo(asShown, pairs_.size() >= leastForAffine ? aligner.options().motion : Motion::Rigid);
            aligner.moveSelected(tr("Align by Landmarks"), fit.fixedFromMoving);
            reached_.push_back(document.layer()->placement);
            fit_ =
                pairs_.size() < 2
                    ? QString()
                    : tr("%1 pairs agree to %2. ").arg(pairs_.size()).arg(textOfLength(document.project(), fit.error));
        } else {
            fixedPoint_ = point;
        }
        emit pointer.toolbox().drawingChanged();
        emit pointer.toolbox().hintChanged();
    }

    std::optional<LayerId> layer_;
    std::vector<PointPair> pairs_;   ///< whose moving points are where the layer's file has them
    std::vector<Placement> reached_; ///< before the first pair, and after each
    std::optional<glm::dvec3> fixedPoint_;
    QString fit_;
};

} // namespace

ToolKind landmarkTool() {
    return {.id = "landmarks",
            .text = Tool::tr("Align by Land&marks"),
            .menu = "layer",
            .before = "saveTransform",
            .make = [] { return std::make_shared<LandmarkTool>(); },
            .section = "placementSection",
            .isEnabled = [](const Project& project) { return project.layers.size() > 1; }};
}

} // namespace voxray
