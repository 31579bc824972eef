#pragma once

#include "app/project/project.hpp"
#include "app/project/view_scene.hpp"

namespace voxray {

/// What one change of layout, mode, preset, layer or cleanup would have a view draw, with the likeliest and cheapest
/// first.
std::vector<ViewScene> likelyNextScenes(const Project& project);

} // namespace voxray
