// Which programs a scene needs, found without knowing the kernels and without touching its voxels.
#pragma once

#include "app/project/view_scene.hpp"
#include "render/render_options.hpp"

namespace voxray {

/// Scenes of one kind very likely take the same programs. Where they do not, a launch finds its own lacking.
using SceneKind = std::vector<int>;

SceneKind sceneKindOf(const ViewScene& scene);

/// A scene of the same kind, with only a few blank voxels. It is in bricks if the scene would be on that device.
ViewScene standInFor(ViewScene scene, const Device& device);

// Those that would have to be compiled, by a dry run.

std::vector<ProgramSource> programsLackedForPicture(const ViewScene& standIn, const Device& device,
                                                    const RenderOptions& options, int antialias = 1);
/// A view in bricks draws its overview too.
std::vector<ProgramSource> programsLackedForView(const ViewScene& standIn, const Device& device,
                                                 const RenderOptions& options);

} // namespace voxray
