#pragma once

#include "app/project/measures/plot.hpp"

#include <QWidget>

namespace voxray {

/// A plot whose legend gives the values under the pointer, or else words in its place.
class PlotView : public QWidget {
    Q_OBJECT

public:
    PlotView();

    const std::optional<Plot>& plot() const { return plot_; }
    void showPlot(Plot plot);
    void showWords(const QString& words);
    /// The sample whose values are given while the pointer is elsewhere.
    void mark(std::optional<std::size_t> sample);

signals:
    void picked(std::size_t sample);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void leaveEvent(QEvent* event) override;

private:
    std::optional<Plot> plot_;
    QString words_;
    QRectF samples_;
    std::optional<std::size_t> marked_;
    std::optional<std::size_t> pointedAt_;
};

} // namespace voxray
