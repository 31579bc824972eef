#include "render/geometry/surface_stack.hpp"

#include "kernels/render/geometry/parameters.h"
#include "render/scratch.hpp"

namespace voxray {

void SurfaceStack::trace(const RenderScene& scene, const Tracing& tracing, bool hasVolumes) {
    join_ = scene.isSlice ? Join::Over : isProjection(scene.mode) ? Join::Add : Join::Behind;
    const auto isTranslucent = [](const RenderLayer& layer) { return layer.showsGeometry() && layer.opacity < 1; };
    count_ = hasVolumes && join_ == Join::Behind && std::ranges::any_of(scene.layers, isTranslucent)
                 ? kernel::mostSurfaces
                 : 1;

    kernel::Parameters world = tracing.world;
    kernel::Region& region = world.region;
    growTo(surfaces_, ElementType::Int32, sizeof(kernel::StoredSurface) / 4 * region.width * region.height * count_);
    std::vector<std::string> defines{defineOf(tracing.tracer)};
    if (scene.isSlice) defines.emplace_back("IS_SLICE");
    if (tracing.lightVolumes != nullptr) defines.emplace_back("HAS_LIGHT_VOLUMES");
    const auto planeDepth = static_cast<float>(scene.camera.distance / world.view.stepInWorld);
    const float stepsPerPixel = 2 * world.view.originSpread / static_cast<float>(region.pictureHeight),
                penRadius = stepsPerPixel * std::max(static_cast<float>(region.pictureHeight) / 550, 0.8F);
    const double operationsPerPixel = 20'000;
    region.endColumn = region.width;
    tracing.device.inStretches(
        divideRoundingUp<int>(region.height, kernel::widestStrip),
        operationsPerPixel * region.width * static_cast<int>(kernel::widestStrip), region.height,
        [&](std::size_t first, std::size_t end) {
            region.firstRow = static_cast<int>(first) * kernel::widestStrip;
            region.endRow = std::min(static_cast<int>(end) * kernel::widestStrip, region.height);
            std::vector<KernelArgument> arguments = tracing.geometry.arguments();
            arguments.insert(arguments.end(),
                             {tracing.lightVolumes != nullptr ? *tracing.lightVolumes : arguments.front(), count_,
                              planeDepth, penRadius, overwrites(surfaces_)});
            arguments.insert(arguments.begin(), world);
            tracing.device.launch({"render/geometry/surfaces.cl", "traceSurfaces", defines},
                                  workSizeOf(tracing.tracer, {region.width, region.endRow - region.firstRow}),
                                  arguments);
        });
}

void SurfaceStack::addInterval(const Device& device, int interval, const Frame* volumes, Frame& frame) const {
    const auto changed = interval == 0 ? overwrites : updates;
    device.launch({"render/frames.cl", "addInterval"}, {{frame.pixelCount(), 1, 1}, {256, 1, 1}},
                  {static_cast<int>(frame.pixelCount()), interval, static_cast<int>(join_), volumes != nullptr ? 1 : 0,
                   volumes != nullptr ? volumes->colours : surfaces_, volumes != nullptr ? volumes->depths : surfaces_,
                   surfaces_, changed(frame.colours), changed(frame.depths)});
}

} // namespace voxray
