#include "app/figure/measure_overlay.hpp"

#include "app/project/measures/shapes.hpp"
#include "app/project/views.hpp"

#include <QPainterPath>

namespace voxray {
namespace {

constexpr QColor measureColour(0xff, 0xd2, 0x3f), captionColour(0xf0, 0xf2, 0xf5), remarkColour(0xb4, 0xba, 0xc4);

struct CaptionLine {
    QString text;
    QColor colour;
};

void strokeWithRim(const Canvas& canvas, const QPainterPath& path) {
    for (const auto& [colour, width] : {std::pair(QColor(0, 0, 0, 170), 2.8), std::pair(measureColour, 1.5)})
        canvas.painter.strokePath(path, QPen(colour, width * canvas.unit, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void paintArrow(const Canvas& canvas, QPointF tail, QPointF tip) {
    const double length = QLineF(tail, tip).length();
    if (length < 1) return canvas.dot(tip, measureColour, 3);
    const QPointF back = (tail - tip) * std::min(14 * canvas.unit / length, 0.6),
                  side(-0.36 * back.y(), 0.36 * back.x());
    canvas.line(tail, tip + back * 0.9, measureColour, 2.2);
    canvas.painter.setPen(QPen(QColor(0, 0, 0, 170), 0.7 * canvas.unit));
    canvas.painter.setBrush(measureColour);
    canvas.painter.drawPolygon(QPolygonF({tip, tip + back + side, tip + back - side}));
}

void paintShape(const Canvas& canvas, const Measure& measure, const QPolygonF& shown) {
    QPainterPath path;
    switch (measure.kind) {
    case MeasureKind::Text:
        return canvas.text(shown.front(), Qt::AlignCenter, QString::fromStdString(measure.name), measureColour);
    case MeasureKind::Arrow: return paintArrow(canvas, shown.front(), shown.back());
    case MeasureKind::Point:
        // Its middle stays open, so that what it marks can be seen.
        for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
            path.addPolygon(QPolygonF({shown[0] + way * 3 * canvas.unit, shown[0] + way * 8 * canvas.unit}));
        return strokeWithRim(canvas, path);
    default: path.addPolygon(shown);
    }
    strokeWithRim(canvas, path);
    if (!isRegion(measure.kind))
        for (const QPointF& end : shown) canvas.dot(end, measureColour, 3);
}

/// Writes beside shapes, where it covers no caption that it has written before.
class Captions {
public:
    explicit Captions(const Canvas& canvas) : canvas_(canvas), font_(canvas.painter.font()) {
        font_.setPixelSize(std::max(qRound(11.5 * canvas.unit), 11));
    }

    /// Among hundreds no place is free, and the search would be slow.
    void avoid(const QRectF& shape) {
        if (taken_.size() < 200) taken_.push_back(shape);
    }

    /// A table would hide the anatomy, so it stands at the pane's side, with a line that leads to the shape.
    void write(const QPolygonF& shape, const std::vector<CaptionLine>& lines, bool isTable) {
        const QRectF beside = shape.boundingRect();
        if (lines.empty() || !canvas_.frame.rect.intersects(beside.adjusted(-1, -1, 1, 1))) return;
        const QFontMetricsF metrics(font_);
        const QPointF padding = QPointF(7, 4) * canvas_.unit;
        double width = 0;
        for (const CaptionLine& line : lines) width = std::max(width, metrics.horizontalAdvance(line.text));
        const QSizeF size(width + 2 * padding.x(),
                          static_cast<double>(lines.size()) * metrics.height() + 2 * padding.y());
        const QRectF plate = freestOf(isTable ? placesAtSides(beside, size) : placesBeside(beside, size));
        if (isTable) paintLeader(plate, shape);
        avoid(plate);
        QPainter& painter = canvas_.painter;
        painter.save();
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(0x16, 0x18, 0x1b, 215));
        painter.drawRoundedRect(plate, 4 * canvas_.unit, 4 * canvas_.unit);
        painter.setFont(font_);
        QPointF baseline = plate.topLeft() + padding + QPointF(0, metrics.ascent());
        for (const CaptionLine& line : lines) {
            painter.setPen(line.colour);
            painter.drawText(baseline, line.text);
            baseline.ry() += metrics.height();
        }
        painter.restore();
    }

private:
    void paintLeader(const QRectF& plate, const QPolygonF& shape) const {
        const bool isOnLeft = plate.center().x() < shape.boundingRect().center().x();
        const QPointF start(isOnLeft ? plate.right() : plate.left(), plate.center().y());
        QLineF leader(start, std::ranges::min(shape, {}, [&](QPointF point) { return QLineF(start, point).length(); }));
        if (shape.size() == 1) leader.setLength(std::max(leader.length() - 9 * canvas_.unit, 0.0));
        canvas_.painter.setPen(QPen(measureColour, 0.8 * canvas_.unit, Qt::DotLine));
        canvas_.painter.drawLine(leader);
    }

    /// The nearest first. They keep clear of the edges' letters, and of the details in the corners.
    std::vector<QRectF> placesAtSides(const QRectF& shape, QSizeF size) const {
        const QRectF room = canvas_.inner - QMarginsF(16, 18, 16, 56) * canvas_.unit;
        std::array sides{room.left(), std::max(room.right() - size.width(), canvas_.inner.left())};
        if (shape.center().x() >= room.center().x()) std::swap(sides[0], sides[1]);
        std::vector<QRectF> places;
        for (const double left : sides)
            for (const double rows : {0.0, -0.5, 0.5, -1.0, 1.0, -1.5, 1.5, -2.0, 2.0, -3.0, 3.0}) {
                const double top = shape.center().y() + (1.1 * rows - 0.5) * size.height();
                places.emplace_back(QPointF(left, std::max(std::min(top, room.bottom() - size.height()), room.top())),
                                    size);
            }
        return places;
    }

    std::vector<QRectF> placesBeside(const QRectF& shape, QSizeF size) const {
        const double gap = 9 * canvas_.unit;
        const QPointF centred = shape.center() - QPointF(size.width(), size.height()) / 2;
        const QRectF& room = canvas_.inner;
        std::vector<QRectF> places;
        for (const QPointF corner :
             {QPointF(shape.right() + gap, centred.y()), QPointF(shape.left() - gap - size.width(), centred.y()),
              QPointF(centred.x(), shape.bottom() + gap), QPointF(centred.x(), shape.top() - gap - size.height())})
            places.emplace_back(QPointF(std::max(std::min(corner.x(), room.right() - size.width()), room.left()),
                                        std::max(std::min(corner.y(), room.bottom() - size.height()), room.top())),
                                size);
        // Outside first, since the middle of the pane is what people look at.
        if (shape.center().x() < room.center().x()) std::swap(places[0], places[1]);
        return places;
    }

    QRectF freestOf(const std::vector<QRectF>& places) const {
        return std::ranges::min(places, {}, [&](const QRectF& place) {
            double covered = 0;
            for (const QRectF& other : taken_) covered += (place & other).width() * (place & other).height();
            return covered;
        });
    }

    const Canvas& canvas_;
    QFont font_;
    std::vector<QRectF> taken_;
};

std::vector<CaptionLine> linesOfValues(const Project& project, const Measure& measure,
                                       std::span<const MeasuredChannel> channels, const MeasuredValues& values,
                                       bool namesLayers) {
    constexpr std::size_t mostListed = 6;
    std::vector<CaptionLine> lines;
    for (std::size_t index = 0; index < std::min(channels.size(), mostListed); ++index) {
        const MeasuredChannel& channel = channels[index];
        const QString name = namesLayers ? shortNameOf(channel.name) : channel.caption;
        lines.push_back({(channels.size() > 1 ? name + ":  " : "") + textOfStatistics(values[index], channel.unit()),
                         channel.colour ? qColourOf(glm::mix(*channel.colour, glm::dvec3(1), 0.45)) : captionColour});
    }
    if (channels.size() > mostListed)
        lines.push_back({QString("and %1 more").arg(channels.size() - mostListed), remarkColour});
    if (!isRegion(measure.kind)) return lines;
    QString size = textOfSize(project, measure);
    if (channels.size() == 1 && values[0].voxels > 0) {
        const ValueRange& range = values[0].range;
        lines.push_back(
            {"min " + textOfValue(range.low, range) + ", max " + textOfValue(range.high, range), remarkColour});
        size += ", n = " + textOfValue(values[0].voxels);
    }
    lines.push_back({size, remarkColour});
    return lines;
}

/// A line's length and an angle's degrees stand at the shape, as on a drawing.
void paintSize(const Canvas& canvas, const Project& project, const Measure& measure) {
    const QString name = QString::fromStdString(measure.name);
    if (const std::optional<QPointF> at = canvas.frame.pointOf(centreOf(measure)))
        canvas.tag(*at - QPointF(0, 6 * canvas.unit),
                   (name.isEmpty() ? "" : name + ": ") + textOfSize(project, measure), measureColour);
}

} // namespace

QPolygonF shownOutlineOf(const Measure& measure, const PaneFrame& frame) {
    QPolygonF shown;
    for (const glm::dvec3& corner : outlineOf(measure)) {
        const std::optional<QPointF> point = frame.pointOf(corner);
        if (!point) return {};
        shown.append(*point);
    }
    if (isRegion(measure.kind)) shown.append(QPointF(shown.front()));
    return shown;
}

std::vector<glm::dvec3> gripsOf(const Measure& measure) {
    if (!isRegion(measure.kind)) return measure.points;
    const glm::dvec3 centre = centreOf(measure);
    if (measure.kind == MeasureKind::Circle)
        return {centre, measure[1], measure[2], 2.0 * centre - measure[1], 2.0 * centre - measure[2]};
    std::vector<glm::dvec3> grips = outlineOf(measure);
    grips.insert(grips.begin(), centre);
    return grips;
}

void paintMeasure(const Canvas& canvas, const Project& project, const Measure& measure) {
    const QPolygonF shown = shownOutlineOf(measure, canvas.frame);
    if (shown.isEmpty()) return;
    paintShape(canvas, measure, shown);
    if (measure.kind > MeasureKind::Angle || measure.size() < 2) return;
    paintSize(canvas, project,
              measure.size() == 2 ? Measure{MeasureKind::Distance, measure.points, measure.name} : measure);
}

bool showsMeasure(const Project& project, Pane pane, const Measure& measure) {
    if (!isSlice(pane)) return pane == Pane::Volume;
    const glm::dvec3 step = sliceStepOf(project, pane);
    const double reach = std::max(glm::length(step), project.views.slices.thickness) / 2;
    const auto isWithin = [&](glm::dvec3 point) {
        return std::abs(glm::dot(point - project.views.slices.crosshair, glm::normalize(step))) <= reach;
    };
    return isWithin(measure[0]) && std::ranges::all_of(outlineOf(measure), isWithin);
}

void paintMeasures(const Canvas& canvas, const Project& project, Pane pane, const MeasureDisplay& display) {
    const std::vector<Measure>& measures = project.annotations.measures;
    Captions captions(canvas);
    std::vector<std::pair<std::size_t, QPolygonF>> captioned;
    for (std::size_t index = 0; index < measures.size(); ++index) {
        const Measure& measure = measures[index];
        if (!showsMeasure(project, pane, measure)) continue;
        paintMeasure(canvas, project, measure);
        const QPolygonF shown = shownOutlineOf(measure, canvas.frame);
        if (shown.isEmpty() || measure.kind <= MeasureKind::Angle || measure.kind == MeasureKind::Text) continue;
        captions.avoid(shown.boundingRect());
        captioned.emplace_back(index, measure.kind == MeasureKind::Arrow ? QPolygonF(shown.first(1)) : shown);
    }
    if (display.selected && isSlice(pane) && showsMeasure(project, pane, measures[*display.selected]))
        if (const Measure& selected = measures[*display.selected]; isRegion(selected.kind))
            for (const glm::dvec3& grip : gripsOf(selected))
                if (const std::optional<QPointF> at = canvas.frame.pointOf(grip)) canvas.dot(*at, Qt::white, 2.4);

    const std::vector<MeasuredChannel> channels = measuredChannelsOf(project);
    for (const auto& [index, shape] : captioned) {
        const Measure& measure = measures[index];
        std::vector<CaptionLine> lines;
        if (!measure.name.empty()) lines.push_back({QString::fromStdString(measure.name), measureColour});
        const bool isTable = isSlice(pane) && hasValues(measure) && project.annotations.showsRegionValues;
        if (isTable) {
            const std::optional<MeasuredValues> values =
                display.values ? display.values(index, channels)
                               : measuredValuesOf(measure, channels, project.views.timepoint);
            const bool namesLayers = display.values || project.annotations.overlays.layerNames;
            std::ranges::move(values ? linesOfValues(project, measure, channels, *values, namesLayers)
                                     : std::vector<CaptionLine>{{"…", remarkColour}},
                              std::back_inserter(lines));
        }
        captions.write(shape, lines, isTable);
    }
}

} // namespace voxray
