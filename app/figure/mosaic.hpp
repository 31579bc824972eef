#pragma once

#include "app/project/defaults/framing.hpp"

namespace voxray {

/// The world's axis along which a mosaic's span is given: the nearest to its slices' normal.
int axisOfMosaic(const Project& project);

/// A point in each of its slices, in line with the middle of the world's grid. Without a span they are slices of that
/// grid, evenly spread within the content, or within its overlays if it has any, and so no more than those have.
std::vector<glm::dvec3> mosaicPointsOf(const Project& project, const std::vector<glm::dvec3>& content);

/// The first and the last slice's coordinate, whether those were given or chosen.
glm::dvec2 mosaicSpanOf(const Project& project);

/// Moves all of its slices by that many of the grid's, unless one would then leave the grid.
void shiftMosaic(Project& project, int steps);

} // namespace voxray
