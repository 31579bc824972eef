#include "app/figure/plot_painter.hpp"

#include "app/figure/canvas.hpp"
#include "app/figure/ticks.hpp"
#include "app/formats/writers/output_file.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/measures/wording.hpp"

#include <QBuffer>
#include <QPdfWriter>

namespace voxray {
namespace {

/// Of the curves' values, with room above and below. It always has a width.
ValueRange rangeOfChart(const Plot& plot, std::size_t chart) {
    ValueRange range;
    for (const Curve& curve : plot.curves)
        for (const double value : curve.values)
            if (curve.chart == chart && std::isfinite(value)) range.include(value);
    if (range.isEmpty()) return {0, 1};
    const double size = std::max(-range.low, range.high);
    const double margin = range.width() > size * 1e-12 ? 0.06 * range.width() : size > 0 ? 0.1 * size : 1;
    return {range.low - margin, range.high + margin};
}

class PlotPainter {
public:
    PlotPainter(QPainter& painter, const Plot& plot, const PlotStyle& style)
        : painter_(painter), plot_(plot), style_(style), unit_(style.unit), line_(18 * style.unit),
          ink_(style.isDark ? 0xdadde2 : 0x1d1f23),
          quiet_(style.isDark ? 0x9298a3 : 0x555a64), xRange_{plot.x.front(), plot.x.back() > plot.x.front()
                                                                                  ? plot.x.back()
                                                                                  : plot.x.front() + 1} {}

    QRectF paint(const QRectF& rect) {
        painter_.fillRect(rect, QColor(style_.isDark ? 0x141518 : 0xffffff));
        QFont font = painter_.font();
        font.setPixelSize(qRound(12.5 * unit_));
        painter_.setFont(font);
        QRectF room = rect.marginsRemoved(QMarginsF(12, 10, 22, 8) * unit_);
        room.setTop(paintHeading(room) + 8 * unit_);
        room.setBottom(room.bottom() - 2.3 * line_);

        const std::size_t charts = plot_.yTitles.size();
        const double gap = 14 * unit_, height = (room.height() + gap) / static_cast<double>(charts) - gap;
        std::vector<Ticks> ticks;
        double widest = 0;
        for (std::size_t index = 0; index < charts; ++index) {
            ticks.push_back(ticksIn(rangeOfChart(plot_, index), std::max(static_cast<int>(height / line_ / 1.5), 4)));
            for (const Tick& tick : ticks.back()) widest = std::max(widest, widthOf(tick.text));
        }
        const double titlesAt = room.left();
        room.setLeft(room.left() + line_ + widest + 14 * unit_);
        const Ticks xTicks = ticksAlongX(room.width());
        for (std::size_t index = 0; index < charts; ++index) {
            const QRectF chart(room.left(), room.top() + static_cast<double>(index) * (height + gap), room.width(),
                               height);
            paintAxes(chart, rangeOfChart(plot_, index), xTicks, ticks[index]);
            paintYTitle({titlesAt + line_ / 2, chart.center().y()}, height,
                        plot_.yTitles[static_cast<qsizetype>(index)]);
            for (std::size_t curve = 0; curve < plot_.curves.size(); ++curve)
                if (plot_.curves[curve].chart == index) paintCurve(chart, rangeOfChart(plot_, index), curve);
        }
        for (const Tick& tick : xTicks)
            write({xOf(room, tick.value), room.bottom() + 0.8 * line_}, 0.5, tick.text, quiet_);
        write({room.center().x(), room.bottom() + 1.8 * line_}, 0.5, plot_.xTitle, ink_);
        return room;
    }

private:
    double widthOf(const QString& text) const { return QFontMetricsF(painter_.font()).horizontalAdvance(text); }
    QString elided(const QString& text, double width) const {
        return QFontMetricsF(painter_.font()).elidedText(text, Qt::ElideMiddle, width);
    }

    /// `anchor` is halfway up the letters, and that share of the way along them.
    void write(QPointF anchor, double share, const QString& text, const QColor& colour) const {
        painter_.setPen(colour);
        painter_.drawText(anchor + QPointF(-share * widthOf(text), QFontMetricsF(painter_.font()).capHeight() / 2),
                          text);
    }

