#pragma once

#include "app/figure/canvas.hpp"
#include "app/figure/ticks.hpp"

namespace voxray {

/// Round values within a range, at most `most`. With a hidden band they have its ends and none within it, and go on
/// from there in even steps where a round step can.
Ticks ticksOfBar(const ValueRange& values, const std::optional<ValueRange>& hidden, int most);

/// Whether the underlay keeps its bar beside those of other layers.
bool hasBaseColourBar(const Project& project);

/// One for each layer of the first pane that has a colour scale, if the project asks for them.
std::size_t colourBarCountOf(const Project& project);

/// The only one, in the pane's upper right corner, or that far below it.
void paintColourBarInCorner(const Canvas& canvas, const Project& project, double loweredBy);

/// The room that they need beside a figure of that height.
int legendWidthOf(const Project& project, int height, double unit);
void paintLegend(QPainter& painter, const Project& project, const QRect& legend, double unit);

} // namespace voxray
