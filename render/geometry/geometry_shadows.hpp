#pragma once

#include "render/scene/render_scene.hpp"

namespace voxray {

/// The optical depth across each of a grid's cubic cells, x fastest, that stands for the scene's geometry in the light
/// volumes.
std::vector<float> opticalDepthOfGeometry(const RenderScene& scene, glm::ivec3 size, const glm::dmat4& cellFromWorld);

} // namespace voxray
