#pragma once

#include "app/project/views.hpp"

#include <QStringList>

// How the slices lie in the world's grid, and what they are called.
namespace voxray {

/// The least turn of the world's axes that lays two of them in the planes of the volume's own slices.
glm::dmat3 acquiredAxesOf(const VolumeInfo& volume);

/// Before the tilt: the world's axes, or the acquired ones. Those are as the file has them, so that a layer that is
/// turned is seen to turn.
glm::dmat3 sliceAxesOf(const Project& project);

/// It points up the x, y or z axis, whichever side the slice is seen from.
glm::dvec3 normalOfSlice(const Project& project, Pane pane);

/// The slice whose normal lies nearest to that direction.
Pane paneAcross(const Project& project, glm::dvec3 direction);

/// The slices that a pane steps through, in the order of the world's grid.
struct SliceStack {
    glm::dvec3 step{0};
    int count = 1;
    double place = 0;      ///< of the crosshair, in steps from the first
    bool isOfGrid = false; ///< each is a plane of voxels

    /// Of the slice nearest to the crosshair, from 0. It may lie outside the stack.
    int index() const { return static_cast<int>(std::clamp(std::floor(place + 0.5), -1e9, 1e9)); }
};

SliceStack sliceStackOf(const Project& project, Pane pane);

/// While the slices lie as they were acquired, the point moved onto the nearest of the file's own, if those are thick:
/// between two, a slice would show both at once.
glm::dvec3 onAcquiredSlice(const Project& project, glm::dvec3 point);

/// Where one face of a box meets a plane.
struct FaceCrossing {
    int face = 0; ///< twice its axis, plus 1 for the upper one
    glm::dvec3 from{0};
    glm::dvec3 to{0};
};

/// Of the box from `low` to `high`, in the space that the matrix maps to the world, with the pane's slice.
std::vector<FaceCrossing> crossingsOfBox(const Project& project, Pane pane, const glm::dmat4& worldFromBox,
                                         glm::dvec3 low, glm::dvec3 high);

/// "Axial", "Coronal" and "Sagittal", or "XY", "XZ" and "YZ" for data with no anatomy.
QStringList planeTitles(bool hasAnatomy);
QString titleOfSlice(const Project& project, Pane pane);
/// In the order of `Layout`.
QStringList layoutTitles(bool hasAnatomy);

} // namespace voxray
