#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// What stands in for a cinematic scene while it moves: the same medium, composited in much the same light.
RenderScene previewOf(RenderScene scene);

/// Whether two cinematic scenes differ only in what is done to their paths' sums.
bool shareTheirPaths(RenderScene one, const RenderScene& other);

} // namespace voxray
