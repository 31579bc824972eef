#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

/// The swept surface's curve, points and slab, on a slice.
void paintSweep(const Canvas& canvas, const Project& project, Pane pane);

/// Where a point of the curve shows on a slice: where the sweep through it crosses that.
glm::dvec3 sweptOntoSlice(const Project& project, Pane pane, glm::dvec3 point);

} // namespace voxray
