#include "app/gui/objects/histogram_view.hpp"

#include "app/figure/canvas.hpp"
#include "app/figure/ticks.hpp"

#include <QMouseEvent>

namespace voxray {
namespace {

Ticks ticksUnderHistogram(const ColumnHistogram& histogram) {
    const ValueRange& range = histogram.range;
    if (range.width() == 0) return {{range.low, QString::number(range.low)}};
    if (!histogram.isLogarithmic) return ticksIn(range, 5);
    Ticks ticks;
    const auto first = static_cast<int>(std::ceil(std::log10(range.low))),
               last = static_cast<int>(std::floor(std::log10(range.high)));
    for (int power = first; power <= last; power += (last - first) / 5 + 1)
        ticks.push_back({std::pow(10, power), QString::number(std::pow(10, power))});
    return ticks;
}

} // namespace

HistogramView::HistogramView() {
    setMinimumHeight(70);
    setCursor(Qt::IBeamCursor);
    setToolTip(tr("Drag across the bars to list only those objects; click to list all again"));
}

void HistogramView::showHistogram(ColumnHistogram histogram) {
    histogram_ = std::move(histogram);
    update();
}

void HistogramView::showRange(const ValueRange& range) {
    range_ = range;
    update();
}

void HistogramView::showColours(SharedColouring colouring) {
    colouring_ = std::move(colouring);
    update();
}

QRectF HistogramView::plotArea() const {
    return QRectF(rect()).adjusted(14, fontMetrics().height() + 2, -14, -fontMetrics().height() - 5);
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    const std::vector<std::size_t>& counts = histogram_.counts;
    if (counts.empty()) return;
    const QRectF area = plotArea();
    const auto xOf = [&](double fraction) { return std::round(area.left() + fraction * area.width()); };
    const auto bins = static_cast<double>(counts.size()), most = static_cast<double>(std::ranges::max(counts));
    for (double bin = 0; const std::size_t count : counts) {
        // One object among a million must still show.
        const double height = count > 0 ? std::max(area.height() * static_cast<double>(count) / most, 2.0) : 0;
        const double left = xOf(bin / bins), value = histogram_.valueAt((bin + 0.5) / bins);
        bin += 1;
        painter.fillRect(QRectF(left, area.bottom() - height, xOf(bin / bins) - left - 1, height),
                         colouring_ ? qColourOf(colourOfLevel(colouring_->levelOf(value))) : palette().highlight());
    }
    QColor veil = palette().base().color();
    veil.setAlpha(185);
    const double from = xOf(histogram_.fractionOf(range_.low)), to = xOf(histogram_.fractionOf(range_.high));
    painter.fillRect(QRectF(QPointF(0, 0), QPointF(from, area.bottom())), veil);
    painter.fillRect(QRectF(QPointF(to, 0), QPointF(width(), area.bottom())), veil);

    painter.setPen(QColor(0x9298a3));
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    painter.drawText(rect().adjusted(6, 1, -6, 0), Qt::AlignTop | Qt::AlignLeft,
                     tr("Highest bar: %L1").arg(std::ranges::max(counts)));
    for (const Tick& tick : ticksUnderHistogram(histogram_)) {
        const double x = xOf(histogram_.fractionOf(tick.value)), wide = fontMetrics().horizontalAdvance(tick.text);
        painter.drawLine(QPointF(x, area.bottom()), QPointF(x, area.bottom() + 3));
        painter.drawText(
            QPointF(std::max(std::min(x - wide / 2, width() - wide - 1), 1.0), height() - fontMetrics().descent() - 1),
            tick.text);
    }
}

ValueRange HistogramView::rangeDraggedTo(double x) const {
    if (std::abs(x - pressedX_) < 3 || histogram_.counts.empty()) return {-HUGE_VAL, HUGE_VAL};
    const auto fractionAt = [area = plotArea()](double place) { return (place - area.left()) / area.width(); };
    const double from = fractionAt(std::min(x, pressedX_)), to = fractionAt(std::max(x, pressedX_));
    return {from <= 0 ? -HUGE_VAL : histogram_.valueAt(from), to >= 1 ? HUGE_VAL : histogram_.valueAt(to)};
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
    pressedX_ = event->position().x();
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
    showRange(rangeDraggedTo(event->position().x()));
}

void HistogramView::mouseReleaseEvent(QMouseEvent* event) {
    emit rangeDragged(rangeDraggedTo(event->position().x()));
}

} // namespace voxray
