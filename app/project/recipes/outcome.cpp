#include "app/project/recipes/outcome.hpp"

#include "app/project/appearance.hpp"
#include "app/project/defaults/layers.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/operations/calculate.hpp"
#include "app/project/sources/source_edits.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

/// In colours from 0 up, over what it was measured in.
Layer asMapOfLengths(Layer layer) {
    layer = withPreset(std::move(layer), overlayPreset);
    Appearance& appearance = layer.appearance;
    appearance.colourMap = indexOfColourMap("viridis");
    appearance.blend = LayerBlend::Over;
    appearance.isNearest = true;
    setThreshold(layer, 0);
    setRange(layer, {0, std::max(layer.field()->summary.range.high, layer.placed().shortestEdge())});
    return layer;
}

Layer layerShowing(const Steps& steps, const std::shared_ptr<const Source>& source, const Project& project,
                   const Progress& progress) {
    const Recipe& recipe = *steps.recipe;
    const Layer& input = steps.operands.front().layer;
    Layer layer = layerOf(source, recipe.result == Recipe::Result::Labels ? labelsKind : valuesKind, 0, progress);
    layer.name = recipe.resultName.toStdString();
    if (recipe.result == Recipe::Result::Lengths) {
        layer = asMapOfLengths(std::move(layer));
        if (!project.world.unit.empty()) layer.name += " (" + project.world.unit + ')';
    } else if (recipe.result == Recipe::Result::LikeInput && &input.kind() == &valuesKind) {
        // So that all that differs on the screen is the filter's work.
        layer.appearance = input.appearance;
        layer.appearance.window = windowOf(input);
    } else if (recipe.result == Recipe::Result::Values && input.appearance.tint != glm::dvec3(1)) {
        layer = withTint(std::move(layer), input.appearance.tint);
    }
    return layer;
}

/// In the project and its keyframes, the layer of that id gets the other's voxels.
void takeVoxelsOf(Project& project, const Layer& other) {
    const auto layer = std::ranges::find(project.layers, other.id, &Layer::id);
    if (layer == project.layers.end()) return;
    const Layer old = *layer;
    layer->source = other.source;
    layer->channel = other.channel;
    layer->payload = other.payload;
    if (layer->labels()) setObjectColouring(*layer, objectColouringOf(old));
    renewVoxelsInKeyframes(project, old, *layer);
}

} // namespace

StepsOutcome outcomeOf(const Steps& steps, const Project& project, const Source* adjusted, const DeviceSupply& device,
                       const Progress& progress) {
    OpenOptions options = adjusted != nullptr ? adjusted->options : OpenOptions{};
    // The operands were placed in the world, and so in its unit.
    if (adjusted == nullptr && !project.world.unit.empty()) options.unit = project.world.unit;
    options.progress = stage(progress, 0, 0.8);
    const std::shared_ptr<const Source> source = computedSource(steps.expression(), steps.operands, options, device);

    StepsOutcome outcome{.steps = steps, .notices = source->volume.info.warnings};
    if (adjusted == nullptr) {
        outcome.added = layerShowing(steps, source, project, stage(progress, 0.8, 1));
        return outcome;
    }
    for (Layer& layer : layersRecomputedWith(project, *adjusted, source, device, stage(progress, 0.8, 1)))
        if (layer.source != findLayer(project, layer.id)->source) outcome.recomputed.push_back(std::move(layer));
    return outcome;
}

void addOutcome(Project& project, const StepsOutcome& outcome) {
    for (const Layer& layer : outcome.recomputed) takeVoxelsOf(project, layer);
    if (!outcome.added) return;
    const Recipe::Result result = outcome.steps.recipe->result;
    for (Layer& layer : project.layers) {
        const auto isThis = [&](const Operand& operand) { return operand.layer.id == layer.id; };
        if (std::ranges::none_of(outcome.steps.operands, isThis)) continue;
        if (result == Recipe::Result::Lengths && !layer.labels()) {
            layer.shownIn = ShownIn::Slices;
        } else if (result != Recipe::Result::Labels || layer.labels()) {
            layer.isVisible = false;
        }
    }
    addLayers(project, {*outcome.added});
    if (result == Recipe::Result::Labels) settleOverlays(project.layers, project.layers.size() - 1);
    if (result == Recipe::Result::Lengths) project.annotations.overlays.colourBar = true;
}

Project withoutOutcome(Project project, const Project& before, const Project& after) {
    const bool hasSameKeyframes = project.keyframes == after.keyframes;
    for (const Layer& changed : after.layers) {
        const Layer* const old = findLayer(before, changed.id);
        if (old == nullptr) {
            project = withoutLayer(std::move(project), changed.id);
            continue;
        }
        Layer& layer = *std::ranges::find(project.layers, changed.id, &Layer::id);
        if (old->source != changed.source) {
            const SharedLabels labels = layer.labels();
            takeVoxelsOf(project, *old);
            layer.cleanups = old->cleanups;
            // Painting keeps the labels, so names and colours that they got meanwhile stay.
            if (changed.source->painting && labels != changed.labels() && labels->size() == old->labels()->size())
                setLabels(layer, *labels);
        }
        if (old->isVisible != changed.isVisible) layer.isVisible = old->isVisible;
        if (old->shownIn != changed.shownIn) layer.shownIn = old->shownIn;
    }
    if (hasSameKeyframes) project.keyframes = before.keyframes;
    if (const bool had = before.annotations.overlays.colourBar; had != after.annotations.overlays.colourBar)
        project.annotations.overlays.colourBar = had;
    return project;
}

} // namespace voxray
