#include "app/project/compiling/likely_scenes.hpp"

#include "render/cinematic/preview.hpp"

namespace voxray {

std::vector<ViewScene> likelyNextScenes(const Project& project) {
    if (project.layers.empty()) return {};
    Project changed = project;
    const auto inMode = [&](Mode mode) {
        changed.rendering.mode = mode;
        return sceneOf(changed, viewOf(changed, Pane::Volume));
    };
    const auto previewed = [&](Mode mode) {
        ViewScene scene = inMode(mode);
        scene.uncleaned = previewOf(scene.uncleaned);
        return scene;
    };
    std::vector<ViewScene> scenes{sceneOf(project, viewOf(project, Pane::Axial))};
    for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Isosurface, Mode::Average})
        scenes.push_back(inMode(mode));

    const ViewScene shown = previewed(project.rendering.mode);
    const std::vector<RenderLayer>& layers = shown.uncleaned.layers;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        RenderLayer& switched = scenes.emplace_back(shown).uncleaned.layers[index];
        (switched.geometry ? switched.geometry->isShown : switched.isVisible) ^= true;
    }
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (!layers[index].isScalar() || layers[index].geometry) continue;
        GradientOpacity& gradient =
            scenes.emplace_back(inMode(Mode::Composite)).uncleaned.layers[index].gradientOpacity;
        gradient = gradient.empty() ? GradientOpacity{{0, 0}, {1, 1}} : GradientOpacity{};
    }
    if (layers.size() == 1) scenes.emplace_back(shown).uncleaned.layers.push_back(layers.front());
    scenes.insert(scenes.end(), {previewed(Mode::Cinematic), inMode(Mode::Cinematic)});

    if (changed.layers.front().holdsGeometry()) return scenes;
    changed.layers.front().cleanups = {ComponentFilter{}};
    scenes.push_back(previewed(project.rendering.mode));
    return scenes;
}

} // namespace voxray
