#include "app/figure/canvas.hpp"

#include <QPainterPath>

namespace voxray {
namespace {

QColor rimOf(const QColor& colour) {
    return qGray(colour.rgb()) > 60 ? QColor(0, 0, 0, 170) : QColor(255, 255, 255, 200);
}

} // namespace

glm::dvec2 PaneFrame::placeAt(QPointF point) const {
    const QPointF offset = (point - rect.center()) * 2 / rect.height();
    return {offset.x(), -offset.y()};
}

QPointF PaneFrame::pointAt(glm::dvec2 place) const {
    return rect.center() + QPointF(place.x, -place.y) * rect.height() / 2;
}

std::optional<QPointF> PaneFrame::pointOf(glm::dvec3 world) const {
    const std::optional<glm::dvec2> place = placeOf(camera, world);
    return place && glm::length(*place) < 1e4 ? std::optional(pointAt(*place)) : std::nullopt;
}

Canvas::Canvas(QPainter& target, const Project& project, const Tile& tile)
    : painter(target), frame{tile.rect, cameraOfPane(project, tile.pane,
                                                     static_cast<double>(tile.rect.width()) / tile.rect.height())},
      unit(tile.unit > 0 ? tile.unit : paneUnitOf(tile.rect.size())), visible(tile.visible),
      inner(visible.marginsRemoved(QMarginsF(1, 1, 1, 1) * marginOf(tile))),
      // A transparent picture most likely ends up on paper.
      ink(inkOn(project.rendering.background.a < 0.5F ? Qt::white : backgroundOf(project))) {
    painter.save();
    painter.setClipRect(visible);
    painter.setRenderHint(QPainter::Antialiasing);
    QFont font = painter.font();
    font.setPixelSize(qRound(14 * unit));
    painter.setFont(font);
}

void Canvas::line(QPointF from, QPointF to, const QColor& colour, double width) const {
    for (const auto& [shade, thickness] : {std::pair(rimOf(colour), width + 1.2), std::pair(colour, width)}) {
        painter.setPen(QPen(shade, thickness * unit, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(from, to);
    }
}

void Canvas::line(glm::dvec3 from, glm::dvec3 to, const QColor& colour, double width) const {
    const std::optional<QPointF> start = frame.pointOf(from), end = frame.pointOf(to);
    if (start && end) line(*start, *end, colour, width);
}

void Canvas::outline(const QPolygonF& points, QColor colour) const {
    painter.setPen(QPen(colour, 1.5 * unit));
    colour.setAlpha(50);
    painter.setBrush(colour);
    painter.drawPolygon(points, Qt::WindingFill);
}

void Canvas::dot(QPointF centre, const QColor& colour, double radius) const {
    painter.setPen(QPen(rimOf(colour), unit));
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius * unit, radius * unit);
}

void Canvas::text(QPointF anchor, Qt::Alignment alignment, const QString& words, const QColor& colour) const {
    const QFontMetricsF metrics(painter.font());
    const double across = alignment.testFlag(Qt::AlignLeft) ? 0 : alignment.testFlag(Qt::AlignRight) ? 1 : 0.5;
    const double down = alignment.testFlag(Qt::AlignTop) ? 1 : alignment.testFlag(Qt::AlignBottom) ? 0 : 0.5;
    QPainterPath letters;
    letters.addText(anchor + QPointF(-across * metrics.horizontalAdvance(words), down * metrics.capHeight()),
                    painter.font(), words);
    const QColor fill = colour.isValid() ? colour : ink;
    painter.strokePath(letters, QPen(rimOf(fill), 2.4 * unit, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.fillPath(letters, fill);
}

void Canvas::tag(QPointF anchor, const QString& words, const QColor& colour) const {
    const QFontMetricsF metrics(painter.font());
    const QSizeF size(metrics.horizontalAdvance(words) + 12 * unit, metrics.capHeight() + 10 * unit);
    const QRectF plate(anchor - QPointF(size.width() / 2, size.height()), size);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x16, 0x18, 0x1b, 225));
    painter.drawRoundedRect(plate, 4 * unit, 4 * unit);
    text(plate.center(), Qt::AlignCenter, words, colour);
}

double Canvas::widthOf(const QString& words) const {
    return QFontMetricsF(painter.font()).horizontalAdvance(words);
}

QString Canvas::elided(const QString& words, double width) const {
    return QFontMetricsF(painter.font()).elidedText(words.simplified(), Qt::ElideMiddle, width);
}

double marginOf(const Tile& tile) {
    return tile.unit > 0 ? 8 * tile.unit : 12 * paneUnitOf(tile.rect.size());
}

double paneUnitOf(QSize size) {
    return std::max(std::min(size.width(), size.height()) / 640.0, 0.85);
}

double figureUnitOf(QSize size) {
    return std::max(std::sqrt(static_cast<double>(size.width()) * size.height()) / 900, 0.85);
}

QColor backgroundOf(const Project& project) {
    const glm::vec4& parts = project.rendering.background;
    return QColor::fromRgbF(parts.r, parts.g, parts.b, parts.a);
}

QColor inkOn(const QColor& ground) {
    return {qGray(ground.rgb()) > 140 ? 0x16181bU : 0xf0f2f5U};
}

QColor qColourOf(glm::dvec3 colour) {
    const glm::vec3 parts = glm::clamp(colour, 0.0, 1.0);
    return QColor::fromRgbF(parts.r, parts.g, parts.b);
}

glm::dvec3 colourOf(const QColor& colour) {
    return glm::dvec3(colour.red(), colour.green(), colour.blue()) / 255.0;
}

} // namespace voxray
