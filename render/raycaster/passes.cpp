#include "render/raycaster/passes.hpp"

#include "compute/error.hpp"
#include "render/bricks/large_fields.hpp"
#include "render/raycaster/fingerprint.hpp"
#include "render/raycaster/ray_geometry.hpp"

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

/// Outside this, a projection need not tell values apart.
ValueRange resolvedRangeOf(const RenderLayer& layer) {
    if (!layer.hidden) return layer.greyRange;
    const double margin = 1e-3 * layer.greyRange.width(),
                 top = std::max(layer.greyRange.high, layer.hidden->high + margin);
    return {layer.isSigned ? std::min(layer.greyRange.low, layer.hidden->low - margin) : layer.hidden->high - margin,
            top};
}

bool seeksMagnitude(const RenderLayer& layer, Mode mode) {
    return mode == Mode::Maximum && layer.isSigned && layer.hidden;
}

/// Holds only what the mode reads, so that other edits cost nothing.
Classification classificationOf(const RenderLayer& layer, Mode mode, double stepInVoxels) {
    const double depth = stepInVoxels * layer.density;
    if (layer.labels) return {.labels = layer.labels, .depthPerStepInVoxels = mode == Mode::Composite ? depth : 1};
    if (seeksMagnitude(layer, mode)) {
        // It is never drawn: it tells the blocks that lie wholly within the band.
        const ValueRange band = *layer.hidden;
        const double within = band.width() > 0 ? 0 : 1;
        return {.transfer = TransferFunction({{band.at(0.02), {}, 1},
                                              {band.at(0.1), {}, within},
                                              {band.at(0.9), {}, within},
                                              {band.at(0.98), {}, 1}})};
    }
    if (isProjection(mode)) return {.mode = mode, .greyRange = resolvedRangeOf(layer)};
    if (mode == Mode::Isosurface)
        return {.mode = mode,
                .transfer = layer.transfer,
                .isoValue = layer.isoValue,
                .enclosesLower = layer.isSigned && std::signbit(layer.isoValue)};
    return {.transfer = layer.transfer, .gradientOpacity = layer.gradientOpacity, .depthPerStepInVoxels = depth};
}

/// The greys, and the colours that the kernels give them.
void applyColours(const RenderLayer& layer, Slot& slot) {
    const ValueRange& range = layer.greyRange;
    for (int knot = 0; knot < kernel::paletteKnots; ++knot)
        slot.palette[knot] = layer.colourAt(range.at(static_cast<double>(knot) / (kernel::paletteKnots - 1)));
    if (!layer.hidden) return;
    // A value at the threshold shows, however it is rounded.
    const auto greyOf = [&](double value, double inwards) {
        return static_cast<float>(std::clamp((value - range.low) / range.width() + inwards, -1e30, 1e30));
    };
    slot.parameters.hiddenFrom = greyOf(layer.hidden->low, 2e-6);
    slot.parameters.hiddenTo = greyOf(layer.hidden->high, -2e-6);
}

/// The isosurface of one of a signed layer's tails, in the colour of its value.
RenderLayer lobeOf(RenderLayer layer, double sign) {
    layer.isoValue = std::copysign(layer.isoValue, sign);
    layer.transfer = TransferFunction({{0, layer.colourAt(layer.isoValue), 1}});
    return layer;
}

