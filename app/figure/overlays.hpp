#pragma once

#include "app/figure/measure_overlay.hpp"

namespace voxray {

inline bool hasOverlays(const Project& project) {
    return project.annotations.overlays != Overlays{} || hasMeasures(project) || project.views.layout == Layout::Curved;
}

/// Draws the measures, and the overlays that the project asks for. The window and the exports both call this.
void paintOverlays(QPainter& painter, const Project& project, Pane pane, const QRectF& rect);

/// Such as "3 / 40", or "0:01:30" where the time between timepoints is known.
QString textOfTime(const Project& project);

} // namespace voxray
