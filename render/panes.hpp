#pragma once

#include "render/scene/scene.hpp"

namespace voxray {

/// Where a pane lies, in a grid of equal cells.
struct PaneCell {
    Pane pane = Pane::Volume;
    glm::ivec2 first{0};
    glm::ivec2 end{1};

    bool operator==(const PaneCell&) const = default;
};

/// The panes of the scene's layout. The last ends where the grid does.
std::vector<PaneCell> cellsOf(const Scene& scene);

/// The slice that lies most nearly across the sweep's direction, on which its curve is drawn.
Pane paneOfCurve(const Scene& scene);

/// A slice's camera has its target in the slice. Axial is seen from below, coronal from the front, sagittal from the
/// left. The unrolled surface is seen as if it stood about the origin, facing the front, and is fitted to its pane.
Camera cameraOfPane(const Scene& scene, Pane pane, double widthOverHeight = 1);

/// The point in the world that a pane other than the 3D view shows at a place of its picture. Nothing beside the
/// unrolled surface.
std::optional<glm::dvec3> pointInPane(const Scene& scene, Pane pane, const Camera& camera, glm::dvec2 place);

/// The surface's u and v at a place in the unrolled pane's picture.
glm::dvec2 parametersAt(const Unrolling& flat, const Camera& camera, glm::dvec2 place);

/// What the renderer draws for a pane, and nothing else, so that two are equal whenever their pictures must be. A slice
/// is a projection between two clip planes.
Scene sceneOfPane(const Scene& scene, Pane pane, double widthOverHeight = 1);

/// How far one step through the slices goes: a voxel of the first layer, across that pane.
glm::dvec3 sliceStepOf(const Scene& scene, Pane pane);

/// How many steps lead from a point to the planes through the volume's outermost voxel centres.
ValueRange stepsAcross(const VolumeInfo& volume, glm::dvec3 from, glm::dvec3 step);

/// The reach at which the sweep spans the first layer.
glm::dvec2 fullReachOf(const Scene& scene);

} // namespace voxray
