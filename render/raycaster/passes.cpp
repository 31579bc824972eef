#include "render/raycaster/passes.hpp"

#include "compute/error.hpp"
#include "render/bricks/large_fields.hpp"
#include "render/raycaster/fingerprint.hpp"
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
Classification classificationOf(const RenderLayer& layer, Mode mode, double stepInVoxels) {
    const double depth = stepInVoxels * layer.density;
    if (layer.labels) return {.labels = layer.labels, .depthPerStepInVoxels = mode == Mode::Composite ? depth : 1};
    if (isProjection(mode)) return {.mode = mode, .greyRange = layer.greyRange};
    if (mode == Mode::Isosurface) return {.mode = mode, .transfer = layer.transfer, .isoValue = layer.isoValue};
    return {.transfer = layer.transfer, .gradientOpacity = layer.gradientOpacity, .depthPerStepInVoxels = depth};
}

/// One of a colour's three channels, as a layer of values in that primary.
RenderLayer primaryOf(const RenderLayer& layer, int channel) {
    return {.field = layer.colours[channel],
            .worldFromVoxel = layer.worldFromVoxel,
            .isCut = layer.isCut,
            .greyRange = layer.greyRange,
            .tint = glm::dmat3(1)[channel]};
}

/// A level whose voxels are a little too large will do, since sizes are rounded when they are halved.
int levelOfDetailOf(double edge, const RenderScene& scene) {
    return static_cast<int>(std::ceil(std::log2(std::max(edge / extentOf(scene).shortestEdge / 1.2, 1.0))));
}

bool shareTheirGrid(const DeviceField& one, const DeviceField& other) {
    return one.field().volume.info.size == other.field().volume.info.size &&
           one.grid().bricks.shift == other.grid().bricks.shift;
}

bool shareTheirRays(const kernel::Parameters& one, const kernel::Parameters& other) {
    const auto geometryOf = [](const kernel::Parameters& own) {
        return Fingerprint().add(own.grid.size, own.grid.blocks, own.grid.bricks.shift, own.view, own.cutCount,
                                 own.cuts);
    };
    return geometryOf(one) == geometryOf(other);
}

/// Whether the second can follow the first in a pack.
bool packTogether(const Slot& one, const Slot& other) {
    const auto suits = [](const Slot& slot) {
        return ChannelPack::canTake(*slot.field) && slot.parameters.holdsLabels == 0 &&
               slot.parameters.colourSlot == 0 && slot.parameters.normalisation.scale > 0 &&
               slot.parameters.skipsEmptySpace != 0;
    };
    return suits(one) && suits(other) && one.field->grid().sampleBytes == other.field->grid().sampleBytes &&
           shareTheirRays(one.parameters, other.parameters);
}

/// Packs each run of slots that suit one.
void packChannels(std::span<Slot> slots, DeviceCache& cache) {
    for (std::size_t packs = 0; !slots.empty() && cache.hasRoomForPacks();) {
        std::vector<const DeviceField*> fields{slots.front().field};
        while (fields.size() < std::min<std::size_t>(slots.size(), kernel::packedChannels) &&
               packTogether(slots.front(), slots[fields.size()]))
            fields.push_back(slots[fields.size()].field);
        if (fields.size() > 1) {
            ChannelPack& pack = cache.packOf(packs++, fields);
            for (std::size_t index = 0; index < fields.size(); ++index) {
                slots[index].pack = &pack;
                slots[index].parameters.grid.component = static_cast<int>(index) + 1;
            }
        }
        slots = slots.subspan(fields.size());
    }
}

/// Makes one pass of the maximum projections of each pack.
std::vector<Pass> withMaximaPacked(const std::vector<Pass>& passes, DeviceCache& cache) {
    std::vector<Slot> slots(passes.size());
    std::ranges::transform(passes, slots.begin(), [](const Pass& pass) { return pass.slots.front(); });
    packChannels(slots, cache);
    std::vector<Pass> joined;
    for (std::size_t index = 0; index < passes.size(); ++index) {
        Slot& slot = slots[index];
        if (slot.parameters.grid.component <= 1) {
            joined.emplace_back(passes[index]).slots = {slot};
        } else {
            slot.parameters.sharesGrid = 1;
            joined.back().trace = "traceMaximaOfPack";
            joined.back().slots.push_back(slot);
            ++joined.back().layerCount;
        }
    }
    return joined;
}

