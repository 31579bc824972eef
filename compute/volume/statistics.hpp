#pragma once

#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <optional>

namespace voxray {

/// Of the rescaled, finite values. Complex voxels count by their magnitude.
struct Statistics {
    double min = 0; ///< `min`, `max` and `mean` cover all channels and timepoints
    double max = 0;
    double mean = 0;
    /// Of the first channel and timepoint, weighted by value − `min`. Where all weights are zero, the volume's centre.
    glm::dvec3 centroidVoxel{0};
};

/// Of the finite values of all fields, before their rescale.
ValueRange storedRangeOf(const Volume& volume, const Progress& progress = {});

/// Nothing if no voxel is finite.
std::optional<Statistics> measure(const Volume& volume, const Progress& progress = {});

} // namespace voxray
