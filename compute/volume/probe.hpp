// Reads a field at scattered places, in boxes that hold little else. Neighbours in the list should be so in the volume.
#pragma once

#include "compute/volume/volume.hpp"

#include <span>

namespace voxray {

/// The rescaled value of each voxel. All must lie in the volume.
std::vector<double> valuesOfVoxels(const VolumeField& field, std::span<const glm::ivec3> voxels,
                                   const Progress& progress = {});

/// Trilinear, at places that are given in voxels. NaN beyond the volume's outer faces, and where a gap has a share.
std::vector<double> interpolatedValues(const VolumeField& field, std::span<const glm::dvec3> places,
                                       const Progress& progress = {});

} // namespace voxray
