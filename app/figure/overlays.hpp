#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

inline constexpr QColor measureColour(0xff, 0xd2, 0x3f);

inline bool hasOverlays(const Scene& scene) {
    return scene.overlays != Overlays{} || !scene.measures.empty() || scene.layout == Layout::Curved;
}

/// Draws the measures, and the overlays that the scene asks for. The window and the exports both call this.
void paintOverlays(QPainter& painter, const Scene& scene, Pane pane, const QRectF& rect);

/// Whether a slice passes through all of the measure's points. The 3D view shows every measure.
bool showsMeasure(const Scene& scene, Pane pane, const Measure& measure);

/// Such as "12.5 mm" or "90.0°".
QString textOfMeasure(const Scene& scene, const Measure& measure);

/// Such as "3 / 40", or "0:01:30" where the time between timepoints is known.
QString textOfTime(const Scene& scene);

} // namespace voxray
