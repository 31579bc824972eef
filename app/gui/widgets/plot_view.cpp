#include "app/gui/widgets/plot_view.hpp"

#include "app/figure/plot_painter.hpp"

#include <QMouseEvent>

namespace voxray {

PlotView::PlotView() {
    setMouseTracking(true);
    setMinimumSize(240, 150);
}

void PlotView::showPlot(Plot plot) {
    plot_ = std::move(plot);
    setMinimumHeight(110 + 55 * static_cast<int>(std::min<qsizetype>(plot_->yTitles.size(), 4)));
    update();
}

void PlotView::showWords(const QString& words) {
    plot_.reset();
    words_ = words;
    update();
}

void PlotView::mark(std::optional<std::size_t> sample) {
    marked_ = sample;
    update();
}

void PlotView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!plot_) {
        painter.fillRect(rect(), QColor(0x141518));
        painter.setPen(QColor(0x9298a3));
        return painter.drawText(rect().adjusted(20, 0, -20, 0), Qt::AlignCenter | Qt::TextWordWrap, words_);
    }
    const std::optional<std::size_t> sample = pointedAt_ ? pointedAt_ : marked_;
    samples_ = paintPlot(painter, *plot_, rect(),
                         {.isDark = true, .marked = sample < plot_->x.size() ? sample : std::nullopt});
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
    if (!plot_ || samples_.isEmpty()) return;
    const double share = std::clamp((event->position().x() - samples_.left()) / samples_.width(), 0.0, 1.0);
    pointedAt_ = std::lround(share * static_cast<double>(plot_->x.size() - 1));
    update();
    if (event->buttons().testFlag(Qt::LeftButton)) emit picked(*pointedAt_);
}

void PlotView::leaveEvent(QEvent* /*event*/) {
    pointedAt_.reset();
    update();
}

} // namespace voxray