    double xOf(const QRectF& chart, double x) const {
        return chart.left() + (x - xRange_.low) / xRange_.width() * chart.width();
    }
    static double yOf(const QRectF& chart, const ValueRange& range, double value) {
        return chart.bottom() - (value - range.low) / range.width() * chart.height();
    }

    Ticks ticksAlongX(double width) const {
        const int most = std::max(static_cast<int>(width / line_ / 4), 3);
        // There is no timepoint between two.
        return ticksIn(xRange_, std::min(most, std::max(static_cast<int>(plot_.x.size()), 2)));
    }

    QPen penOf(std::size_t index) const {
        // Okabe and Ito's, which the colour-blind can tell apart.
        constexpr std::array<QRgb, 7> palette{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x808080};
        const std::size_t pen = plot_.curves[index].pen;
        const std::optional<glm::dvec3>& own = plot_.curves[index].colour;
        QColor colour = own ? qColourOf(*own) : QColor(palette[pen % palette.size()]);
        if (style_.isDark && qGray(colour.rgb()) < 110)
            colour = qColourOf(glm::mix(colourOf(colour), glm::dvec3(1), 0.3));
        if (!style_.isDark && own && qGray(colour.rgb()) > 120) colour = colour.darker(145);
        const auto dashes = static_cast<Qt::PenStyle>(Qt::SolidLine + (own ? 0 : pen / palette.size() % 5));
        return {colour, 1.7 * unit_, dashes, Qt::RoundCap, Qt::RoundJoin};
    }

    /// The title and the legend. Returns their bottom.
    double paintHeading(const QRectF& room) const {
        QPointF at(room.left(), room.top() + line_ / 2);
        if (style_.marked)
            write({room.right(), at.y()}, 1, plot_.xTitle + ": " + textOfValue(plot_.x[*style_.marked]), quiet_);
        painter_.save();
        QFont bold = painter_.font();
        bold.setBold(true);
        painter_.setFont(bold);
        write(at, 0, elided(plot_.title, room.width() * (style_.marked ? 0.6 : 1)), ink_);
        painter_.restore();
        at.ry() += 1.15 * line_;
        for (std::size_t index = 0; index < plot_.curves.size(); ++index) {
            const Curve& curve = plot_.curves[index];
            const bool listsPens = !style_.marked && !curve.nameOfPen.isEmpty();
            if (listsPens && curve.chart > 0) continue;
            const QString name = elided(listsPens ? curve.nameOfPen : curve.caption, room.width() / 2);
            // A value has the same room whatever it is, so that the charts stay where they are.
            const double width = 38 * unit_ + widthOf(name) + (style_.marked ? widthOf("  −0000.0") : 0);
            if (at.x() + width > room.right() && at.x() > room.left()) at = {room.left(), at.y() + line_};
            if (at.y() > room.top() + 0.35 * room.height() && index + 1 < plot_.curves.size()) {
                write(at, 0, "and more", quiet_);
                break;
            }
            painter_.setPen(penOf(index));
            painter_.drawLine(at + QPointF(unit_, 0), at + QPointF(17 * unit_, 0));
            write(at + QPointF(24 * unit_, 0), 0, name, quiet_);
            if (style_.marked && std::isfinite(curve.values[*style_.marked]))
                write(at + QPointF(31 * unit_ + widthOf(name), 0), 0, textOfValue(curve.values[*style_.marked]), ink_);
            at.rx() += width;
        }
        return at.y() + line_ / 2;
    }

    void paintAxes(const QRectF& chart, const ValueRange& range, const Ticks& xTicks, const Ticks& yTicks) const {
        const QPen grid(QColor(style_.isDark ? 0x26292e : 0xe8eaed), unit_), axis(quiet_, unit_);
        for (const Tick& tick : yTicks) {
            const double y = yOf(chart, range, tick.value);
            painter_.setPen(grid);
            painter_.drawLine(QPointF(chart.left(), y), QPointF(chart.right(), y));
            painter_.setPen(axis);
            painter_.drawLine(QPointF(chart.left() - 4 * unit_, y), QPointF(chart.left(), y));
            write({chart.left() - 8 * unit_, y}, 1, tick.text, quiet_);
        }
        painter_.setPen(axis);
        for (const Tick& tick : xTicks) {
            const QPointF foot(xOf(chart, tick.value), chart.bottom());
            painter_.drawLine(foot, foot + QPointF(0, 4 * unit_));
        }
        painter_.drawPolyline(QPolygonF({chart.topLeft(), chart.bottomLeft(), chart.bottomRight()}));
        if (!style_.marked) return;
        const double x = xOf(chart, plot_.x[*style_.marked]);
        painter_.setPen(QPen(quiet_, unit_, Qt::DotLine));
        painter_.drawLine(QPointF(x, chart.top()), QPointF(x, chart.bottom()));
    }

