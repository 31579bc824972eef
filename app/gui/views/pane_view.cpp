#include "app/gui/views/pane_view.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/widgets/extent.hpp"
#include "app/project/views.hpp"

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

PaneView::PaneView(Document& document, Toolbox& toolbox, RenderThread& thread, Pane pane)
    : Viewport(thread, static_cast<int>(pane), true), document_(document), toolbox_(toolbox), pane_(pane),
      pointer_(*this, pane, document, toolbox, thread), placeholder_(pane), overlay_(new PaneOverlay(*this)) {
    setMinimumSize(120, 90);
    setFocusPolicy(Qt::StrongFocus);
    for (const auto signal : {&Toolbox::changed, &Toolbox::drawingChanged})
        connect(&toolbox, signal, overlay_, qOverload<>(&QWidget::update));
    connect(&pacer(), &FramePacer::drawn, overlay_, qOverload<>(&QWidget::update));
    connect(&pacer(), &FramePacer::stalled, this, [this] {
        if (document_.layer() != nullptr && !isHidden()) placeholder_.ask(document_.project(), pixelSizeOf(*this));
    });
    connect(&pacer(), &FramePacer::drawn, &placeholder_, &Placeholder::withdraw);
    connect(&pacer(), &FramePacer::failed, &placeholder_, &Placeholder::withdraw);
    connect(&placeholder_, &Placeholder::changed, overlay_, qOverload<>(&QWidget::update));
}

void PaneView::showDocument() {
    // A hidden pane must not keep volumes alive.
    const Project& project = document_.project();
    const ViewScene wanted =
        isHidden() ? ViewScene{} : sceneOf(project, viewOf(project, pane_, widthOverHeightOf(*this)));
    // Overlays wait for their picture, or they would run ahead of it.
    if (wanted == drawn_) return overlay_->update();
    pacer().setScene(drawn_ = wanted);
}

void PaneView::paintOver(QPainter& painter) const {
    if (document_.layer() == nullptr) return;
    const Project& project = document_.project();
    const QImage& placeholder = placeholder_.picture();
    if (!placeholder.isNull()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(rect(), placeholder);
    }
    paintOverlays(painter, project, pane_, rect());

    const Canvas canvas(painter, project, pane_, rect());
    if (!placeholder.isNull()) {
        const bool isThin = isSlice(pane_) && project.views.slices.thickness == 0;
        canvas.tag({canvas.inner.center().x(), canvas.inner.bottom() - 20 * canvas.unit},
                   isThin ? tr("Preview") : tr("Preview: maximum intensity"), Qt::white);
    }
    if (pane_ == Pane::Volume && toolbox_.showsHandles()) paintCuts(canvas, project);
    toolbox_.tool()->paint(canvas, pointer_);
    if (pane_ == Pane::Unrolled && project.views.curved.sweep.points.size() < 2)
        canvas.text(rect().center(), Qt::AlignCenter, tr("Draw a curve on the slice"), QColor(0x9298a3));
}

void PaneView::resizeEvent(QResizeEvent* event) {
    overlay_->resize(size());
    if (pane_ == Pane::Unrolled && document_.layer() != nullptr) showDocument();
    Viewport::resizeEvent(event);
}

} // namespace voxray
