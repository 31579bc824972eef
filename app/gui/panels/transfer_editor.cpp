#include "app/gui/panels/transfer_editor.hpp"

#include "app/gui/dialogs/colour_dialog.hpp"
#include "app/gui/panels/binding.hpp"
#include "app/gui/widgets/histogram.hpp"
#include "app/project/appearance.hpp"

#include <QMouseEvent>

#include <cmath>

namespace voxray {
namespace {

constexpr double gripReach = 8;

/// Useful opacities run from 0.001 to 1, so the curve's height is their cube root.
double heightOfOpacity(double opacity) {
    return std::cbrt(opacity);
}

void setPoints(Layer& layer, std::vector<TransferPoint> points) {
    setCurve(layer, TransferFunction(std::move(points)));
    layer.appearance.preset.clear();
}

} // namespace

TransferEditor::TransferEditor(Document& document) : document_(document) {
    setFixedHeight(fontMetrics().height() + 128);
    setFocusPolicy(Qt::ClickFocus);
    setMouseTracking(true);
    setAccessibleName(tr("Transfer function"));
    setToolTip(tr("Drag a point, a colour's marker or the whole curve. The bar's ends stretch it.\n"
                  "Double-click to add a point, or to colour one. Right-click removes it."));
    const auto shown = [&document] {
        return std::pair(document.layer()->field().get(), document.layer()->appearance.transfer);
    };
    document.watch(this, shown, [this] { fitAxis(); });
}

void TransferEditor::fitAxis() {
    update();
    if (drag_) return; // the axis would slide away under the pointer
    const ValueRange levels = levelsOf(document_.project(), *document_.layer()).slid, curve = transfer().span();
    // A curve that was made for other data must not squeeze the histogram to nothing.
    axis_ = levels;
    axis_.include({std::max(curve.low, levels.at(-1)), std::min(curve.high, levels.at(2))});
    if (!(axis_.width() > 0)) axis_.high += std::max(std::abs(axis_.low), 1.0);
}

std::size_t TransferEditor::selected() const {
    return std::min(selected_, transfer().points().size() - 1);
}

void TransferEditor::select(std::size_t index) {
    selected_ = index;
    update();
    emit selectionChanged();
}

void TransferEditor::replaceSelected(Layer& layer, const TransferPoint& point) {
    std::vector<TransferPoint> points = layer.appearance.transfer.points();
    points[selected()] = point;
    setPoints(layer, std::move(points));
    selected_ =
        std::ranges::find(layer.appearance.transfer.points(), point) - layer.appearance.transfer.points().begin();
}

void TransferEditor::removeSelected() {
    std::vector<TransferPoint> points = transfer().points();
    if (points.size() <= 2) return;
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(selected()));
    document_.editLayer(tr("Remove Point"), [&](Layer& layer) { setPoints(layer, points); });
}

QRectF TransferEditor::plot() const {
    return {6, 6, width() - 12.0, 90};
}

QRectF TransferEditor::colourStrip() const {
    return {plot().left(), plot().bottom() + 7, plot().width(), 10};
}

QRectF TransferEditor::spanBar() const {
    return {QPointF(xOf(transfer().span().low), colourStrip().bottom() + 5),
            QPointF(xOf(transfer().span().high), colourStrip().bottom() + 10)};
}

double TransferEditor::xOf(double value) const {
    return plot().left() + plot().width() * std::clamp((value - axis_.low) / axis_.width(), 0.0, 1.0);
}

double TransferEditor::valueAtX(double x) const {
    return axis_.at((x - plot().left()) / plot().width());
}

double TransferEditor::opacityAtY(double y) const {
    return std::pow(std::clamp((plot().bottom() - y) / plot().height(), 0.0, 1.0), 3);
}

QPointF TransferEditor::positionOf(const TransferPoint& point) const {
    return {xOf(point.value), plot().bottom() - plot().height() * heightOfOpacity(point.opacity)};
}

std::optional<std::size_t> TransferEditor::pointAt(QPointF position) const {
    if (position.y() > colourStrip().bottom() + 1) return std::nullopt;
    std::optional<std::size_t> nearest;
    double reach = gripReach;
    for (std::size_t index = 0; index < transfer().points().size(); ++index) {
        const QPointF offset = positionOf(transfer().points()[index]) - position;
        const double distance = std::hypot(offset.x(), position.y() >= colourStrip().top() ? 0 : offset.y());
        if (distance > reach) continue;
        reach = distance;
        nearest = index;
    }
    return nearest;
}

void TransferEditor::dragPoint(QPointF press) {
    const bool isMarker = press.y() >= colourStrip().top();
    drag_ = [=, this, start = transfer().points(), index = selected(),
             moving = Transaction(document_, tr("Move Point"))](QPointF to) {
        std::vector<TransferPoint> points = start;
        const QPointF moved = positionOf(start[index]) + to - press;
        const double least = index > 0 ? start[index - 1].value : -1e300,
                     most = index + 1 < start.size() ? start[index + 1].value : 1e300;
        if (to.x() != press.x())
            points[index].value = std::clamp(std::clamp(valueAtX(moved.x()), axis_.low, axis_.high), least, most);
        if (!isMarker) points[index].opacity = opacityAtY(moved.y());
        moving.editLayer([&](Layer& layer) { setPoints(layer, points); });
    };
}

