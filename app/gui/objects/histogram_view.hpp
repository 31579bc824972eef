#pragma once

#include "app/project/layers/object_colouring.hpp"
#include "app/project/objects/listing.hpp"

#include <QWidget>

namespace voxray {

/// A column's histogram, across which a range can be dragged.
class HistogramView : public QWidget {
    Q_OBJECT

public:
    HistogramView();

    const ColumnHistogram& histogram() const { return histogram_; }
    void showHistogram(ColumnHistogram histogram);
    /// The bars outside it are dim. Its ends may be infinite.
    void showRange(const ValueRange& range);
    /// The bars take the objects' colours, unless it is null.
    void showColours(SharedColouring colouring);

signals:
    /// An end that is dragged off the bars is infinite, and a click makes both so.
    void rangeDragged(const ValueRange& range);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plotArea() const;
    ValueRange rangeDraggedTo(double x) const;

    ColumnHistogram histogram_;
    ValueRange range_{-HUGE_VAL, HUGE_VAL};
    SharedColouring colouring_;
    double pressedX_ = 0;
};

} // namespace voxray
