#pragma once

#include "kernels/render/cinematic/parameters.h"
#include "render/scene/scene.hpp"

namespace voxray {

kernel::Lens lensOf(const Photography& photography, double focusDepth);

/// The scene's lights and lens, as the path tracer reads them. Without a point to focus on, the lens is a pinhole.
kernel::Studio studioOf(const Scene& scene);

/// What stands in for a cinematic scene while it moves: the same matter, composited in much the same light.
Scene previewOf(Scene scene);

/// Whether two cinematic scenes differ only in what is done to their paths' sums.
bool shareTheirPaths(Scene one, const Scene& other);

} // namespace voxray
