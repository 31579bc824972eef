#include "app/gui/views/pane_view.hpp"

#include "app/figure/overlays.hpp"
#include "app/gui/objects/object_selection.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/slice_slider.hpp"
#include "app/gui/widgets/extent.hpp"
#include "render/cinematic/preview.hpp"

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

void paintSwipeGrip(const Canvas& canvas, const Project& project) {
    const QRectF& rect = canvas.frame.rect;
    const QPointF middle(std::round(project.views.comparison.swipe * rect.width()), 0.3 * rect.height());
    canvas.dot(middle, Qt::white, 9);
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(QColor(0x16181b));
    for (const double side : {-canvas.unit, canvas.unit})
        canvas.painter.drawPolygon(
            QPolygonF({{2 * side, 3.5 * side}, {6.5 * side, 0}, {2 * side, -3.5 * side}}).translated(middle));
}

} // namespace

PaneView::PaneView(Document& document, Toolbox& toolbox, RenderThread& thread, Pane pane, int number)
    : Viewport(thread, 2 * number, true), document_(document), toolbox_(toolbox), number_(number), tile_{pane},
      pointer_(*this, tile_, document, toolbox, thread), placeholder_(pane, thread), overlay_(new PaneOverlay(*this)),
      slider_(isSlice(pane) ? new SliceSlider(document, pane, *this) : nullptr) {
    setFocusPolicy(Qt::StrongFocus);
    for (const auto signal : {&Toolbox::changed, &Toolbox::drawingChanged})
        connect(&toolbox, signal, overlay_, qOverload<>(&QWidget::update));
    connect(&objectSelectionOf(document), &ObjectSelection::markChanged, overlay_, qOverload<>(&QWidget::update));
    connect(&pacer(), &FramePacer::drawn, overlay_, qOverload<>(&QWidget::update));
    connect(&pacer(), &FramePacer::stalled, this, [this] {
        if (document_.layer() != nullptr && !isHidden() && tile_.groups.size() < 2)
            placeholder_.ask(pointer_.project(), pixelSizeOf(*this));
    });
    connect(&pacer(), &FramePacer::drawn, &placeholder_, &Placeholder::withdraw);
    connect(&pacer(), &FramePacer::failed, &placeholder_, &Placeholder::withdraw);
    connect(&placeholder_, &Placeholder::changed, overlay_, qOverload<>(&QWidget::update));
}

void PaneView::showTile(const Tile& tile, const QString& problem) {
    setGeometry(tile.rect);
    show();
    tile_ = tile;
    tile_.visible = tile_.rect = rect();
    problem_ = tile.isFirst ? problem : QString();
    overlay_->resize(size());
    placeSlider();

    const Project& project = document_.project();
    const Project seen = seenIn(project, tile_);
    std::vector<ViewScene> scenes;
    for (const View& view : viewsOf(project, tile_)) {
        ViewScene& scene = scenes.emplace_back(sceneOf(seen, view));
        // The renderer keeps the paths of one scene, for which several would contend without end.
        if (!tile.groups.empty()) scene.uncleaned = previewOf(scene.uncleaned);
    }
    showScene(scenes.front());
    if (scenes.size() == 1) return removeSecond();
    showSecond(scenes.back(), std::bind_front(partsOfSecondGroup, project.views.comparison));
}

void PaneView::showNothing() {
    hide();
    tile_ = {pane(), rect()};
    showScene({});
    removeSecond();
}

void PaneView::showScene(const ViewScene& scene) {
    // Overlays wait for their picture, or they would run ahead of it.
    if (scene == drawn_) return overlay_->update();
    pacer().setScene(drawn_ = scene);
}

void PaneView::placeSlider() {
    if (slider_ == nullptr) return;
    const Project& project = document_.project();
    const bool isWanted = document_.layer() != nullptr && hasSliceDetails(project, tile_);
    if (isWanted) slider_->showProject(project);
    slider_->setVisible(isWanted && slider_->maximum() > 0);
    // It ends before the letter in the middle of the edge.
    const int margin = qRound(marginOf(tile_));
    slider_->setGeometry(margin, height() - margin - 13, std::clamp(width() / 2 - margin - 14, 30, 220), 18);
}

void PaneView::paintOver(QPainter& painter) const {
    if (document_.layer() == nullptr) return;
    const Project project = pointer_.project();
    const Pane pane = tile_.pane;
    const QImage& placeholder = placeholder_.picture();
    if (!placeholder.isNull()) {
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(rect(), placeholder);
    }
    const bool hasSlider = slider_ != nullptr && !slider_->isHidden();
    paintOverlays(painter, document_.project(), tile_,
                  {document_.layer()->id, hasSlider ? 18.0 : 0, measurementsOf(pointer_.document()).display()});

    const Canvas canvas(painter, project, tile_);
    if (tile_.groups.size() == 2 && project.views.comparison.split == Split::Swipe) paintSwipeGrip(canvas, project);
    if (!problem_.isEmpty()) canvas.tag(rect().center(), tr("Too many tiles to split"), Qt::white);
    // The status bar says what this stands for.
    if (!placeholder.isNull()) canvas.dot(canvas.visible.bottomRight() - QPointF(7, 7), QColor(0xc9a45c), 3);
    objectSelectionOf(pointer_.document()).paint(canvas, project, pane);
    if (toolbox_.showsHandles()) paintCuts(canvas, project, pane);
    toolbox_.tool()->paint(canvas, pointer_);
    if (pane == Pane::Unrolled && project.views.curved.sweep.points.size() < 2)
        canvas.text(rect().center(), Qt::AlignCenter, tr("Draw a curve on the slice"), QColor(0x9298a3));
}

} // namespace voxray
