#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

struct Wall {
    double thickness = 0;
    glm::ivec3 middle{0}; ///< a voxel in it
};

/// In a map of local thickness, which is 0 or NaN outside the part. The map's least values lie at edges and corners,
/// where no large ball fits, so a wall is only where nothing within half its thickness is much thicker. That holds for
/// a wedge of up to about 20°. Nothing if the map is empty.
std::optional<Wall> thinnestWallOf(const VolumeField& thickness, const Progress& progress = {});

} // namespace voxray
