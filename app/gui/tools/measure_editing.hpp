// Changing measures that are drawn already.
#pragma once

#include "app/gui/tools/tool.hpp"
#include "app/gui/views/handles.hpp"

namespace voxray {

/// The grips of the measures that a slice shows.
std::vector<Handle> measureHandlesOf(const Project& project, Pane pane, const PaneFrame& frame);

/// A press on a measure's line selects it, and moves it whole. Nothing if there is none.
std::optional<Drag> dragOfMeasureAt(PanePointer& pointer, QPointF position);

double distanceToSegment(QPointF point, QPointF from, QPointF to);

Measure shifted(Measure measure, glm::dvec3 shift);

/// Takes the slices to it, and tilts them if none of them would show it otherwise.
void goToMeasure(Project& project, std::size_t index);

} // namespace voxray
