#pragma once

#include "app/project/project.hpp"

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
    Canvas(QPainter& target, const Project& project, Pane pane, const QRectF& rect);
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

    QPainter& painter;
    PaneFrame frame;
    double unit;  ///< a pixel, in a pane of the usual size
    QRectF inner; ///< within the margins
    QColor ink;
};

QColor qColourOf(glm::dvec3 colour);
glm::dvec3 colourOf(const QColor& colour);

} // namespace voxray
