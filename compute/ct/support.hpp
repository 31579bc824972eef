// An iterative method must account for all of the matter that its rays cross, or it puts that into the voxels that it
// has. So it works on more than the grid that is wanted: on the whole width of the object, and as high as its rays
// reach.
#pragma once

#include "compute/ct/reconstruction.hpp"
#include "compute/ct/survey.hpp"

namespace voxray {

/// The rays that see a wanted grid.
struct UsedRays {
    std::vector<int> places; ///< among the orbit's views
    Band rows;
    glm::ivec2 bin{1};     ///< how many pixels are averaged, where they are finer than the voxels
    glm::dvec2 pixelMm{1}; ///< of those averages, in the middle of the grid
    Cylinder wanted;
};

UsedRays usedRaysOf(const Orbit& orbit, const Reconstruction& how);

/// Where the rays may meet matter.
Cylinder supportOf(const Orbit& orbit, const UsedRays& rays, const ScanSurvey& survey);

/// The wanted grid's lattice over the support. Where that is much finer than the pixels, it has every so many voxels.
VolumeInfo gridOverSupport(const VolumeInfo& wanted, const Cylinder& support, const UsedRays& rays);

} // namespace voxray
