#include "app/gui/views/pane_view.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/widgets/extent.hpp"
#include "render/panes.hpp"

namespace voxray {
namespace {

/// A widget of its own, so that the same raster painter draws here as in an export.
class PaneOverlay : public QWidget {
public:
    explicit PaneOverlay(PaneView& view) : QWidget(&view), view_(view) {
        setAttribute(Qt::WA_TransparentForMouseEvents);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        view_.paintOver(painter);
    }

private:
    const PaneView& view_;
};

} // namespace

PaneView::PaneView(Document& document, Tools& tools, RenderThread& thread, Pane pane)
    : Viewport(thread, static_cast<int>(pane), true), document_(document), tools_(tools), pane_(pane),
      pointer_(*this, pane, document, tools, thread), overlay_(new PaneOverlay(*this)) {
    setMinimumSize(120, 90);
    setFocusPolicy(Qt::StrongFocus);
    connect(&pointer_, &PanePointer::changed, overlay_, qOverload<>(&QWidget::update));
    connect(&pacer(), &FramePacer::drawn, overlay_, qOverload<>(&QWidget::update));
}

void PaneView::showDocument() {
    // A hidden pane must not keep volumes alive.
    const Scene wanted = isHidden() ? Scene{} : sceneOfPane(document_.scene(), pane_, widthOverHeightOf(*this));
    // Overlays wait for their picture, or they would run ahead of it.
    if (wanted == drawn_) return overlay_->update();
    pacer().setScene(drawn_ = wanted);
}

void PaneView::paintOver(QPainter& painter) const {
    if (document_.layer() == nullptr) return;
    Scene scene = document_.scene();
    const Measure growing = pointer_.growingMeasure();
    if (growing.size() > 1) scene.measures.push_back(growing);
    paintOverlays(painter, scene, pane_, rect());

    const Canvas canvas(painter, scene, pane_, rect());
    if (pane_ == Pane::Volume && tools_.showsHandles()) paintCuts(canvas, scene);
    if (pane_ == Pane::Volume && tools_.tool() == Tool::MoveLight) {
        const glm::dvec2 place = placeOfLight(scene) * (height() / 2.0);
        canvas.dot(QRectF(rect()).center() + QPointF(place.x, -place.y), QColor(0xffe08a), 7);
    }
    if (!pointer_.lasso().isEmpty())
        canvas.outline(pointer_.lasso(), tools_.tool() == Tool::HideInside ? QColor(0xff7a70) : QColor(0x7fb8e6));
    if (pane_ == Pane::Unrolled && scene.curved.sweep.points.size() < 2)
        canvas.text(rect().center(), Qt::AlignCenter, tr("Draw a curve on the slice"), QColor(0x9298a3));
    if (growing.size() == 1 && showsMeasure(scene, pane_, growing))
        if (const std::optional<QPointF> shown = canvas.frame.pointOf(growing.front()))
            canvas.dot(*shown, measureColour, 3);
}

void PaneView::resizeEvent(QResizeEvent* event) {
    overlay_->resize(size());
    if (pane_ == Pane::Unrolled && document_.layer() != nullptr) showDocument();
    Viewport::resizeEvent(event);
}

} // namespace voxray