struct Planner {
    const RenderScene& scene;
    DeviceCache& cache;
    const Progress& progress;
    int levelOfDetail;
    bool isInBricks;
    RayGeometry geometry{scene};

    DeviceCache::ResidentLevel& residentLevelOf(DeviceCache::Entry& entry, const VolumeInfo& placed) const {
        std::size_t level = std::max<std::size_t>(entry.levels.size(), 1) - 1;
        if (!isInBricks) return cache.wholeLevelOf(entry, level, progress);
        while (level > 0 && (levelOfDetail == 0 ||
                             levelOfDetailOf(coarsenedEdgeOf(placed, entry.levels, level), scene) > levelOfDetail))
            --level;
        return cache.brickedLevelOf(entry, level);
    }

    float coverOpacityOf(const RenderLayer& layer, Mode mode, double stepInVoxels) const {
        if (layer.labels) {
            if (mode == Mode::Composite) return 0;
            return mode == Mode::Isosurface ? 1 : static_cast<float>(1 - std::pow(0.45, layer.density));
        }
        // Material that is opaque within a few voxels gets a solid face, and fog a faint one.
        const double depthInVoxels = 12;
        return scene.showsCutFaces && layer.isScalar() ? static_cast<float>(std::max(depthInVoxels / stepInVoxels, 1.0))
                                                       : 0;
    }

    Slot slotOf(const RenderLayer& layer, Mode mode) const {
        VolumeInfo placed = layer.placed();
        const double stepInVoxels = geometry.stepInEdgesOf(placed), finestEdge = placed.shortestEdge();
        const glm::dvec3 thickening = geometry.thickeningOf(placed);
        DeviceCache::ResidentLevel& resident =
            residentLevelOf(cache.entryFor(layer, scene.timepoint, progress), placed);
        Slot slot{&resident.field, &cache.classificationFor(resident, classificationOf(layer, mode, stepInVoxels))};
        if (const VolumeInfo& level = resident.field.field().volume.info; resident.field.level() > 0) {
            placed.size = level.size;
            placed.worldFromVoxel *= level.worldFromVoxel;
        }

        kernel::Parameters& parameters = slot.parameters;
        // Compositing lights all but noise as a surface. Paths take only a strong gradient for one.
        const double shareOfContrast =
            scene.mode == Mode::Cinematic ? 0.05 * 2 * placed.shortestEdge() / geometry.featureInWorld() : 1e-4;
        const double weakestSurface = shareOfContrast * slot.classification->contrastInSamples();
        parameters.grid = resident.field.grid();
        geometry.applyTo(parameters, placed, thickening, layer.isCut, weakestSurface);
        slot.classification->applyTo(parameters, layer.greyRange);
        parameters.coverOpacity = coverOpacityOf(layer, mode, stepInVoxels);
        parameters.skipsEmptySpace = geometry.isThinSlab() ? 0 : 1;
        if (isProjection(mode)) parameters.lighting.isOn = 0;
        if (const GradientOpacity& gradient = slot.classification->classification().gradientOpacity;
            !gradient.empty()) {
            const double overTwoEdges = gradient.back().magnitude * 2 * layer.field->volume.info.shortestEdge() *
                                        placed.shortestEdge() / finestEdge;
            const double lastSlope = std::abs(overTwoEdges * resident.field.samplesPerValue()) / weakestSurface;
            parameters.normalisation.rowsPerSlope =
                static_cast<float>((kernel::gradientRows - 2) / std::clamp(lastSlope, 1e-9, 1e30));
            // Samples that share their light share this gradient too, which must not miss a boundary between them.
            const bool isFine = stepInVoxels <= 0.75;
            parameters.lighting.batchLimit = isFine ? 0.1F : 0;
            parameters.lighting.midSpanLimit = isFine ? 0.04F : 0;
        }
        for (int knot = 0; knot < kernel::paletteKnots; ++knot)
            slot.palette[knot] =
                colourMaps().at(layer.colourMap).at(static_cast<double>(knot) / (kernel::paletteKnots - 1)) *
                layer.tint;
        return slot;
    }

