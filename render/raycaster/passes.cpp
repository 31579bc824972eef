#include "render/raycaster/passes.hpp"

#include "compute/error.hpp"
#include "render/bricks/large_fields.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/raycaster/ray_geometry.hpp"
#include "render/scene/colour_map.hpp"

#include <cmath>

namespace voxray {
namespace {

std::string traceFunctionOf(Mode mode) {
    switch (mode) {
    case Mode::Composite:
    case Mode::Cinematic: return "traceComposite";
    case Mode::Maximum:
    case Mode::Minimum: return "traceMaximum";
    case Mode::Average: return "traceAverage";
    case Mode::Isosurface: break;
    }
    return "traceIsosurface";
}

/// Holds only what the mode reads, so that other edits cost nothing.
Look lookOf(const Layer& layer, Mode mode, double stepInVoxels) {
    const double depth = stepInVoxels * layer.density;
    if (layer.kind == LayerKind::Labels)
        return {.labels = layer.labels, .depthPerStepInVoxels = mode == Mode::Composite ? depth : 1};
    if (isProjection(mode)) return {.mode = mode, .greyRange = greyRangeOf(layer, mode)};
    if (mode == Mode::Isosurface) return {.mode = mode, .transfer = layer.transfer, .isoValue = layer.isoValue};
    return {.transfer = layer.transfer, .gradientOpacity = layer.gradientOpacity, .depthPerStepInVoxels = depth};
}

/// One of a colour's three channels, as a layer of values in that primary.
Layer primaryOf(const Layer& layer, int channel, const ValueRange& range) {
    return {.field = layer.colours[channel],
            .isCut = layer.isCut,
            .placement = layer.placement,
            .greyRange = range,
            .tint = glm::dmat3(1)[channel]};
}

DeviceCache::Entry& entryOf(const Scene& scene, DeviceCache& cache, const Layer& layer, Mode mode,
                            const Cleaning& cleaning, const Progress& progress) {
    return cache.entryFor(layer, scene.timepoint,
                          {cleaning, cleaning.guide ? unseenValueOf(layer, mode) : std::nullopt}, progress);
}

/// A level whose voxels are a little too large will do, since sizes are rounded when they are halved.
int coarsenessOf(double edge, const Scene& scene) {
    return static_cast<int>(std::ceil(std::log2(std::max(edge / extentOf(scene).shortestEdge / 1.2, 1.0))));
}

bool shareTheirGrid(const DeviceField& one, const DeviceField& other) {
    return one.field().volume.info.size == other.field().volume.info.size &&
           one.grid().bricks.shift == other.grid().bricks.shift;
}

struct Planner {
    const Scene& scene;
    DeviceCache& cache;
    const Progress& progress;
    int coarseness;
    bool isInBricks;
    RayGeometry geometry{scene};

    DeviceCache::Form& formOf(DeviceCache::Entry& entry, const VolumeInfo& placed) const {
        std::size_t level = std::max<std::size_t>(entry.levels.size(), 1) - 1;
        if (!isInBricks) return cache.wholeFormOf(entry, level, progress);
        while (level > 0 &&
               (coarseness == 0 || coarsenessOf(coarsenedEdgeOf(placed, entry.levels, level), scene) > coarseness))
            --level;
        return cache.brickedFormOf(entry, level);
    }

    float coverOpacityOf(const Layer& layer, Mode mode, double stepInVoxels) const {
        if (layer.kind == LayerKind::Labels) {
            if (mode == Mode::Composite) return 0;
            return mode == Mode::Isosurface ? 1 : static_cast<float>(1 - std::pow(0.45, layer.density));
        }
        // Matter that is opaque within a few voxels gets a solid face, and fog a faint one.
        const double depthInVoxels = 12;
        return scene.cuts.showData && layer.kind == LayerKind::Values
                   ? static_cast<float>(std::max(depthInVoxels / stepInVoxels, 1.0))
                   : 0;
    }

    Slot slotOf(const Layer& layer, Mode mode, const Cleaning& cleaning) const {
        VolumeInfo placed = layer.placed();
        const double stepInVoxels = geometry.stepInEdgesOf(placed), finestEdge = placed.shortestEdge();
        const glm::dvec3 thickening = geometry.thickeningOf(placed);
        DeviceCache::Form& form = formOf(entryOf(scene, cache, layer, mode, cleaning, progress), placed);
        Slot slot{&form.field, &cache.lookFor(form, lookOf(layer, mode, stepInVoxels))};
        if (const VolumeInfo& level = form.field.field().volume.info; form.field.level() > 0) {
            placed.size = level.size;
            placed.worldFromVoxel *= level.worldFromVoxel;
        }

        kernel::Parameters& parameters = slot.parameters;
        // Compositing lights all but noise as a surface. Paths take only a strong gradient for one.
        const double shareOfContrast =
            scene.mode == Mode::Cinematic ? 0.05 * 2 * placed.shortestEdge() / geometry.featureInWorld() : 1e-4;
        const double weakestSurface = shareOfContrast * slot.look->contrastInSamples();
        parameters.grid = form.field.grid();
        geometry.applyTo(parameters, placed, thickening, layer.isCut, weakestSurface);
        slot.look->applyTo(parameters, isProjection(mode) ? greyRangeOf(layer, mode) : windowOf(layer));
        parameters.coverOpacity = coverOpacityOf(layer, mode, stepInVoxels);
        parameters.skipsEmptySpace = geometry.isSheet() ? 0 : 1;
        if (isProjection(mode)) parameters.lighting.isOn = 0;
        if (const GradientOpacity& gradient = slot.look->look().gradientOpacity; !gradient.empty()) {
            const double overTwoEdges = gradient.back().magnitude * 2 * layer.field->volume.info.shortestEdge() *
                                        placed.shortestEdge() / finestEdge;
            const double lastSlope = std::abs(overTwoEdges * form.field.samplesPerValue()) / weakestSurface;
            parameters.levels.rowsPerSlope =
                static_cast<float>((kernel::gradientRows - 2) / std::clamp(lastSlope, 1e-9, 1e30));
        }
        for (int knot = 0; knot < kernel::paletteKnots; ++knot)
            slot.palette[knot] =
                colourMaps().at(layer.colourMap).at(static_cast<double>(knot) / (kernel::paletteKnots - 1)) *
                layer.tint;
        return slot;
    }

