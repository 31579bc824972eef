#pragma once

#include "kernels/render/cinematic/parameters.h"
#include "render/scene/scene.hpp"

namespace voxray {

kernel::Lens lensOf(const Photography& photography, double focusDepth);

/// The scene's lights and lens, as the path tracer reads them. Without a point to focus on, the lens is a pinhole.
kernel::Studio studioOf(const Scene& scene);

} // namespace voxray
