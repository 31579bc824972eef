#pragma once

#include "render/scene/scene.hpp"

// Ways of looking around, for the pointer and for the menus alike.
namespace voxray {

/// Keeps what shows at `place` there. The unrolled surface is fitted to its pane, so that one's shape matters.
void zoomPane(Scene& scene, Pane pane, double widthOverHeight, double factor, glm::dvec2 place = {0, 0});
void panPane(Scene& scene, Pane pane, double widthOverHeight, glm::dvec2 shift);

/// Stops at the volume's ends.
void stepSlice(Scene& scene, Pane pane, int steps);

/// Turns all three slices about that one's normal, so that its picture turns counter-clockwise about the crosshair.
void tiltSlices(Scene& scene, Pane pane, double degrees);

/// Turns the layer about its centre and the line of sight, counter-clockwise in the camera's picture.
void turnLayer(Layer& layer, const Camera& camera, double degrees);

/// Keeps the projection, and frames what is visible.
void lookFrom(Scene& scene, Camera direction, double widthOverHeight);

// The picture as a map of where the key light comes from: the eye is in its middle, and what is behind the volume is
// far from there.
void putLightAt(Scene& scene, glm::dvec2 place);
glm::dvec2 placeOfLight(const Scene& scene);

/// Opens a lens that is shut, or nothing would change.
void focusOn(Scene& scene, glm::dvec3 point);

/// To the right widens the window, and up darkens the picture.
void dragWindow(Layer& layer, glm::dvec2 shift);

/// Through the crosshair, removing the side nearest to the eye.
void addClipPlane(Scene& scene);

} // namespace voxray
