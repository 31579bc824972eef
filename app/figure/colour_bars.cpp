#include "app/figure/colour_bars.hpp"

#include "app/project/captions.hpp"
#include "app/project/colour_scale.hpp"
#include "app/project/layers/labels.hpp"

namespace voxray {
namespace {

// In a canvas's units.
constexpr double barWidth = 13, titleWidth = 30, tickLength = 4, columnWidth = 108, barSpacing = 26, shortestBar = 85,
                 longestBar = 260;

struct ColourBar {
    ColourScale scale;
    QString name;
    const Layer* layer = nullptr;
};

std::vector<ColourBar> colourBarsOf(const Project& project) {
    const Overlays& overlays = project.annotations.overlays;
    if (!overlays.colourBar || project.layers.empty()) return {};
    std::vector<ColourBar> bars;
    for (const auto& [layer, scale] : colourScalesOf(project, viewOf(project, cellsOf(project).front().pane)))
        bars.push_back({scale,
                        overlays.captions && scale.quantity.isEmpty() ? ownCaptionOf(project, *layer) : scale.quantity,
                        layer});
    if (bars.size() > 1 && !hasBaseColourBar(project))
        std::erase_if(bars, [base = underlayOf(project)](const ColourBar& bar) { return bar.layer == base; });
    return bars;
}

/// To a thousandth of the range, and with at least the three digits that a threshold is typed with.
Tick tickAt(double value, const ValueRange& values) {
    const double digits = values.width() > 0 ? 3 + std::floor(std::log10(std::abs(value) / values.width()) + 0.7) : 6;
    const double rounded = QString::number(value, 'g', static_cast<int>(std::clamp(digits, 3.0, 15.0))).toDouble();
    return {value, QString::number(rounded + 0.0, 'g', std::abs(value) < 1e7 ? 15 : 4).replace('-', u'−')};
}

/// The multiples of the least round step, not below `least`, that meets the band's ends and has a value beyond it.
Ticks ticksInStepWith(const ValueRange& values, const ValueRange& hidden, double least) {
    if (!std::isnormal(least) || std::max(-values.low, values.high) > 1e9 * least) return {};
    for (int decade = 0; decade < 2; ++decade)
        for (const double factor : {1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0}) {
            const double step = factor * std::pow(10, std::floor(std::log10(least)) + decade), slack = 1e-6 * step;
            const auto meets = [&](double end) {
                return end <= values.low || end >= values.high || std::abs(std::remainder(end, step)) < slack;
            };
            if (step < least || !meets(hidden.low) || !meets(hidden.high)) continue;
            Ticks ticks;
            for (auto index = std::llround(std::ceil(values.low / step));
                 static_cast<double>(index) * step <= values.high + slack; ++index)
                if (const double value = static_cast<double>(index) * step;
                    value < hidden.low - slack || value > hidden.high + slack)
                    ticks.push_back(tickAt(value, values));
            if (!ticks.empty()) return ticks;
        }
    return {};
}

void paintGradient(const Canvas& canvas, const ColourScale& scale, const QRectF& bar) {
    const int rows = qRound(bar.height());
    QImage strip(1, std::max(rows, 1), QImage::Format_RGB32);
    for (int row = 0; row < strip.height(); ++row)
        strip.setPixelColor(0, row, qColourOf(scale.colourAt(scale.values.at(1 - (row + 0.5) / strip.height()))));
    canvas.painter.drawImage(bar, strip);
}

void paintHiddenBand(const Canvas& canvas, const QRectF& band) {
    QPainter& painter = canvas.painter;
    painter.save();
    painter.setClipRect(band, Qt::IntersectClip);
    painter.fillRect(band, QColor(0x5c6068));
    painter.setPen(QPen(QColor(0xa4a9b3), 0.8 * canvas.unit));
    const double spacing = 5 * canvas.unit;
    for (int line = 0; line * spacing < band.height() + band.width(); ++line)
        painter.drawLine(band.topLeft() + QPointF(0, line * spacing),
                         band.topRight() + QPointF(0, line * spacing - band.width()));
    painter.restore();
}

void paintTitle(const Canvas& canvas, const ColourBar& shown, const QRectF& bar) {
    const QString unit =
        shown.name.isEmpty() || shown.scale.unit.isEmpty() ? shown.scale.unit : " (" + shown.scale.unit + ')';
    const double room = bar.height() + 0.6 * barSpacing * canvas.unit - canvas.widthOf(unit);
    canvas.painter.save();
    canvas.painter.translate(bar.left() - 7 * canvas.unit, bar.center().y());
    canvas.painter.rotate(-90);
    canvas.text({}, Qt::AlignBottom, canvas.elided(shown.name, room) + unit);
    canvas.painter.restore();
}

Ticks ticksAlong(const Canvas& canvas, const ColourScale& scale, double height) {
    return ticksOfBar(scale.values, scale.hidden, std::clamp(static_cast<int>(height / (26 * canvas.unit)) + 1, 3, 8));
}

void paintColourBar(const Canvas& canvas, const ColourBar& shown, const QRectF& bar) {
    const ColourScale& scale = shown.scale;
    const auto heightOf = [&](double value) {
        const double fraction = scale.values.width() > 0 ? (value - scale.values.low) / scale.values.width() : 0.5;
        return bar.bottom() - std::clamp(fraction, 0.0, 1.0) * bar.height();
    };
    paintGradient(canvas, scale, bar);
    if (scale.hidden)
        paintHiddenBand(canvas, {QPointF(bar.left(), heightOf(scale.hidden->high)),
                                 QPointF(bar.right(), heightOf(scale.hidden->low))});
    canvas.painter.setPen(QPen(canvas.ink, 0.8 * canvas.unit));
    canvas.painter.setBrush(Qt::NoBrush);
    canvas.painter.drawRect(bar);
    double lastLabel = HUGE_VAL;
    for (const Tick& tick : ticksAlong(canvas, scale, bar.height())) {
        const QPointF start(bar.right(), heightOf(tick.value)), end = start + QPointF(tickLength * canvas.unit, 0);
        canvas.painter.drawLine(start, end);
        // The ends of a narrow band would be written over each other.
        lastLabel = std::min(end.y(), lastLabel - 12 * canvas.unit);
        canvas.text({end.x() + 3 * canvas.unit, lastLabel}, Qt::AlignLeft, tick.text);
    }
    paintTitle(canvas, shown, bar);
}

/// How bars are stacked in a room of some height.
struct BarColumns {
    BarColumns(std::size_t count, double height, double unit) {
        const auto fitting = static_cast<std::size_t>(std::max(height / ((shortestBar + barSpacing) * unit), 1.0));
        columns = (count + fitting - 1) / fitting;
        rows = columns > 0 ? (count + columns - 1) / columns : 1;
        pitch = std::min(height / static_cast<double>(rows), (longestBar + barSpacing) * unit);
        barHeight = std::max(pitch - barSpacing * unit, 1.0);
    }