    Pass composite(const std::vector<const Layer*>& layers) const {
        const auto colours = std::ranges::count(layers, LayerKind::Colour, &Layer::kind);
        if (std::ssize(layers) + 3 * colours > kernel::maxSlots)
            throw Error("at most 16 layers can be composited at once, and one of colour counts as 4; hide some");
        Pass pass{.layerCount = static_cast<int>(layers.size())};
        for (const Layer* layer : layers) pass.slots.push_back(slotOf(*layer, Mode::Composite, cleaningOf(*layer)));
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const Layer& layer = *layers[index];
            if (layer.kind != LayerKind::Colour) continue;
            pass.slots[index].parameters.colourSlot = static_cast<int>(pass.slots.size());
            for (int channel = 0; channel < 3; ++channel) {
                pass.slots.push_back(slotOf(primaryOf(layer, channel, windowOf(layer)), Mode::Maximum, {}));
                if (!shareTheirGrid(*pass.slots.back().field, *pass.slots[index].field))
                    throw Error("the channels of this colour volume are too large to be shown together",
                                Remedy::MoreMemory);
            }
        }
        if (pass.slots.size() == 1) pass.trace = traceFunctionOf(Mode::Composite);
        return pass;
    }

    void addPasses(const Layer& layer, std::vector<Pass>& passes) const {
        const Mode mode = scene.mode;
        const auto add = [&](const std::string& trace, const Layer& drawn, Blend blend) {
            passes.push_back({trace,
                              {slotOf(drawn, mode, cleaningOf(layer))},
                              1,
                              isProjection(mode) ? blend : Blend::Nearer,
                              scene.isUnrolled});
        };
        if (layer.kind == LayerKind::Labels) return add("traceFirstLabel", layer, Blend::Over);
        if (layer.kind == LayerKind::Values || !isProjection(mode))
            return add(traceFunctionOf(mode), layer, Blend::Add);
        for (int channel = 0; channel < 3; ++channel)
            add(traceFunctionOf(mode), primaryOf(layer, channel, greyRangeOf(layer, mode)), Blend::Add);
    }
};

} // namespace

int overviewOf(const Scene& scene, DeviceCache& cache, const Progress& progress) {
    cache.keepOnlyFor(scene);
    if (!cache.isInBricks()) return 0;
    int coarseness = 1;
    for (const Layer& layer : scene.layers) {
        if (!layer.isVisible) continue;
        const Mode mode = showsTransfer(scene.mode) ? Mode::Composite : scene.mode;
        const std::span<const VolumeField> levels =
            entryOf(scene, cache, layer, mode, cleaningOf(layer), progress).levels;
        coarseness =
            std::max(coarseness, coarsenessOf(coarsenedEdgeOf(layer.placed(), levels, levels.size() - 1), scene));
    }
    return coarseness;
}

Scene withStepsFor(Scene scene, int coarseness) {
    scene.stepInVoxels = std::ldexp(scene.stepInVoxels, coarseness);
    return scene;
}

bool takesOnePass(const Scene& scene) {
    const bool showsOneField =
        std::ranges::count(scene.layers, true, &Layer::isVisible) <= 1 && shownFieldsOf(scene).size() <= 1;
    return showsTransfer(scene.mode) || showsOneField;
}

std::vector<Pass> passesOf(const Scene& scene, DeviceCache& cache, const Progress& progress, int coarseness) {
    const bool isInBricks = coarseness < overviewOf(scene, cache, progress);
    std::vector<const Layer*> visible;
    for (const Layer& layer : scene.layers)
        if (layer.isVisible) visible.push_back(&layer);
    if (visible.empty()) return {};

    const Planner planner{scene, cache, progress, coarseness, isInBricks};
    if (showsTransfer(scene.mode)) return {planner.composite(visible)};
    // Labels lie over all values.
    std::stable_partition(visible.begin(), visible.end(),
                          [](const Layer* layer) { return layer->kind != LayerKind::Labels; });
    std::vector<Pass> passes;
    for (const Layer* layer : visible) planner.addPasses(*layer, passes);
    return passes;
}

} // namespace voxray
