#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// The view that says most about a volume: from three quarters, or face on if it is flat.
Camera openingView(const VolumeInfo& volume);

/// The camera, looking the same way, at the centre. At zoom 1 the bounding sphere fills the picture's height.
Camera framingWhole(Camera camera, const Extent& extent, double zoom);

/// The project's camera, looking the same way, moved so that what it shows fills a picture of that shape.
Camera framingVisible(const Project& project, double widthOverHeight);

/// The project's slices, upright, through the middle of the world's grid, and showing all of each.
Slices framingSlices(const Project& project);

} // namespace voxray
