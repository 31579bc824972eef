#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// The view that says most about a volume: from three quarters, or face on if it is flat.
Camera openingView(const VolumeInfo& volume);

/// The camera, looking the same way, at the centre. At zoom 1 the bounding sphere fills the picture's height.
Camera framingWhole(Camera camera, const Extent& extent, double zoom);

/// The project's camera, looking the same way, moved so that what it shows fills a picture of that shape.
Camera framingVisible(const Project& project, double widthOverHeight);

/// The corners of all layers.
std::vector<glm::dvec3> cornersOfLayers(const Project& project);

/// Points whose convex hull holds the visible layers' foreground. No change of their appearance moves it.
std::vector<glm::dvec3> hullOfContent(const Project& project);

/// Points whose convex hull holds what shows of the maps and labels that lie over other layers. Empty if there are
/// none.
std::vector<glm::dvec3> hullOfOverlays(const Project& project);

/// The least and the greatest coordinates along some axes.
struct OrientedBounds {
    glm::dvec3 low{0};
    glm::dvec3 high{0};

    glm::dvec3 size() const { return high - low; }
    glm::dvec3 middle() const { return (low + high) / 2.0; }
};

OrientedBounds boundsAlong(const glm::dmat3& axes, const std::vector<glm::dvec3>& points);

/// The project's slices, without their tilt, through the middle of the world's grid, and showing all of each.
Slices framingSlices(const Project& project);

} // namespace voxray
