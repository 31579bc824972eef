#pragma once

#include "app/figure/canvas.hpp"

namespace voxray {

/// A point in a pane that can be dragged.
struct Handle {
    QString name; ///< of the edit
    glm::dvec3 point;
    /// Puts it in its new place, given how far the pointer has gone since the drag began.
    std::function<void(Project&, QPointF moved)> drag;
    std::function<void(Project&)> remove; ///< if a right click can
};

/// How far a point of the target's plane goes with the pointer.
glm::dvec3 inViewPlane(const PaneFrame& frame, QPointF moved);

/// One on each face of the crop box, and for each clip plane one that slides it and one that turns it. A slice has one
/// on each side of the box that it crosses.
std::vector<Handle> cutHandlesOf(const Project& project, Pane pane, const PaneFrame& frame);

void paintCuts(const Canvas& canvas, const Project& project, Pane pane);

} // namespace voxray
