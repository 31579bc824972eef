#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

inline bool hasOverlays(const Project& project) {
    return project.annotations.overlays != Overlays{} || !project.annotations.measures.empty() ||
           project.views.layout == Layout::Curved;
}

/// Draws the measures, and the overlays that the project asks for. The window and the exports both call this.
void paintOverlays(QPainter& painter, const Project& project, Pane pane, const QRectF& rect);

/// Whether a slice passes through all of the measure's points. The 3D view shows every measure.
bool showsMeasure(const Project& project, Pane pane, const Measure& measure);

/// It may be unfinished.
void paintMeasure(const Canvas& canvas, const Project& project, const Measure& measure);

/// Such as "12.5 mm" or "90.0°".
QString textOfMeasure(const Project& project, const Measure& measure);

/// Such as "3 / 40", or "0:01:30" where the time between timepoints is known.
QString textOfTime(const Project& project);

} // namespace voxray
