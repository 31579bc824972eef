#pragma once

#include "app/project/project.hpp"

#include <QString>

namespace voxray {

/// A point's coordinates, its voxel in the world's grid, and each visible layer's value or label there.
QString readoutAt(const Project& project, glm::dvec3 point);

} // namespace voxray