/// One of a colour's three channels, as a layer of values in that primary.
RenderLayer primaryOf(const RenderLayer& layer, int channel) {
    return {.field = layer.colours[channel],
            .worldFromVoxel = layer.worldFromVoxel,
            .isCut = layer.isCut,
            .greyRange = layer.greyRange,
            .tint = glm::dmat3(1)[channel],
            .gamma = layer.gamma,
            .isNearest = layer.isNearest};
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
               slot.parameters.colourSlot == 0 && slot.parameters.skipsEmptySpace != 0;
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

/// Makes one pass of the projections of each pack.
std::vector<Pass> withProjectionsPacked(const std::vector<Pass>& passes, Mode mode, DeviceCache& cache) {
    const auto isSpecial = [](const Pass& pass) {
        const kernel::Parameters& own = pass.slots.front().parameters;
        return own.holdsLabels == 0 && (pass.blending.how != Blend::Add || !pass.blending.isPlain() ||
                                        own.isNearest != 0 || own.hiddenFrom != own.hiddenTo);
    };
    if (std::ranges::any_of(passes, isSpecial)) return passes;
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
            joined.back().trace = mode == Mode::Average ? "traceAveragesOfPack" : "traceMaximaOfPack";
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
            return mode == Mode::Isosurface || layer.isOutlined
                       ? 1
                       : static_cast<float>(1 - std::pow(labelTransmittance, layer.density));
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
        // A smooth label's normal is costly, so more samples share one: as many as stay right to 40 dB.
        if (layer.labels && !layer.isNearest) parameters.lighting.batchLimit = parameters.lighting.midSpanLimit = 0.25F;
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
        parameters.isNearest = layer.isNearest ? 1 : 0;
        if (!layer.labels && (isProjection(mode) || !scene.planes.empty())) applyColours(layer, slot);
        return slot;
    }

    /// Appends the slot of the layer that colours the pass's layer of that index.
    void addColouring(const RenderLayer& layer, std::size_t index, Pass& pass) const {
        if (isInBricks)
            throw Error("these volumes are too large for one layer to be coloured by another", Remedy::MoreMemory);
        Slot slot = slotOf(scene.layers[*layer.colouredBy], Mode::Average);
        kernel::Parameters& coloured = pass.slots[index].parameters;
        slot.parameters.coloursAnother = 1;
        slot.parameters.voxelFromColouredVoxel = affineOf(matrixOf(slot.parameters.view.voxelFromWorld) *
                                                          glm::inverse(matrixOf(coloured.view.voxelFromWorld)));
        coloured.colourSlot = static_cast<int>(pass.slots.size());
        pass.slots.push_back(slot);
    }

    Pass composite(const std::vector<const RenderLayer*>& layers, bool mayPack) const {
        int slots = 0;
        for (const RenderLayer* layer : layers) slots += layer->colours[0] ? 4 : layer->colouredBy ? 2 : 1;
        if (slots > kernel::maxSlots)
            throw Error("at most 16 layers can be composited at once, and one of colour counts as 4; hide some");
        Pass pass{.trace = traceFunctionOf(Mode::Composite), .layerCount = static_cast<int>(layers.size())};
        for (const RenderLayer* layer : layers) pass.slots.push_back(slotOf(*layer, Mode::Composite));
        for (std::size_t index = 0; index < layers.size(); ++index) {
            const RenderLayer& layer = *layers[index];
            kernel::Parameters& parameters = pass.slots[index].parameters;
            parameters.sharesGrid = index > 0 && shareTheirRays(parameters, pass.slots[index - 1].parameters) ? 1 : 0;
            if (layer.colouredBy) addColouring(layer, index, pass);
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
        if (scene.mode != Mode::Cinematic && mayPack) packChannels(std::span(pass.slots).first(layers.size()), cache);
        return pass;
    }

    void addPasses(const RenderLayer& layer, std::vector<Pass>& passes) const {
        const Mode mode = scene.mode;
        const Blend how = !isProjection(mode) ? Blend::ByDepth : layer.isAdditive ? Blend::Add : Blend::Over;
        const auto add = [&](const std::string& trace, const RenderLayer& drawn) {
            passes.push_back({trace,
                              {slotOf(drawn, mode)},
                              1,
                              {how, static_cast<float>(layer.opacity), layer.isOutlined},
                              scene.unrolled.has_value()});
            if (drawn.colouredBy) addColouring(drawn, 0, passes.back());
        };
        if (layer.labels) return add("traceFirstLabel", layer);
        if (seeksMagnitude(layer, mode)) return add("traceLargestMagnitude", layer);
        if (mode == Mode::Isosurface && layer.isSigned) {
            for (const double sign : {1, -1}) add(traceFunctionOf(mode), lobeOf(layer, sign));
        } else if (layer.isScalar() || !isProjection(mode)) {
            add(traceFunctionOf(mode), layer);
        } else {
            for (int channel = 0; channel < 3; ++channel) add(traceFunctionOf(mode), primaryOf(layer, channel));
        }
    }

    /// The cache has packs for one set of passes.
    std::vector<Pass> passesFor(const std::vector<const RenderLayer*>& layers, bool mayPack) const {
        if (layers.empty()) return {};
        if (showsTransfer(scene.mode)) return {composite(layers, mayPack)};
        std::vector<Pass> passes;
        for (const RenderLayer* layer : layers) addPasses(*layer, passes);
        return isProjection(scene.mode) && !scene.unrolled ? withProjectionsPacked(passes, scene.mode, cache) : passes;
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
    const std::vector<const RenderLayer*> visible = inDrawingOrder(scene);
    const auto isBlended = [&](const RenderLayer* layer) {
        return layer->showsThrough || layer->opacity < 1 || layer->isOutlined ||
               (layer->isSigned && scene.mode == Mode::Isosurface);
    };
    return !scene.hasSilhouettes && !scene.showsGeometry() && std::ranges::none_of(visible, isBlended) &&
           (showsTransfer(scene.mode) || (visible.size() <= 1 && shownFieldsOf(scene).size() <= 1));
}

std::vector<Pass> passesOf(const RenderScene& scene, DeviceCache& cache, const Progress& progress, int levelOfDetail) {
    const bool isInBricks = levelOfDetail < overviewOf(scene, cache, progress);
    const Planner planner{scene, cache, progress, levelOfDetail, isInBricks};
    std::vector<const RenderLayer*> layers = inDrawingOrder(scene);
    std::vector<Pass> passes = planner.passesFor(layers, true);
    for (Pass& pass : passes) pass.mostArgumentBytes = cache.mostArgumentBytes();
    if (std::erase_if(layers, [](const RenderLayer* layer) { return !layer->showsThrough; }) == 0) return passes;
    // Each by itself, so that a map shows through an atlas too.
    std::stable_partition(layers.begin(), layers.end(),
                          [](const RenderLayer* layer) { return layer->labels != nullptr; });
    for (const RenderLayer* layer : layers)
        for (Pass& again : planner.passesFor({layer}, false)) {
            again.blending.how = Blend::Through;
            again.blending.radius = static_cast<float>(extentOf(scene).radius);
            passes.push_back(std::move(again));
        }
    return passes;
}

} // namespace voxray
