#pragma once

#include "app/project/project.hpp"

#include <QString>

namespace voxray {

/// Its value or label there. Empty outside it, or where reading would keep the pointer waiting.
QString readoutOfLayer(const Project& project, const Layer& layer, glm::dvec3 point);

/// A point's coordinates, each visible layer's name with its value or label there, and its voxel in the world's grid.
QString readoutAt(const Project& project, glm::dvec3 point);

} // namespace voxray
