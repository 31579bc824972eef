#pragma once

#include "compute/progress.hpp"
#include "compute/surfaces/mesh.hpp"
#include "compute/volume/half_spaces.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

struct IsosurfaceOptions {
    double level = 0.5;
    bool enclosesLower = false; ///< the values up to the level, instead of those from it up
    HalfSpaces within;
};

/// The closed surface around those values, by marching cubes: each edge belongs to two triangles. It is capped where it
/// meets a plane, a gap or the volume's faces.
Mesh isosurfaceOf(const Volume& volume, FieldIndex field, const IsosurfaceOptions& options,
                  const Progress& progress = {});

} // namespace voxray
