#pragma once

#include "app/gui/display/viewport.hpp"
#include "app/gui/document.hpp"
#include "app/gui/views/handles.hpp"
#include "app/gui/views/tools.hpp"

namespace voxray {

/// One pane of the document, with its overlays, and what the pointer does there.
class PaneView : public Viewport {
    Q_OBJECT

public:
    PaneView(Document& document, Tools& tools, RenderThread& thread, Pane pane);

    Pane pane() const { return pane_; }
    PaneFrame frame() const;

    /// Hands the document's scene to the pacer, unless the picture would be the same.
    void showDocument();
    void paintOver(QPainter& painter) const;

signals:
    /// Nothing once the pointer has left the slice.
    void pointedAt(const std::optional<glm::dvec3>& point);

protected:
    bool event(QEvent* event) override;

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
    double widthOverHeight() const { return static_cast<double>(width()) / height(); }
    std::optional<glm::dvec3> pointAt(QPointF position) const;
    std::optional<Handle> handleAt(QPointF position) const;
    glm::dvec3 slicePointAt(QPointF position) const;
    void hover(QPointF position);
    void release(const QMouseEvent& event);
    void scroll(const QWheelEvent& event);
    void toggleLayout();
    void choose(glm::dvec3 point);
    void zoom(double factor, QPointF position);

    Document& document_;
    Tools& tools_;
    RenderThread& thread_;
    Pane pane_;
    QWidget* overlay_;
    Scene drawn_;
    Drag drag_;
    QPolygonF lasso_;
    QPointF pressedAt_;
    QPointF pointer_;
    bool hasMoved_ = false;
    int scrolledAngle_ = 0;
};

} // namespace voxray
