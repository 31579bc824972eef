#pragma once

#include "app/project/project.hpp"
#include "render/scene/render_scene.hpp"

namespace voxray {

/// What one change of layout, mode, preset or layer would have a view draw, with the likeliest and cheapest first.
std::vector<RenderScene> likelyNextScenes(const Project& project);

} // namespace voxray