void TransferEditor::dragSpan(QPointF press) {
    const bool isOnBar = press.y() > colourStrip().bottom();
    const double toLow = std::abs(press.x() - spanBar().left()), toHigh = std::abs(press.x() - spanBar().right());
    const bool stretches = isOnBar && std::min(toLow, toHigh) < gripReach;
    const Transaction moving(document_, stretches ? tr("Stretch Curve") : tr("Shift Curve"));
    drag_ = [=, this, start = transfer()](QPointF to) {
        const double shift = valueAtX(to.x()) - valueAtX(press.x()), thinnest = axis_.width() / 500;
        const auto [low, high] = start.span();
        const ValueRange span = !stretches       ? ValueRange{low + shift, high + shift}
                                : toLow < toHigh ? ValueRange{std::min(low + shift, high - thinnest), high}
                                                 : ValueRange{low, std::max(high + shift, low + thinnest)};
        moving.editLayer([&](Layer& layer) { setCurve(layer, start.spanning(span)); });
    };
}

void TransferEditor::mousePressEvent(QMouseEvent* event) {
    const std::optional<std::size_t> index = pointAt(event->position());
    if (index) select(*index);
    if (event->button() == Qt::RightButton && index) removeSelected();
    if (event->button() == Qt::LeftButton) index ? dragPoint(event->position()) : dragSpan(event->position());
}

void TransferEditor::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) return drag_(event->position());
    setCursor(pointAt(event->position()) ? Qt::PointingHandCursor : Qt::SizeHorCursor);
}

void TransferEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    drag_ = {};
    fitAxis();
}

void TransferEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return;
    if (pointAt(event->position()))
        return askForColour(*window(), transfer().points()[selected()].colour, [this](glm::dvec3 colour) {
            TransferPoint point = transfer().points()[selected()];
            point.colour = colour;
            document_.editLayer(tr("Point's Colour"), [&](Layer& layer) { replaceSelected(layer, point); });
        });
    TransferPoint added = transfer().at(valueAtX(event->position().x()));
    if (event->position().y() < colourStrip().top()) added.opacity = opacityAtY(event->position().y());
    std::vector<TransferPoint> points = transfer().points();
    points.push_back(added);
    document_.editLayer(tr("Add Point"), [&](Layer& layer) { setPoints(layer, points); });
    select(std::ranges::find(transfer().points(), added) - transfer().points().begin());
}

// Elsewhere, Delete removes a measure.
bool TransferEditor::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Delete)
        event->accept();
    return QWidget::event(event);
}

void TransferEditor::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace) return removeSelected();
    QWidget::keyPressEvent(event);
}

void TransferEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(plot().adjusted(-6, -6, 6, 0), palette().base());
    if (document_.layer() == nullptr) return;
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x363a42));
    painter.drawPolygon(histogramOf(*document_.layer()->field(), axis_, plot()));
    paintCurve(painter);
    paintSpan(painter);
}

void TransferEditor::paintCurve(QPainter& painter) const {
    QLinearGradient colours(plot().topLeft(), plot().topRight());
    QPolygonF curve;
    const int columns = static_cast<int>(plot().width());
    for (int column = 0; column <= columns; ++column) {
        const TransferPoint point = transfer().at(axis_.at(static_cast<double>(column) / columns));
        colours.setColorAt(static_cast<double>(column) / columns, qColourOf(point.colour));
        curve.append(positionOf(point));
    }
    painter.setBrush(colours);
    painter.drawRoundedRect(colourStrip(), 2, 2);
    painter.setOpacity(0.4);
    painter.drawPolygon(curve + QPolygonF{plot().bottomRight(), plot().bottomLeft()});
    painter.setOpacity(1);
    painter.setPen(QPen(palette().text(), 1.2));
    painter.drawPolyline(curve);

    // An imported colour map has hundreds of points, which would bury the curve.
    const std::vector<TransferPoint>& points = transfer().points();
    for (std::size_t index = 0; index < points.size(); ++index) {
        const bool isSelected = index == selected();
        if (points.size() > 40 && !isSelected) continue;
        const QPointF position = positionOf(points[index]);
        painter.setBrush(qColourOf(points[index].colour));
        painter.setPen(isSelected ? QPen(palette().highlight(), 2) : QPen(palette().base(), 1.2));
        painter.drawEllipse(position, isSelected ? 5 : 4, isSelected ? 5 : 4);
        painter.drawRoundedRect(QRectF(position.x() - 3, colourStrip().top() - 1, 6, colourStrip().height() + 2), 2, 2);
    }
}

void TransferEditor::paintSpan(QPainter& painter) const {
    const QRectF bar = spanBar();
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().highlight());
    painter.drawRect(bar.adjusted(0, 1, 0, -1));
    painter.setBrush(palette().text());
    for (const double x : {bar.left(), bar.right()})
        painter.drawRoundedRect(QRectF(x - 2.5, bar.top() - 2, 5, bar.height() + 4), 2, 2);

    painter.setPen(palette().placeholderText().color());
    painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom, QString::number(axis_.low, 'g', 5));
    painter.drawText(rect(), Qt::AlignRight | Qt::AlignBottom, QString::number(axis_.high, 'g', 5));
}

} // namespace voxray
