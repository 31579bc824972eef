#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

/// Of a slice, and of the lines that stand for it in the others.
QColor colourOfPlane(Pane slice);

void paintCrosshair(const Canvas& canvas, const Project& project, Pane pane);

/// Where the slice crosses it.
void paintCropBox(const Canvas& canvas, const Project& project, Pane slice);

/// Such as "Axial 23 / 44", "z = 12.0 mm (S)" and "W 80  L 40 HU". The window is that of `windowedLayerOf`.
QStringList sliceDetailsOf(const Project& project, Pane slice, std::optional<LayerId> selected = {});

/// The window goes `loweredBy` below the upper right corner, and the rest `raisedBy` above the lower left one.
void paintSliceDetails(const Canvas& canvas, const Project& project, Pane slice, std::optional<LayerId> selected,
                       double raisedBy, double loweredBy);

} // namespace voxray
