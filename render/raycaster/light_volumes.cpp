#include "render/raycaster/light_volumes.hpp"

#include "compute/device/opencl.hpp"
#include "kernels/render/light_volume_parameters.h"
#include "render/geometry/geometry_shadows.hpp"
#include "render/raycaster/pass_arguments.hpp"
#include "render/raycaster/ray_geometry.hpp"
#include "render/scratch.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <numbers>

namespace voxray {
namespace {

constexpr double mostCells = 120 * 120 * 120, mostCellsAcross = 218;
constexpr double liftInCells = 1.5;
constexpr int marginInCells = 3;

int inWholeStrips(int count) {
    return divideRoundingUp<int>(count, kernel::widestStrip) * kernel::widestStrip;
}

kernel::OpticalDepthSource opticalDepthSourceOf(const kernel::Parameters& parameters, const glm::dmat4& worldFromCell) {
    const glm::dmat4 voxelFromCell = matrixOf(parameters.view.voxelFromWorld) * worldFromCell;
    const glm::dmat3 rows = glm::transpose(glm::dmat3(voxelFromCell)), edges = glm::inverse(glm::dmat3(voxelFromCell));
    const glm::dvec3 voxelsPerCell(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
    const double most = std::max({voxelsPerCell.x, voxelsPerCell.y, voxelsPerCell.z});
    const int side = most > 1.25 ? 2 : 1; // of the cube of samples in a cell
    const kernel::Bricks& bricks = parameters.grid.bricks;
    const int blockSide = bricks.count > 0 ? 1 << bricks.shift : static_cast<int>(kernel::blockSide);
    const double reachInBlocks = std::numbers::sqrt3 * most * (0.5 - 0.5 / side) / blockSide;
    return {.voxelFromCell = affineOf(voxelFromCell),
            .cellsPerVoxel = tripleOf(1.0 / voxelsPerCell),
            .cellsPerEdge =
                static_cast<float>(std::min({glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2])})),
            .stepsPerCell = static_cast<float>(worldFromCell[0][0]),
            .samplesASide = side,
            .distanceNeeded = 1 + static_cast<int>(std::ceil(std::min(reachInBlocks, 100.0)))};
}

/// Axes on a Fibonacci spiral. Those nearest to x are left out, since lines must cross the slices.
kernel::SkyLines skyLinesOf(const kernel::Grid& grid, int axis) {
    const double rangeInCells = 24, goldenAngle = std::numbers::pi * (3 - std::sqrt(5.0));
    const double x = 0.92 * (axis + 0.5) / static_cast<int>(kernel::skyAxes), across = std::sqrt(1 - x * x);
    const glm::dvec3 direction(x, across * std::cos(goldenAngle * axis), across * std::sin(goldenAngle * axis));
    const bool crossesZ = std::abs(direction.z) > std::abs(direction.y);
    const glm::dvec3 step = direction / (crossesZ ? direction.z : direction.y);
    const int slices = crossesZ ? grid.size.z : grid.size.y, rows = crossesZ ? grid.size.y : grid.size.z;
    const glm::dvec2 perSlice(step.x, crossesZ ? step.y : step.z);
    const glm::ivec2 first = glm::floor(glm::min(-perSlice * static_cast<double>(slices), 0.0));
    const glm::ivec2 beyond = glm::ceil(glm::max(-perSlice * static_cast<double>(slices), 0.0));
    return {.slices = slices,
            .rows = rows,
            .columns = grid.size.x,
            .sliceStride = crossesZ ? grid.stride.z : grid.stride.y,
            .rowStride = crossesZ ? grid.stride.y : grid.stride.z,
            .firstRow = first.y,
            .firstColumn = first.x,
            .endRow = rows + beyond.y,
            .endColumn = grid.size.x + beyond.x,
            .rowsPerSlice = static_cast<float>(perSlice.y),
            .columnsPerSlice = static_cast<float>(perSlice.x),
            .stepLength = static_cast<float>(glm::length(step)),
            .memory = static_cast<float>(std::exp(-glm::length(step) / rangeInCells)),
            .isFirst = axis == 0 ? 1 : 0};
}

KernelName lightVolumeKernel(const char* function, Tracer tracer) {
    return {"render/light_volumes.cl", function, {defineOf(tracer), "SAMPLE_BYTES=2"}};
}

} // namespace

