#pragma once

#include "render/scene/scene.hpp"

namespace voxray {

/// What stands in for a cinematic scene while it moves: the same matter, composited in much the same light.
Scene previewOf(Scene scene);

/// Whether two cinematic scenes differ only in what is done to their paths' sums.
bool shareTheirPaths(Scene one, const Scene& other);

} // namespace voxray
