#pragma once

#include "app/project/project.hpp"

namespace voxray {

/// Later layers lie over earlier ones. The keyframes follow, and the world keeps its grid.
void moveLayer(Project& project, std::size_t from, std::size_t to);

} // namespace voxray
