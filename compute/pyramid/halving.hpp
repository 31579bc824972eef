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

/// Whole slices of one level as those of the next: the mean of each two neighbours, or the first of them. An odd last
/// one stays as it is.
Array halved(const Array& slices, const PyramidLevel& from, const PyramidLevel& to, Interpolation interpolation);

} // namespace voxray
