#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

/// A point in a pane that can be dragged.
struct Handle {
    QString name; ///< of the edit
    glm::dvec3 point;
    /// Changes the scene as it was when the drag began, given how far the pointer has gone since.
    std::function<void(Scene&, QPointF moved)> drag;
    std::function<void(Scene&)> remove; ///< if a right click can
};

/// How far a point of the target's plane goes with the pointer.
glm::dvec3 inViewPlane(const PaneFrame& frame, QPointF moved);

/// One on each face of the crop box, and for each clip plane one that slides it and one that turns it.
std::vector<Handle> cutHandlesOf(const Scene& scene, const PaneFrame& frame);

/// The points of the measures that a slice shows.
std::vector<Handle> measureHandlesOf(const Scene& scene, Pane pane, const PaneFrame& frame);

void paintCuts(const Canvas& canvas, const Scene& scene);

} // namespace voxray