    Pass composite(const std::vector<const RenderLayer*>& layers) const {
        const auto colours =
            std::ranges::count_if(layers, [](const RenderLayer* one) { return one->colours[0] != nullptr; });
        if (std::ssize(layers) + 3 * colours > kernel::maxSlots)
            throw Error("at most 16 layers can be composited at once, and one of colour counts as 4; hide some");
        Pass pass{.trace = traceFunctionOf(Mode::Composite), .layerCount = static_cast<int>(layers.size())};
        for (const RenderLayer* layer : layers) pass.slots.push_back(slotOf(*layer, Mode::Composite));
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const RenderLayer& layer = *layers[index];
            kernel::Parameters& parameters = pass.slots[index].parameters;
            parameters.sharesGrid = index > 0 && shareTheirRays(parameters, pass.slots[index - 1].parameters) ? 1 : 0;
            if (!layer.colours[0]) continue;
            pass.slots[index].parameters.colourSlot = static_cast<int>(pass.slots.size());
            for (int channel = 0; channel < 3; ++channel) {
                pass.slots.push_back(slotOf(primaryOf(layer, channel), Mode::Maximum));
                if (!shareTheirGrid(*pass.slots.back().field, *pass.slots[index].field))
                    throw Error("the channels of this colour volume are too large to be shown together",
                                Remedy::MoreMemory);
            }
        }
        // Paths sample one layer at a time.
        if (scene.mode != Mode::Cinematic) packChannels(std::span(pass.slots).first(layers.size()), cache);
        return pass;
    }

    void addPasses(const RenderLayer& layer, std::vector<Pass>& passes) const {
        const Mode mode = scene.mode;
        const auto add = [&](const std::string& trace, const RenderLayer& drawn, Blend blend) {
            passes.push_back({trace,
                              {slotOf(drawn, mode)},
                              1,
                              isProjection(mode) ? blend : Blend::Nearer,
                              scene.unrolled.has_value()});
        };
        if (layer.labels) return add("traceFirstLabel", layer, Blend::Over);
        if (layer.isScalar() || !isProjection(mode)) return add(traceFunctionOf(mode), layer, Blend::Add);
        for (int channel = 0; channel < 3; ++channel) add(traceFunctionOf(mode), primaryOf(layer, channel), Blend::Add);
    }
};

} // namespace

int overviewOf(const RenderScene& scene, DeviceCache& cache, const Progress& progress) {
    cache.keepOnlyFor(scene);
    if (!cache.isInBricks()) return 0;
    int levelOfDetail = 1;
    for (const RenderLayer& layer : scene.layers) {
        if (!layer.isVisible) continue;
        const std::span<const VolumeField> levels = cache.entryFor(layer, scene.timepoint, progress).levels;
        levelOfDetail =
            std::max(levelOfDetail, levelOfDetailOf(coarsenedEdgeOf(layer.placed(), levels, levels.size() - 1), scene));
    }
    return levelOfDetail;
}

RenderScene withStepsFor(RenderScene scene, int levelOfDetail) {
    scene.stepInVoxels = std::ldexp(scene.stepInVoxels, levelOfDetail);
    return scene;
}

bool takesOnePass(const RenderScene& scene) {
    const bool showsOneField =
        std::ranges::count(scene.layers, true, &RenderLayer::isVisible) <= 1 && shownFieldsOf(scene).size() <= 1;
    return showsTransfer(scene.mode) || showsOneField;
}

std::vector<Pass> passesOf(const RenderScene& scene, DeviceCache& cache, const Progress& progress, int levelOfDetail) {
    const bool isInBricks = levelOfDetail < overviewOf(scene, cache, progress);
    std::vector<const RenderLayer*> visible;
    for (const RenderLayer& layer : scene.layers)
        if (layer.isVisible) visible.push_back(&layer);
    if (visible.empty()) return {};

    const Planner planner{scene, cache, progress, levelOfDetail, isInBricks};
    if (showsTransfer(scene.mode)) return {planner.composite(visible)};
    // Labels lie over all values.
    std::stable_partition(visible.begin(), visible.end(), [](const RenderLayer* layer) { return !layer->labels; });
    std::vector<Pass> passes;
    for (const RenderLayer* layer : visible) planner.addPasses(*layer, passes);
    return scene.mode == Mode::Maximum && !scene.unrolled ? withMaximaPacked(passes, cache) : passes;
}

} // namespace voxray