/// World space is as `kernel::View` has it.
struct LightVolumes::Cells {
    kernel::Grid grid;
    glm::dmat4 worldFromCell;
    glm::dvec3 centre; ///< of the layers, in cells
    kernel::LightVolumeLayout layout;

    glm::ivec3 size() const { return {grid.size.x, grid.size.y, grid.size.z}; }

    glm::dmat4 cellFromKeyCell(const RenderScene& scene) const {
        const glm::dmat4 unmoved(1);
        return glm::translate(unmoved, centre) * glm::dmat4(-worldFromKey(scene.lighting, scene.camera)) *
               glm::translate(unmoved, glm::dvec3(-0.5 * (layout.keySide - 1)));
    }
};

LightVolumes::Cells LightVolumes::cellsAround(const RenderScene& scene) {
    glm::dvec3 low(std::numeric_limits<double>::infinity()), high = -low;
    for (const RenderLayer& layer : scene.layers) {
        if (!layer.isVisible && !layer.showsGeometry()) continue;
        const VolumeInfo volume = layer.placed();
        glm::dvec3 reach(0);
        for (int axis = 0; axis < 3; ++axis)
            reach += glm::abs(glm::dvec3(volume.worldFromVoxel[axis])) * (0.5 * volume.size[axis]);
        low = glm::min(low, volume.centre() - reach);
        high = glm::max(high, volume.centre() + reach);
    }
    const Extent extent = extentOf(scene);
    const glm::dvec3 box = high - low;
    const double edge =
        std::max({extent.shortestEdge, std::cbrt(box.x) * std::cbrt(box.y) * std::cbrt(box.z / mostCells),
                  glm::length(box) / mostCellsAcross});

    // The strips at a row's ends are empty, so that a line of light can enter anywhere.
    glm::ivec3 size = glm::ivec3(glm::ceil(box / edge)) + 2 * marginInCells;
    size.x = inWholeStrips(size.x) + 2 * kernel::widestStrip;
    const glm::dvec3 centre = glm::dvec3(size - 1) / 2.0;
    const double step = RayGeometry(scene).stepInWorld();
    const glm::dmat4 unmoved(1);
    const int side = inWholeStrips(static_cast<int>(glm::length(box) / edge) + 2 * marginInCells);
    const int rowLength = std::max(size.x, side);
    return {gridOf(size),
            glm::translate(unmoved, ((low + high) / 2.0 - extent.centre) / step) *
                glm::scale(unmoved, glm::dvec3(edge / step)) * glm::translate(unmoved, -centre),
            centre,
            {.skySize = {size.x, size.y, size.z},
             .keySide = side,
             .rowLength = rowLength,
             .sliceLength = rowLength * std::max(size.y, side)}};
}

void LightVolumes::allocate(const Cells& cells, bool needsImage) {
    geometryDepthOf_ = opticalDepthOf_ = skyOf_ = keyOf_ = {};
    unfinished_ = {};
    image_.reset();
    const kernel::LightVolumeLayout& layout = cells.layout;
    const auto side = static_cast<std::size_t>(layout.keySide);
    const glm::vec<3, std::size_t> size = cells.size(),
                                   whole(layout.rowLength, layout.sliceLength / layout.rowLength, size.z + side);
    opticalDepth_ = Array(ElementType::UInt16, {size.x, size.y, size.z});
    skyTotals_ = Array(ElementType::UInt16, opticalDepth_.shape());
    maps_ = Array(ElementType::UInt8, {whole.x, whole.y, whole.z});
    for (Array& front : fronts_)
        front = Array(ElementType::Float32, {side + std::size_t{2} * kernel::widestStrip, side});
    if (needsImage)
        image_ = std::make_shared<const cl::Image3D>(device_.context(), CL_MEM_READ_ONLY,
                                                     cl::ImageFormat(CL_R, CL_UNORM_INT8), whole.x, whole.y, whole.z);
}

