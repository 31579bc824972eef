#pragma once

#include "compute/volume/field.hpp"

namespace voxray {

/// A field of edited voxels, whose summary the editor knows. No voxel is read.
std::shared_ptr<const Field> editedField(Volume volume, FieldIndex index, Summary summary,
                                         std::shared_ptr<const VoxelSource> origin);

} // namespace voxray
