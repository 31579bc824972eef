#pragma once

#include "app/project/measures/plot.hpp"

#include <QPainter>

namespace voxray {

struct PlotStyle {
    bool isDark = false;
    double unit = 1;                   ///< a pixel, on a screen
    std::optional<std::size_t> marked; ///< a sample, whose values the legend gives
};

/// With its charts above a common x axis. Returns where the samples lie: the first at the left edge, and
/// the last at the right.
QRectF paintPlot(QPainter& painter, const Plot& plot, const QRectF& rect, const PlotStyle& style);

/// A table, a picture or a PDF.
bool namesPlotFile(const QString& path);

/// In the format that the path names. A picture is on white, and holds no scene. Throws `Error`.
void writePlot(const Plot& plot, const QString& path, glm::ivec2 size, double dotsPerInch);

} // namespace voxray
