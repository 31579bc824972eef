#pragma once

#include "compute/progress.hpp"
#include "compute/surfaces/mesh.hpp"
#include "compute/volume/half_spaces.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

struct LabelledVoxels {
    VolumeField mask; ///< bytes; only the voxels that are not 0 count
    /// Whole numbers from 0 on the same grid, which tell the labels apart. Without them, the mask is one label.
    std::optional<VolumeField> indices;
    HalfSpaces within;
};

struct LabelSurfaces {
    Mesh mesh; ///< in voxel coordinates, with each vertex halfway between a voxel of its label and one that is not
    std::vector<std::uint32_t> indexOfVertex;
    /// Over a closed shell, these add up to the number of voxels that it encloses, negative for a cavity.
    std::vector<double> voxelsOfVertex;
};

/// A closed surface around each label, which shares no vertex with another's, by discrete marching cubes.
LabelSurfaces surfacesOfLabels(const LabelledVoxels& labels, const Progress& progress = {});

} // namespace voxray
