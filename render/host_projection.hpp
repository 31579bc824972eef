#pragma once

#include "render/scene/render_scene.hpp"

#include <optional>

namespace voxray {

/// A rough picture of a scene in `Mode::Maximum`, made without a device: few samples a ray, each of the nearest voxel.
/// It is laid out as `Renderer::picture` is, and opaque. It reads each field whole, so see `CoarseCopies`. Nothing if
/// the scene is unrolled.
std::optional<Array> projectOnHost(const RenderScene& scene, glm::ivec2 size);

} // namespace voxray