    void paintYTitle(QPointF middle, double height, const QString& title) const {
        painter_.save();
        painter_.translate(middle);
        painter_.rotate(-90);
        write({}, 0.5, elided(title, height), ink_);
        painter_.restore();
    }

    /// A gap breaks the line. Few samples, and one between two gaps, get dots.
    void paintCurve(const QRectF& chart, const ValueRange& range, std::size_t index) const {
        const std::vector<double>& values = plot_.curves[index].values;
        const auto has = [&](std::size_t sample) { return sample < values.size() && std::isfinite(values[sample]); };
        const QPen pen = penOf(index);
        const bool isSparse = chart.width() / static_cast<double>(values.size()) > 16 * unit_;
        QPolygonF run;
        for (std::size_t sample = 0; sample < values.size(); ++sample) {
            if (!has(sample)) continue;
            const QPointF at(xOf(chart, plot_.x[sample]), yOf(chart, range, values[sample]));
            run.append(at);
            if (isSparse || sample == style_.marked || (!has(sample - 1) && !has(sample + 1))) {
                const double radius = (sample == style_.marked ? 3.6 : 2.3) * unit_;
                painter_.setPen(Qt::NoPen);
                painter_.setBrush(pen.color());
                painter_.drawEllipse(at, radius, radius);
            }
            // Qt takes far longer over one long path than over its parts.
            if (has(sample + 1) && run.size() < 32) continue;
            painter_.setPen(pen);
            painter_.drawPolyline(std::exchange(run, has(sample + 1) ? QPolygonF({at}) : QPolygonF()));
        }
    }

    QPainter& painter_;
    const Plot& plot_;
    const PlotStyle& style_;
    double unit_;
    double line_; ///< the height of one of text
    QColor ink_;
    QColor quiet_;
    ValueRange xRange_;
};

bool namesPdf(const QString& path) {
    return path.endsWith(".pdf", Qt::CaseInsensitive);
}

} // namespace

QRectF paintPlot(QPainter& painter, const Plot& plot, const QRectF& rect, const PlotStyle& style) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF samples = PlotPainter(painter, plot, style).paint(rect);
    painter.restore();
    return samples;
}

bool namesPlotFile(const QString& path) {
    return namesTable(path) || namesPicture(path) || namesPdf(path);
}

void writePlot(const Plot& plot, const QString& path, glm::ivec2 size, double dotsPerInch) {
    if (namesTable(path)) return writeTable(tableOf(plot), path);
    const auto paintOn = [&](QPaintDevice& device) {
        QPainter painter(&device);
        paintPlot(painter, plot, QRectF(0, 0, size.x, size.y), {.unit = std::min(size.x / 640.0, size.y / 400.0)});
    };
    if (namesPdf(path)) {
        QBuffer bytes;
        bytes.open(QIODevice::WriteOnly);
        QPdfWriter page(&bytes);
        page.setResolution(qRound(dotsPerInch));
        page.setPageLayout(
            {QPageSize(QSizeF(size.x, size.y) / qRound(dotsPerInch), QPageSize::Inch, {}, QPageSize::ExactMatch),
             QPageLayout::Portrait,
             {}});
        paintOn(page);
        return writeFile(path, bytes.data());
    }
    QImage picture(size.x, size.y, QImage::Format_RGBA8888);
    if (picture.isNull()) throw Error("there is not enough memory for a picture of that size");
    paintOn(picture);
    picture.setDotsPerMeterX(qRound(dotsPerInch / 0.0254));
    picture.setDotsPerMeterY(picture.dotsPerMeterX());
    writePicture(picture, path);
}

} // namespace voxray
