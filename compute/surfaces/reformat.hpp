#pragma once

#include "compute/surfaces/spline_surface.hpp"

namespace voxray {

inline constexpr int maxSlabInVoxels = 4096;

struct Reformatting {
    glm::ivec2 size{1};
    double thickness = 0;      ///< along the normal, half on each side
    bool takesMaximum = false; ///< of the slab, instead of its mean
    int timepoints = 1;        ///< over which t goes from 0 to 1; the volume has as many, or one
    glm::dvec2 lengths{1};     ///< from `lengthsOf`; the spacing is these over the steps between pixels
};

/// The t of one of several timepoints.
inline double parameterOfTimepoint(int timepoint, int timepoints) {
    return timepoints > 1 ? static_cast<double>(timepoint) / (timepoints - 1) : 0;
}

/// The mean lengths of the lines along u, and of those along v, at the start.
glm::dvec2 lengthsOf(Workspace& workspace, const SplineSurface& surface);

/// The volume's values on the surface, sampled trilinearly, as floats in one slice: u along x and v along y. Outside
/// the volume they are NaN. A label map gives the nearest voxel's label, and the highest in a slab.
Volume reformatted(Workspace& workspace, const Volume& volume, const SplineSurface& surface, const Reformatting& how);

} // namespace voxray
