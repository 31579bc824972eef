#pragma once

#include "app/gui/document.hpp"

#include <QWidget>

namespace voxray {

/// The range that the views show: a projection's where that is all there is to see, and else the slices'.
ValueRange shownRangeOf(const Project& project, const Layer& layer);

/// A layer's histogram in its own colours, with handles for its range and its threshold.
class RangeEditor : public QWidget {
    Q_OBJECT

public:
    /// For the layer of that id, or else for the selected one.
    explicit RangeEditor(Document& document, std::optional<LayerId> id = {});

    double xOf(double value) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    enum class Handle { Low, High, Threshold, Both };

    /// Null if it is gone, or holds no amounts.
    const Layer* layer() const;
    QRectF plot() const;
    Handle handleAt(double x) const;
    void fitAxis();
    void paintHandles(QPainter& painter, const RenderLayer& colours) const;

    Document& document_;
    std::optional<LayerId> id_;
    ValueRange axis_{0, 1};
    std::function<void(double x)> drag_;
};

} // namespace voxray
