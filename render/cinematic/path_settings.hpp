#pragma once

#include "kernels/render/cinematic/parameters.h"
#include "render/scene/render_scene.hpp"

namespace voxray {

kernel::Lens lensOf(const CinematicSettings& cinematic, double focusDepth);

/// The scene's lights and lens, as the path tracer reads them. Without a point to focus on, the lens is a pinhole.
kernel::PathSettings pathSettingsOf(const RenderScene& scene);

} // namespace voxray