    std::size_t columns;
    std::size_t rows;
    double pitch;
    double barHeight;
};

} // namespace

Ticks ticksOfBar(const ValueRange& values, const std::optional<ValueRange>& hidden, int most) {
    Ticks ticks = ticksIn(values, most);
    if (ticks.size() < 2) ticks = {tickAt(values.low, values), tickAt(values.high, values)};
    if (values.width() == 0) ticks.resize(1);
    if (!hidden) return ticks;
    const double near = 0.55 * values.width() / (most - 1);
    std::erase_if(
        ticks, [&](const Tick& tick) { return tick.value > hidden->low - near && tick.value < hidden->high + near; });
    const auto add = [&](double value) {
        if (std::ranges::count(ticks, value, &Tick::value) == 0) ticks.push_back(tickAt(value, values));
    };
    if (Ticks even = ticksInStepWith(values, *hidden, 1.1 * near); !even.empty()) {
        ticks = std::move(even);
    } else if (std::ranges::count_if(ticks, [&](const Tick& tick) { return tick.value > hidden->high; }) < 2) {
        // One round value between a tail's ends would only look uneven.
        ticks.clear();
        add(values.low);
        add(values.high);
    }
    for (const double end : {hidden->low, hidden->high})
        if (end >= values.low && end <= values.high) add(end);
    std::ranges::sort(ticks, {}, &Tick::value);
    return ticks;
}

bool hasBaseColourBar(const Project& project) {
    const Layer* const base = underlayOf(project);
    const auto isMap = [](const Layer& layer) {
        return (showsWindow(layer) && layer.appearance.blend == LayerBlend::Over) || objectColouringOf(layer);
    };
    const bool isOnlyAnatomy = base != nullptr && base->appearance.colourMap == 0 &&
                               base->field()->volume.info.semantics.unit.empty() &&
                               std::ranges::any_of(project.layers, isMap);
    return project.annotations.overlays.hasBaseColourBar.value_or(!isOnlyAnatomy);
}

std::size_t colourBarCountOf(const Project& project) {
    return colourBarsOf(project).size();
}

void paintColourBarInCorner(const Canvas& canvas, const Project& project, double loweredBy) {
    // It stays clear of the letter at the middle of the edge.
    const double height = canvas.inner.height() * 0.36;
    for (const ColourBar& bar : colourBarsOf(project)) {
        double widest = 0;
        for (const Tick& tick : ticksAlong(canvas, bar.scale, height))
            widest = std::max(widest, canvas.widthOf(tick.text));
        const QPointF offset(-widest - (barWidth + tickLength + 3) * canvas.unit, 6 * canvas.unit + loweredBy);
        paintColourBar(canvas, bar,
                       QRectF(canvas.inner.topRight() + offset, QSizeF(barWidth * canvas.unit, height)).toRect());
    }
}

int legendWidthOf(const Project& project, int height, double unit) {
    return qRound(static_cast<double>(BarColumns(colourBarCountOf(project), height, unit).columns) * columnWidth *
                  unit);
}

void paintLegend(QPainter& painter, const Project& project, const QRect& legend, double unit) {
    const std::vector<ColourBar> bars = colourBarsOf(project);
    const Canvas canvas(painter, project, {.rect = legend, .unit = unit});
    const BarColumns stack(bars.size(), legend.height(), unit);
    const double top =
        legend.top() + (legend.height() - stack.pitch * static_cast<double>(stack.rows - 1) - stack.barHeight) / 2;
    for (std::size_t index = 0; index < bars.size(); ++index) {
        const std::size_t column = index / stack.rows, row = index % stack.rows;
        const QPointF corner(legend.left() + (titleWidth + columnWidth * static_cast<double>(column)) * unit,
                             top + stack.pitch * static_cast<double>(row));
        paintColourBar(canvas, bars[index], QRectF(corner, QSizeF(barWidth * unit, stack.barHeight)).toRect());
    }
}

} // namespace voxray
