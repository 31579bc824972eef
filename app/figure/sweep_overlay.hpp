#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

inline constexpr QColor sweepColour(0x5c, 0xe0, 0xb8);

/// The swept surface as a veil in the 3D view, and its curve, points and slab on a slice.
void paintSweep(const Canvas& canvas, const Project& project, Pane pane);

/// Where a point of the curve shows on a slice: where the sweep through it crosses that.
glm::dvec3 sweptOntoSlice(const Project& project, Pane pane, glm::dvec3 point);

} // namespace voxray
