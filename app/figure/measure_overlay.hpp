#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

inline bool hasMeasures(const Project& project) {
    return !project.annotations.measures.empty();
}

/// Those that the pane shows.
void paintMeasures(const Canvas& canvas, const Project& project, Pane pane);

/// Whether a slice passes through all of the measure's points. The 3D view shows every measure.
bool showsMeasure(const Project& project, Pane pane, const Measure& measure);

/// It may be unfinished.
void paintMeasure(const Canvas& canvas, const Project& project, const Measure& measure);

/// Such as "12.5 mm" or "90.0°".
QString textOfMeasure(const Project& project, const Measure& measure);

/// With the world's unit.
QString textOfLength(const Project& project, double length);

} // namespace voxray
