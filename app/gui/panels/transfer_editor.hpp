#pragma once

#include "app/figure/canvas.hpp"
#include "app/gui/document.hpp"

#include <QWidget>

namespace voxray {

/// The selected layer's transfer function over its histogram. Below the curve are its colours, each with a marker, and
/// below those a bar that shifts and stretches the whole.
class TransferEditor : public QWidget {
    Q_OBJECT

public:
    explicit TransferEditor(Document& document);

    std::size_t selected() const;
    /// The point stays selected, wherever its value puts it.
    void replaceSelected(Layer& layer, const TransferPoint& point);

    QPointF positionOf(const TransferPoint& point) const;
    QRectF spanBar() const;

signals:
    void selectionChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    const TransferFunction& transfer() const { return document_.layer()->appearance.transfer; }
    QRectF plot() const;
    QRectF colourStrip() const;
    double xOf(double value) const;
    double valueAtX(double x) const;
    double opacityAtY(double y) const;
    std::optional<std::size_t> pointAt(QPointF position) const;

    void fitAxis();
    void select(std::size_t index);
    void removeSelected();
    void dragPoint(QPointF press);
    void dragSpan(QPointF press);
    void paintCurve(QPainter& painter) const;
    void paintSpan(QPainter& painter) const;

    Document& document_;
    ValueRange axis_{0, 1};
    std::size_t selected_ = 0;
    std::function<void(QPointF)> drag_;
};

} // namespace voxray
