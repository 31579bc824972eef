#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

struct PyramidLevel {
    glm::ivec3 size;
    glm::ivec3 shrink{1}; ///< how many of the finest voxels one of these spans
};

/// From the finest, until no axis is longer than `coarsestLength`. Each level halves only the axes with the shortest
/// steps, so that thick slices are kept until the voxels have become cubes.
std::vector<PyramidLevel> pyramidOf(glm::ivec3 size, glm::dvec3 spacing, int coarsestLength);

/// Whole slices of one level as those of the next: the mean of the voxels that each covers, or the most frequent one.
/// A mean leaves out what is not finite or is `padding`, in stored values, unless there is nothing else.
Array halved(const Array& slices, const PyramidLevel& from, const PyramidLevel& to, Interpolation interpolation,
             const std::optional<ValueRange>& padding = {});

} // namespace voxray
