#pragma once

#include "app/figure/tiles.hpp"

#include <QPainter>

namespace voxray {

/// Between a pane's rectangle and the places that camera.hpp uses.
struct PaneFrame {
    QRectF rect;
    Camera camera;

    glm::dvec2 placeAt(QPointF point) const;
    QPointF pointAt(glm::dvec2 place) const;
    /// Nothing if it is behind the eye.
    std::optional<QPointF> pointOf(glm::dvec3 world) const;
};

/// Draws over a pane, in sizes that grow with it, so that a large export looks like the window. Lines and text have a
/// rim that sets them off from any picture.
class Canvas {
public:
    /// The project is as it is seen in that tile.
    Canvas(QPainter& target, const Project& project, const Tile& tile);
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas() { painter.restore(); }

    void line(QPointF from, QPointF to, const QColor& colour, double width = 1.5) const;
    void line(glm::dvec3 from, glm::dvec3 to, const QColor& colour, double width = 1.5) const;
    /// Closed, with what it winds around tinted.
    void outline(const QPolygonF& points, QColor colour) const;
    void dot(QPointF centre, const QColor& colour, double radius) const;
    /// `alignment` says which of the text's edges lie at `anchor`.
    void text(QPointF anchor, Qt::Alignment alignment, const QString& words, const QColor& colour = {}) const;
    /// Text on a dark plate above `anchor`, for where it lies over the data.
    void tag(QPointF anchor, const QString& words, const QColor& colour) const;

    double widthOf(const QString& words) const;
    /// Shortened in the middle, if it is wider than that.
    QString elided(const QString& words, double width) const;

    QPainter& painter;
    PaneFrame frame;
    double unit;    ///< a pixel, in a pane of the usual size
    QRectF visible; ///< of the frame
    QRectF inner;   ///< within its margins
    QColor ink;
};

/// Between a tile's edge and what is written in it.
double marginOf(const Tile& tile);

/// For a pane of that size, and for the tiles and legend of a figure of that size.
double paneUnitOf(QSize size);
double figureUnitOf(QSize size);

QColor backgroundOf(const Project& project);
/// Dark on a light colour, and light on a dark one.
QColor inkOn(const QColor& ground);

QColor qColourOf(glm::dvec3 colour);
glm::dvec3 colourOf(const QColor& colour);

} // namespace voxray
