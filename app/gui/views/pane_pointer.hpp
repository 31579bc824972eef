#pragma once

#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/gui/views/handles.hpp"
#include "app/gui/views/tools.hpp"

class QMouseEvent;
class QWheelEvent;

namespace voxray {

/// Turns what the pointer does in one pane into edits of the document.
class PanePointer : public QObject {
    Q_OBJECT

public:
    PanePointer(QWidget& view, Pane pane, Document& document, Tools& tools, RenderThread& thread);

    PaneFrame frame() const;

    // What is being drawn, and is no part of the scene yet.
    const QPolygonF& lasso() const { return lasso_; }
    Measure growingMeasure() const;

signals:
    /// What is being drawn has changed.
    void changed();
    /// Nothing once the pointer has left the slice.
    void pointedAt(const std::optional<glm::dvec3>& point);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using Drag = std::function<void(QPointF from, QPointF to)>;

    Drag dragFor(const QMouseEvent& press);
    Drag layerDragFor(const QMouseEvent& press);
    Drag sliceDragFor(const QMouseEvent& press);
    Drag handleDragFor(const Handle& handle);
    Drag curveDragFor(const QMouseEvent& press);
    Drag lassoDrag();
    Drag lightDrag();
    void finishLasso();
    std::vector<Handle> handles() const;
    std::optional<glm::dvec3> pointAt(QPointF position) const;
    std::optional<Handle> handleAt(QPointF position) const;
    glm::dvec3 slicePointAt(QPointF position) const;
    void hover(QPointF position);
    void release(const QMouseEvent& event);
    void scroll(const QWheelEvent& event);
    void toggleLayout();
    void choose(glm::dvec3 point);
    void zoom(double factor, QPointF position);

    QWidget& view_;
    Pane pane_;
    Document& document_;
    Tools& tools_;
    RenderThread& thread_;
    Drag drag_;
    QPolygonF lasso_;
    QPointF pressedAt_;
    QPointF position_;
    bool hasMoved_ = false;
    int scrolledAngle_ = 0;
};

} // namespace voxray
