// Which programs a scene needs, found without knowing the kernels and without touching its voxels.
#pragma once

#include "render/render_options.hpp"
#include "render/scene/render_scene.hpp"

namespace voxray {

/// Scenes of one kind very likely take the same programs. Where they do not, the first launch waits for its own.
using SceneKind = std::vector<int>;

SceneKind sceneKindOf(const RenderScene& scene);

/// A scene of the same kind, with only a few blank voxels.
RenderScene standInFor(RenderScene scene);

/// Those that `Renderer::picture` would have to compile, by a dry run. Cleanups and bricks are not foreseen.
std::vector<ProgramSource> programsLackedFor(const RenderScene& standIn, const Device& device,
                                             const RenderOptions& options, int antialias = 1);

} // namespace voxray