void LightVolumes::startWithGeometry(const RenderScene& scene, const Cells& cells, const Fingerprint& of) {
    geometryDepthOf_.update(of, [&] {
        const std::vector<float> depths = opticalDepthOfGeometry(
            scene, cells.size(), glm::inverse(RayGeometry(scene).worldFromSteps() * cells.worldFromCell));
        geometryDepth_.resize(depths.size());
        std::ranges::transform(depths, geometryDepth_.begin(), [](float depth) {
            return static_cast<std::uint16_t>(std::min(depth / static_cast<int>(kernel::deepestCell), 1.0F) * 65535);
        });
    });
    std::ranges::copy(geometryDepth_, opticalDepth_.edit<std::uint16_t>().begin());
}

bool LightVolumes::makeOpticalDepth(const Cells& cells, std::span<const Pass> passes, bool hasGeometry,
                                    Unfinished& work, const Progress& progress, TimeBudget budget) {
    int layer = -1;
    for (const Pass& pass : passes) {
        for (const Slot& slot : std::span(pass.slots).first(pass.layerCount)) {
            if (++layer < work.layersDone) continue;
            std::vector<std::string> defines = definesOf({.slots = {slot}});
            if (slot.classification->classification().mode == Mode::Isosurface) defines.emplace_back("IS_SOLID");
            kernel::OpticalDepthSource source = opticalDepthSourceOf(slot.parameters, cells.worldFromCell);
            source.isFirst = layer == 0 && !hasGeometry ? 1 : 0;
            const DeviceField& field = *slot.field;
            const auto launch = [&](const BrickRounds::Patch& patch, int isResumed) {
                source.first = {patch.first.x, patch.first.y, patch.first.z};
                source.end = {patch.end.x, patch.end.y, patch.end.z};
                std::vector<KernelArgument> arguments{slot.parameters,
                                                      field.samples(),
                                                      slot.classification->table(),
                                                      slot.classification->distanceMap(device_, field),
                                                      source,
                                                      cells.grid,
                                                      source.isFirst != 0 ? overwrites(opticalDepth_)
                                                                          : updates(opticalDepth_)};
                if (field.pool() != nullptr) {
                    growTo(waiting_, ElementType::Int32, opticalDepth_.size());
                    arguments.insert(arguments.end(), {isResumed, overwrites(waiting_)});
                }
                device_.launch({"render/optical_depth.cl", "addOpticalDepth", defines},
                               stripsOf(field.tracer(), patch.end - patch.first), arguments);
            };
            if (!work.rounds)
                work.rounds.emplace(BrickRounds::Patch{{}, cells.size()}, glm::ivec3(kernel::widestStrip, 1, 1));
            if (!work.rounds->work({&slot, 1}, launch, progress, budget)) return false;
            work.rounds.reset();
            ++work.layersDone;
        }
    }
    ++updates_.opticalDepth;
    return true;
}

void LightVolumes::makeSkyMap(const Cells& cells) {
    for (int axis = 0; axis < kernel::skyAxes; ++axis) {
        const kernel::SkyLines lines = skyLinesOf(cells.grid, axis);
        device_.launch(lightVolumeKernel("addSkyLight", strips_),
                       stripsOf(strips_, {lines.endColumn - lines.firstColumn, lines.endRow - lines.firstRow, 1}),
                       {lines, opticalDepth_, axis == 0 ? overwrites(skyTotals_) : updates(skyTotals_)});
    }
    device_.launch(lightVolumeKernel("finishSkyMap", strips_), stripsOf(strips_, cells.size()),
                   {cells.grid, cells.layout, skyTotals_, updates(maps_)});
    copyToImage(0, cells.grid.size.z);
    ++updates_.sky;
}

void LightVolumes::makeKeyMap(const Cells& cells, const glm::dmat4& cellFromKeyCell, double widthDegrees) {
    // A true penumbra grows with the distance, and this one with its root. They agree at a typical distance.
    const double typicalCells = 24, spread = typicalCells * std::tan(glm::radians(widthDegrees / 2)) / 2;
    const double variance = spread * spread * static_cast<int>(kernel::keySlab) / typicalCells;
    const int side = cells.layout.keySide;
    kernel::KeySlab slab{.cellFromKeyCell = affineOf(cellFromKeyCell), .side = side};
    float total = -1;
    for (int away = 0; away <= kernel::keyBlurReach; ++away) {
        slab.blur[away] = static_cast<float>(std::exp(-0.5 * away * away / variance));
        total += 2 * slab.blur[away];
    }
    for (float& weight : slab.blur) weight /= total;

    const KernelName name = lightVolumeKernel("sweepKeyLight", strips_);
    for (; slab.firstSlice < side; slab.firstSlice += kernel::keySlab) {
        device_.launch(
            name, stripsOf(strips_, {side, side, 1}),
            {cells.grid, opticalDepth_, slab, cells.layout, fronts_[0], overwrites(fronts_[1]), updates(maps_)});
        std::swap(fronts_[0], fronts_[1]);
    }
    copyToImage(cells.grid.size.z, side);
    ++updates_.key;
}

