#include "app/gui/panels/range_editor.hpp"

#include "app/figure/canvas.hpp"
#include "app/gui/panels/binding.hpp"
#include "app/gui/widgets/histogram.hpp"
#include "app/project/appearance.hpp"

#include <QMouseEvent>

namespace voxray {
namespace {

constexpr double stripHeight = 6;

Layer& layerIn(Project& project, LayerId id) {
    return *std::ranges::find(project.layers, id, &Layer::id);
}

} // namespace

ValueRange shownRangeOf(const Project& project, const Layer& layer) {
    const Mode mode = project.rendering.mode;
    return project.views.layout == Layout::Volume && isProjection(mode) ? greyRangeOf(layer, mode) : windowOf(layer);
}

RangeEditor::RangeEditor(Document& document, std::optional<LayerId> id) : document_(document), id_(id) {
    setFixedHeight(id ? 26 : 62);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    setMouseTracking(true);
    setAccessibleName(tr("Range"));
    setToolTip(
        tr("Drag an end of the range, the threshold, or what lies between.\nDouble-click for the automatic range."));
    const auto shown = [this] {
        const Layer* const own = layer();
        return own != nullptr ? std::tuple(own->field().get(), own->appearance, shownRangeOf(document_.project(), *own))
                              : std::tuple<const Field*, Appearance, ValueRange>();
    };
    document.watch(this, shown, [this] { fitAxis(); });
    fitAxis();
}

const Layer* RangeEditor::layer() const {
    const Layer* const found = id_ ? findLayer(document_.project(), *id_) : document_.layer();
    return found != nullptr && found->kind().holdsAmounts ? found : nullptr;
}

void RangeEditor::fitAxis() {
    update();
    if (drag_ || layer() == nullptr) return; // the axis would slide away under the pointer
    axis_ = levelsOf(document_.project(), *layer()).slid;
    axis_.include(shownRangeOf(document_.project(), *layer()));
    if (layer()->appearance.isSigned) axis_.include({-axis_.high, -axis_.low});
}

QRectF RangeEditor::plot() const {
    return {5, 3, width() - 10.0, height() - 4 - stripHeight};
}

double RangeEditor::xOf(double value) const {
    return plot().left() + plot().width() * std::clamp((value - axis_.low) / axis_.width(), 0.0, 1.0);
}

RangeEditor::Handle RangeEditor::handleAt(double x) const {
    const ValueRange range = shownRangeOf(document_.project(), *layer());
    std::vector<std::pair<double, Handle>> handles{{range.low, Handle::Low}, {range.high, Handle::High}};
    if (const std::optional<ValueRange> band = hiddenBandOf(*layer())) {
        handles.emplace_back(band->high, Handle::Threshold);
        if (layer()->appearance.isSigned) handles.emplace_back(band->low, Handle::Threshold);
    }
    const auto distanceTo = [&](const std::pair<double, Handle>& handle) { return std::abs(xOf(handle.first) - x); };
    const auto nearest = std::ranges::min(handles, {}, distanceTo);
    const bool isBetween = x > xOf(range.low) && x < xOf(range.high) && !layer()->appearance.isSigned;
    return isBetween && distanceTo(nearest) > 8 ? Handle::Both : nearest.second;
}

void RangeEditor::mousePressEvent(QMouseEvent* event) {
    if (layer() == nullptr || event->button() != Qt::LeftButton) return;
    const double press = event->position().x(), perPixel = axis_.width() / plot().width();
    const double pressed = axis_.low + (press - plot().left()) * perPixel;
    const Handle handle = handleAt(press);
    drag_ = [=, start = *layer(), range = shownRangeOf(document_.project(), *layer()),
             moving = Transaction(document_, handle == Handle::Threshold ? tr("Threshold") : tr("Range"))](double x) {
        const double shift = (x - press) * perPixel;
        Layer changed = start;
        const bool isSigned = start.appearance.isSigned;
        if (handle == Handle::Threshold) {
            setThreshold(changed, isSigned ? std::abs(pressed + shift) : start.appearance.isoValue + shift);
        } else if (isSigned) {
            setRange(changed,
                     {0, std::max(std::abs((handle == Handle::Low ? range.low : range.high) + shift), perPixel)});
        } else {
            setRange(changed, handle == Handle::Both ? ValueRange{range.low + shift, range.high + shift}
                              : handle == Handle::Low
                                  ? ValueRange{std::min(range.low + shift, range.high - perPixel), range.high}
                                  : ValueRange{range.low, std::max(range.high + shift, range.low + perPixel)});
        }
        moving.edit([&](Project& project) {
            if (findLayer(project, start.id) != nullptr) layerIn(project, start.id).appearance = changed.appearance;
        });
    };
    document_.selectLayer(static_cast<int>(layer() - document_.project().layers.data()));
}

void RangeEditor::mouseMoveEvent(QMouseEvent* event) {
    if (drag_) return drag_(event->position().x());
    if (layer() != nullptr)
        setCursor(handleAt(event->position().x()) == Handle::Both ? Qt::OpenHandCursor : Qt::SizeHorCursor);
}

void RangeEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    drag_ = {};
    fitAxis();
}

void RangeEditor::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (layer() != nullptr)
        document_.edit(tr("Automatic Range"),
                       [id = layer()->id](Project& project) { setAutomaticRange(layerIn(project, id)); });
}

void RangeEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().base());
    painter.drawRoundedRect(rect(), 3, 3);
    if (layer() == nullptr) return;
    RenderLayer colours;
    applyColourScale(*layer(), shownRangeOf(document_.project(), *layer()), colours);

    QLinearGradient gradient(plot().topLeft(), plot().topRight());
    const int columns = static_cast<int>(plot().width());
    for (int column = 0; column <= columns; ++column) {
        const double fraction = static_cast<double>(column) / columns, value = axis_.at(fraction);
        const bool isHidden = colours.hidden && value > colours.hidden->low && value < colours.hidden->high;
        gradient.setColorAt(fraction, isHidden ? QColor(Qt::transparent) : qColourOf(colours.colourAt(value)));
    }
    const QPolygonF histogram = histogramOf(*layer()->field(), axis_, plot());
    painter.setBrush(QColor(0x40454e));
    painter.drawPolygon(histogram);
    painter.setBrush(gradient);
    painter.drawRect(QRectF(plot().left(), plot().bottom() + 1, plot().width(), stripHeight - 1));
    painter.setOpacity(0.45);
    painter.drawPolygon(histogram);
    painter.setOpacity(1);
    paintHandles(painter, colours);
}

void RangeEditor::paintHandles(QPainter& painter, const RenderLayer& colours) const {
    const auto mark = [&](double value, const QColor& colour, Qt::PenStyle style) {
        if (!std::isfinite(value)) return;
        const double x = xOf(value);
        painter.setPen(QPen(colour, 1.2, style));
        painter.drawLine(QPointF(x, plot().top()), QPointF(x, height() - 1));
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(QPolygonF{{x - 4.5, 1}, {x + 4.5, 1}, {x, 7}});
    };
    for (const double end : {colours.greyRange.low, colours.greyRange.high})
        mark(end, palette().text().color(), Qt::SolidLine);
    if (!colours.hidden) return;
    for (const double end : {colours.hidden->low, colours.hidden->high})
        mark(end, palette().highlight().color(), Qt::DotLine);
}

} // namespace voxray
