#pragma once

#include "app/gui/views/handles.hpp"

namespace voxray {

/// Drops the curve, so that a new one can be drawn on that slice.
void startCurve(Scene& scene, Pane slice);

/// Between two points if it lies about on the way from one to the other, and otherwise at the end. Returns its index.
std::size_t addCurvePoint(Scene& scene, glm::dvec3 point);

/// One for each point, in their order.
std::vector<Handle> curveHandlesOf(const Scene& scene, Pane slice, const PaneFrame& frame);

} // namespace voxray
