// From an object to its place, and back.
#pragma once

#include "app/project/project.hpp"
#include "compute/objects/shapes.hpp"

namespace voxray {

/// Puts the crosshair in one of the layer's objects. The views move only if it would be out of their sight, and the
/// slices zoom only if it would be a speck.
void lookAtObject(Project& project, const Layer& layer, const ObjectShape& shape);

/// The label of the voxel nearest to a point that is no background, within `reach` voxels along each axis.
std::optional<LabelId> labelNear(const Layer& layer, int timepoint, glm::dvec3 point, int reach);

} // namespace voxray
