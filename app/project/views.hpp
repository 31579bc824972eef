#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// Where a pane lies, in a grid of equal cells.
struct PaneCell {
    Pane pane = Pane::Volume;
    glm::ivec2 first{0};
    glm::ivec2 end{1};

    bool operator==(const PaneCell&) const = default;
};

struct Slab {
    double thickness = 0;
    Mode mode = Mode::Maximum; ///< what it shows, unless it is too thin for that to matter
};

/// A camera or a plane, and the layers that it shows.
struct View {
    Camera camera;
    std::optional<Slab> slab;     ///< about the plane of the camera's target; without one, the view is 3D
    std::optional<Sweep> surface; ///< which the slab follows instead of that plane
    std::vector<LayerId> layers;
};

/// With the visible layers.
View viewOf(const Project& project, Pane pane, double widthOverHeight = 1);

/// The panes of the project's layout. The last ends where the grid does. One stands for all of a mosaic's slices.
std::vector<PaneCell> cellsOf(const Project& project);
bool showsPane(const Project& project, Pane pane);

/// The slice that lies most nearly across the sweep's direction, on which its curve is drawn.
Pane paneOfCurve(const Project& project);

/// A slice's camera has its target in the slice. Axial is seen from below, coronal from the front, or both from the
/// other side if they are neurological, and sagittal from the left. The unrolled surface is seen as if it stood about
/// the origin, facing the front, and is fitted to its pane.
Camera cameraOfPane(const Project& project, Pane pane, double widthOverHeight = 1);

/// The point in the world that a pane other than the 3D view shows at a place of its picture. Nothing beside the
/// unrolled surface.
std::optional<glm::dvec3> pointInPane(const Project& project, Pane pane, const Camera& camera, glm::dvec2 place);

/// How far one step through the slices goes: a voxel of the world's grid, across that pane and towards a radiologist's
/// eye.
glm::dvec3 sliceStepOf(const Project& project, Pane pane);

/// How many steps lead from a point to the planes through the volume's outermost voxel centres.
ValueRange stepsAcross(const VolumeInfo& volume, glm::dvec3 from, glm::dvec3 step);

/// The reach at which the sweep spans the world's grid.
glm::dvec2 fullReachOf(const Project& project);

} // namespace voxray
