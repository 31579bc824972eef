#pragma once

#include "app/figure/canvas.hpp"
#include "app/project/measures/values.hpp"
#include "app/project/measures/wording.hpp"

namespace voxray {

inline bool hasMeasures(const Project& project) {
    return !project.annotations.measures.empty();
}

/// What the window adds to measures. An export has none of it, and reads the voxels as it paints.
struct MeasureDisplay {
    std::optional<std::size_t> selected;
    /// By the measure's index. Nothing while they are being read.
    std::function<std::optional<MeasuredValues>(std::size_t, std::span<const MeasuredChannel>)> values;
};

/// Those that the pane shows.
void paintMeasures(const Canvas& canvas, const Project& project, Pane pane, const MeasureDisplay& display = {});

/// Whether a slice passes through all of the measure's points. The 3D view shows every measure.
bool showsMeasure(const Project& project, Pane pane, const Measure& measure);

/// One that is being drawn, and may lack points.
void paintMeasure(const Canvas& canvas, const Project& project, const Measure& measure);

/// Its lines in the pane, closed if it is a region. Empty if a part is behind the eye.
QPolygonF shownOutlineOf(const Measure& measure, const PaneFrame& frame);

/// Where it can be dragged. A region's centre comes first, and its corners, or four points of a circle, follow.
std::vector<glm::dvec3> gripsOf(const Measure& measure);

} // namespace voxray
