#include "app/project/compiling/likely_scenes.hpp"

#include "app/project/view_scene.hpp"
#include "render/cinematic/preview.hpp"

namespace voxray {

std::vector<RenderScene> likelyNextScenes(const Project& project) {
    if (project.layers.empty()) return {};
    auto inMode = [changed = project](Mode mode) mutable {
        changed.rendering.mode = mode;
        return sceneOf(changed, viewOf(changed, Pane::Volume)).uncleaned;
    };
    std::vector<RenderScene> scenes{sceneOf(project, viewOf(project, Pane::Axial)).uncleaned};
    for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Isosurface, Mode::Average})
        scenes.push_back(inMode(mode));

    const RenderScene shown = previewOf(inMode(project.rendering.mode));
    for (std::size_t index = 0; index < shown.layers.size(); ++index)
        scenes.emplace_back(shown).layers[index].isVisible = !shown.layers[index].isVisible;
    for (std::size_t index = 0; index < shown.layers.size(); ++index) {
        if (!shown.layers[index].isScalar()) continue;
        GradientOpacity& gradient = scenes.emplace_back(inMode(Mode::Composite)).layers[index].gradientOpacity;
        gradient = gradient.empty() ? GradientOpacity{{0, 0}, {1, 1}} : GradientOpacity{};
    }
    if (shown.layers.size() == 1) scenes.emplace_back(shown).layers.push_back(shown.layers.front());

    const RenderScene cinematic = inMode(Mode::Cinematic);
    scenes.insert(scenes.end(), {previewOf(cinematic), cinematic});
    return scenes;
}

} // namespace voxray
