#include "app/project/keyframes.hpp"

#include "app/project/layers/labels.hpp"

namespace voxray {

void addKeyframe(std::vector<Keyframe>& keyframes, const Project& state) {
    const Keyframe* const before = keyframes.empty() ? nullptr : &keyframes.back();
    const auto part = [&]<class Part>(const Part& own, Shared<Part> Keyframe::*member) {
        return Shared(own, before != nullptr ? &(before->*member) : nullptr);
    };
    std::vector<Shared<Layer>> layers;
    for (const Layer& layer : state.layers) {
        const bool hasFormer = before != nullptr && layers.size() < before->layers.size();
        layers.emplace_back(layer, hasFormer ? &before->layers[layers.size()] : nullptr);
    }
    keyframes.push_back({part(state.world, &Keyframe::world), std::move(layers), part(state.views, &Keyframe::views),
                         part(state.rendering, &Keyframe::rendering), part(state.cuts, &Keyframe::cuts),
                         part(state.annotations, &Keyframe::annotations)});
}

Project stateOf(const Keyframe& keyframe) {
    const auto& [world, layers, views, rendering, cuts, annotations, seconds] = keyframe;
    Project state{*world, {}, *views, *rendering, *cuts, *annotations};
    for (const Shared<Layer>& layer : layers) state.layers.push_back(*layer);
    return state;
}

Project asInMovie(const Project& project, Project state) {
    state.views.layout = project.views.layout;
    state.views.mosaic = project.views.mosaic;
    state.views.comparison.split = project.views.comparison.split;
    state.views.comparison.hasGreyChannels = project.views.comparison.hasGreyChannels;
    state.annotations.overlays = project.annotations.overlays;
    state.rendering.background = project.rendering.background;
    return state;
}

Project inState(const Project& project, Project state) {
    state.keyframes = project.keyframes;
    // Layers that came later are kept, but are no part of that state.
    for (const Layer& layer : project.layers)
        if (findLayer(state, layer.id) == nullptr) state.layers.emplace_back(layer).isVisible = false;
    return state;
}

Project atKeyframe(const Project& project, std::size_t index) {
    return inState(project, asInMovie(project, stateOf(project.keyframes.at(index))));
}

double secondsBefore(const Project& project, std::size_t index) {
    double seconds = 0;
    for (const Keyframe& keyframe : std::span(project.keyframes).first(index)) seconds += keyframe.seconds;
    return seconds;
}

double secondsOfKeyframes(const Project& project) {
    return project.keyframes.empty() ? 0 : secondsBefore(project, project.keyframes.size() - 1);
}

void changeKeyframes(Project& project, const std::function<void(Project& state)>& change) {
    std::vector<Keyframe> changed;
    for (const Keyframe& keyframe : project.keyframes) {
        Project state = stateOf(keyframe);
        change(state);
        if (state.layers.empty()) continue;
        addKeyframe(changed, state);
        changed.back().seconds = keyframe.seconds;
    }
    project.keyframes = std::move(changed);
}

void renewVoxelsInKeyframes(Project& project, const Layer& old, const Layer& renewed) {
    changeKeyframes(project, [&](Project& state) {
        for (Layer& layer : state.layers) {
            if (layer.id != old.id || layer.source != old.source || layer.channel != old.channel ||
                &layer.kind() != &old.kind())
                continue;
            const SharedLabels own = layer.labels();
            const SharedColouring colouring = objectColouringOf(layer);
            layer.source = renewed.source;
            layer.channel = renewed.channel;
            layer.payload = renewed.payload;
            if (!own) continue;
            setObjectColouring(layer, colouring);
            if (own != old.labels()) setLabels(layer, withAppearanceOf(*own, *renewed.labels()));
        }
    });
}

} // namespace voxray
