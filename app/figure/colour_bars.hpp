#pragma once

#include "app/figure/canvas.hpp"
#include "app/figure/ticks.hpp"

namespace voxray {

/// Round values within a range, at most `most`. With a hidden band they have its ends and the range's, and none within
/// it or close beside it.
Ticks ticksOfBar(const ValueRange& values, const std::optional<ValueRange>& hidden, int most);

/// Over the pane's upper right corner, one for each visible layer that has a colour scale.
void paintColourBars(const Canvas& canvas, const Project& project, Pane pane);

/// The room that they need beside a figure of that height: 0 if the project asks for none.
int legendWidthOf(const Project& project, int height, double unit);
void paintLegend(QPainter& painter, const Project& project, const QRect& legend, double unit);

} // namespace voxray
