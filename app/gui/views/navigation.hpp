#pragma once

#include "app/project/project.hpp"

// Ways of looking around, for the pointer and for the menus alike.
namespace voxray {

/// Keeps what shows at `place` there. The unrolled surface is fitted to its pane, so that one's shape matters.
void zoomPane(Project& project, Pane pane, double widthOverHeight, double factor, glm::dvec2 place = {0, 0});
void panPane(Project& project, Pane pane, double widthOverHeight, glm::dvec2 shift);

/// Stops at the volume's ends. In a mosaic it moves all of its slices.
void stepSlice(Project& project, Pane pane, int steps);

/// Turns all three slices about that one's normal, so that its picture turns counter-clockwise about the crosshair.
void tiltSlices(Project& project, Pane pane, double degrees);

/// Turns the layer about its centre and the line of sight, counter-clockwise in the camera's picture.
void turnLayer(Layer& layer, const Camera& camera, double degrees);

/// Keeps the projection, and frames what is visible.
void lookFrom(Project& project, Camera direction, double widthOverHeight);

// The picture as a map of where the key light comes from: the eye is in its middle, and what is behind the volume is
// far from there.
void putLightAt(Project& project, glm::dvec2 place);
glm::dvec2 placeOfLight(const Project& project);

/// Unless it is one of several that are shown.
void show3d(Project& project);

/// To the right widens the window, and up darkens the picture.
void dragWindow(Layer& layer, glm::dvec2 shift);

/// Through the crosshair, removing the side nearest to the eye.
void addClipPlane(Project& project);

} // namespace voxray
