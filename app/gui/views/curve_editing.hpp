#pragma once

#include "app/gui/views/handles.hpp"

namespace voxray {

/// Drops the curve, so that a new one can be drawn on that slice.
void startCurve(Project& project, Pane slice);

/// Between two points if it lies about on the way from one to the other, and otherwise at the end. Returns its index.
std::size_t addCurvePoint(Project& project, glm::dvec3 point);

/// One for each point, in their order.
std::vector<Handle> curveHandlesOf(const Project& project, Pane slice, const PaneFrame& frame);

} // namespace voxray