void LightVolumes::copyToImage(int firstSlice, int slices) {
    if (!image_) return;
    const Shape& shape = maps_.shape();
    const auto first = static_cast<std::size_t>(firstSlice);
    device_.queue().enqueueCopyBufferToImage(maps_.onDevice(device_), *image_, first * shape[0] * shape[1],
                                             {0, 0, first}, {shape[0], shape[1], static_cast<std::size_t>(slices)});
}

bool LightVolumes::update(const RenderScene& scene, std::span<const Pass> passes, const DeviceGeometry& geometry,
                          const Progress& progress, TimeBudget budget) {
    const Lighting& lighting = scene.lighting;
    const Cells cells = cellsAround(scene);
    const bool needsImage = !passes.empty() && tracerOf(passes.front()) == Tracer::Image;
    shapeOf_.update(Fingerprint().add(cells.layout, needsImage), [&] { allocate(cells, needsImage); });

    Fingerprint opticalDepth;
    opticalDepth.add(cells.worldFromCell);
    if (scene.showsGeometry()) opticalDepth.join(geometry.fingerprint());
    const Fingerprint ofGeometry = opticalDepth;
    for (const Pass& pass : passes)
        for (const Slot& slot : std::span(pass.slots).first(pass.layerCount))
            opticalDepth.add(slot.classification->serial(), slot.parameters.view.voxelFromWorld,
                             slot.parameters.cutCount, slot.parameters.cuts);
    if (opticalDepthOf_ != opticalDepth) {
        opticalDepthOf_ = {};
        Unfinished work = std::exchange(unfinished_, {});
        if (work.of != opticalDepth) {
            work = {opticalDepth};
            if (scene.showsGeometry()) startWithGeometry(scene, cells, ofGeometry);
        }
        if (!makeOpticalDepth(cells, passes, scene.showsGeometry(), work, progress, budget)) {
            unfinished_ = std::move(work);
            return false;
        }
        opticalDepthOf_ = opticalDepth;
    }
    if (lighting.occludesSky) skyOf_.update(opticalDepth, [&] { makeSkyMap(cells); });

    const glm::dmat4 cellFromKeyCell = cells.cellFromKeyCell(scene);
    if (lighting.castsShadows)
        keyOf_.update(opticalDepth.add(cellFromKeyCell, lighting.rig.widthDegrees),
                      [&] { makeKeyMap(cells, cellFromKeyCell, lighting.rig.widthDegrees); });
    return true;
}

void LightVolumes::applyTo(const RenderScene& scene, std::span<Pass> passes) {
    for (Pass& pass : passes)
        for (Slot& slot : pass.slots) applyTo(scene, slot.parameters);
}

void LightVolumes::applyTo(const RenderScene& scene, kernel::Parameters& parameters) {
    const Lighting& lighting = scene.lighting;
    const Cells cells = cellsAround(scene);
    kernel::LightVolumeLayout layout = cells.layout;
    layout.liftFromNormal = linearOf(glm::dmat3(scene.camera.worldFromView()) * liftInCells);
    layout.keyCellFromSkyCell = affineOf(glm::inverse(cells.cellFromKeyCell(scene)));
    layout.hasSky = lighting.occludesSky ? 1 : 0;
    layout.hasKey = lighting.castsShadows ? 1 : 0;
    layout.skyCellFromVoxel = affineOf(glm::inverse(matrixOf(parameters.view.voxelFromWorld) * cells.worldFromCell));
    parameters.lightVolumes = layout;
}

KernelArgument LightVolumes::maps(Tracer tracer) const {
    return tracer == Tracer::Image ? KernelArgument(static_cast<const cl::Memory&>(*image_)) : KernelArgument(maps_);
}

} // namespace voxray
