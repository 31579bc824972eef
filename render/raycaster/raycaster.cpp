#include "render/raycaster/raycaster.hpp"

#include "render/panes.hpp"
#include "render/raycaster/ray_geometry.hpp"
#include "render/scratch.hpp"

namespace voxray {
namespace {

/// Patches of a picture begin at whole packets of any tracer.
constexpr int patchGrain = 4;

KernelName kernelOf(const Pass& pass, bool hasShade) {
    std::vector<std::string> defines = definesOf(pass);
    if (hasShade) defines.emplace_back("HAS_SHADE");
    if (pass.trace.empty()) return {"render/layers.cl", "raycastLayers", defines};
    defines.push_back("TRACE=" + pass.trace);
    if (pass.isUnrolled) defines.emplace_back("IS_UNROLLED");
    return {"render/raycast.cl", "raycast", defines};
}

bool needsShade(const Scene& scene) {
    return scene.isShaded && !isProjection(scene.mode) && (scene.lighting.castsShadows || scene.lighting.occludesSky);
}

/// Whether the scene takes two samples of a voxel, and none adds enough to a pixel for the second to show.
bool isFaint(const Scene& scene) {
    if (scene.mode != Mode::Composite || scene.stepInVoxels > 0.5 ||
        std::ranges::count(scene.layers, true, &Layer::isVisible) != 1)
        return false;
    const Layer& layer = *std::ranges::find(scene.layers, true, &Layer::isVisible);
    const double mostDepthOfPair = 0.0105; // at which pure noise is still right to 40 dB
    const double depthOfVoxel = -std::log1p(-layer.transfer.mostOpaque().opacity) * layer.density;
    return layer.kind == LayerKind::Values && layer.gradientOpacity.empty() &&
           depthOfVoxel * 2 * scene.stepInVoxels <= mostDepthOfPair;
}

void applyOptions(const RenderOptions& options, bool pairsSteps, kernel::Parameters& parameters) {
    kernel::Lighting& lighting = parameters.lighting;
    if (!options.skipsEmptySpace) parameters.skipsEmptySpace = 0;
    if (options.lightsEverySample) lighting.batchLimit = lighting.midSpanLimit = 0;
    // Paired steps make a span twice as long, so its halves share their light only if they add very little.
    if (pairsSteps) lighting.midSpanLimit = 0.008F;
}

/// As many rows as take about `seconds` if no sample can be skipped, in whole work-groups.
int rowsPerLaunch(const DeviceInfo& device, const kernel::Parameters& parameters, int width, double seconds) {
    const double operationsPerSample = 100, groupRows = 16;
    const double samplesPerRow = 2.0 * parameters.view.halfDepth * width;
    const double rows = seconds * device.estimatedGflops * 1e9 / operationsPerSample / samplesPerRow;
    return static_cast<int>(std::clamp<double>(groupRows * std::floor(rows / groupRows), groupRows, 1 << 20));
}

/// Gives each pixel of the region its point on the scene's swept surface. Returns whether there is such a surface.
bool evaluateSweep(const Device& device, const Scene& scene, glm::ivec2 pictureSize, const PixelRect& region,
                   Array& points) {
    const std::optional<Unrolling> flat = unrollingOf(scene.curved.sweep);
    if (!flat) return false;
    const auto parametersOf = [&](glm::ivec2 pixel) {
        const glm::dvec2 place = glm::dvec2(2 * pixel + 1 - pictureSize) / static_cast<double>(pictureSize.y);
        return parametersAt(*flat, scene.camera, {place.x, -place.y});
    };
    const glm::dvec2 first = parametersOf(region.origin);
    Workspace workspace(device, Precision::Single);
    evaluateSurface(workspace, flat->surface, {region.size, first, parametersOf(region.origin + 1) - first},
                    extentOf(scene).centre, RayGeometry(scene).stepInWorld(), points);
    return true;
}

} // namespace

void Drawing::begin(glm::ivec2 newPictureSize, const PixelRect& newRegion, int newCoarseness) {
    pictureSize = newPictureSize;
    region = newRegion;
    coarseness = newCoarseness;
    pass = 0;
    rounds.reset();
    wasCrowded = false;
}

void Raycaster::launch(Pass& pass, bool hasShade, Drawing& drawing, const BrickRounds::Patch& patch, bool isResumed,
                       Frame& frame, const Progress& progress) {
    const Tracer tracer = tracer_.emplace(tracerOf(pass));
    const KernelName name = kernelOf(pass, hasShade);
    const Slot& first = pass.slots.front();
    const PixelRect& region = drawing.region;
    const int width = patch.end.x - patch.first.x, resumes = isResumed ? 1 : 0;
    if (first.field->pool() != nullptr) {
        const glm::vec<2, std::size_t> padded = region.size + patchGrain;
        growTo(drawing.halts, ElementType::Int32, padded.x * padded.y * kernel::wordsOfHalt);
    }

    // A display driver resets a GPU whose kernel runs for two seconds.
    const double seconds = (progress && !isResumed ? 0.04 : 0.25) / static_cast<double>(pass.slots.size());
    const int rowsEach = rowsPerLaunch(device_.info(), first.parameters, width, seconds);
    for (int row = patch.first.y; row < patch.end.y; row += rowsEach) {
        if (progress) {
            device_.finish();
            progress(static_cast<double>(row) / region.size.y);
        }
        const int endRow = std::min(row + rowsEach, patch.end.y);
        for (Slot& slot : pass.slots)
            slot.parameters.region = {.pictureWidth = drawing.pictureSize.x,
                                      .pictureHeight = drawing.pictureSize.y,
                                      .left = region.origin.x,
                                      .top = region.origin.y,
                                      .width = region.size.x,
                                      .height = region.size.y,
                                      .firstRow = row,
                                      .endRow = endRow,
                                      .firstColumn = patch.first.x,
                                      .endColumn = patch.end.x};
        // Maps that are not read need only be of the right kind.
        std::vector<KernelArgument> arguments = arguments_.of(device_, pass, BlockMap::Clearance);
        arguments.insert(arguments.end(), {hasShade ? shade_.maps(tracer) : first.field->samples(),
                                           overwrites(frame.colours), overwrites(frame.depths)});
        if (first.field->pool() != nullptr) arguments.insert(arguments.end(), {resumes, overwrites(drawing.halts)});
        if (pass.isUnrolled) arguments.emplace_back(drawing.surfacePoints);
        device_.launch(name, workSizeOf(tracer, {width, endRow - row}), arguments);
    }
}

bool Raycaster::draw(const Scene& asked, Drawing& drawing, Frame& frame, const Progress& progress, Patience patience) {
    const Progress preparing = stage(progress, 0, 0);
    const bool pairsSteps = !options_.lightsEverySample && drawing.coarseness == 0 && isFaint(asked);
    const Scene scene = withStepsFor(asked, pairsSteps ? 1 : drawing.coarseness);
    const bool hasShade = needsShade(scene);
    const int overview = overviewOf(scene, cache_, preparing);
    if (hasShade && patience && overview > 0) {
        const Scene coarse = withStepsFor(asked, overview);
        shade_.update(coarse, passesOf(coarse, cache_, preparing, overview), preparing);
    }
    std::vector<Pass> passes = passesOf(scene, cache_, preparing, drawing.coarseness);
    const bool hasBegun = drawing.pass > 0 || drawing.rounds;
    if (passes.empty() ||
        (scene.isUnrolled && !hasBegun &&
         !evaluateSweep(device_, scene, drawing.pictureSize, drawing.region, drawing.surfacePoints))) {
        clear(frame);
        return true;
    }
    if (hasShade && (!patience || overview == 0)) shade_.update(scene, passes, preparing);
    if (hasShade) ShadeMaps::applyTo(scene, passes);

    drawing.millisecondsFetching = 0;
    for (; drawing.pass < passes.size(); ++drawing.pass) {
        Pass& pass = passes[drawing.pass];
        for (Slot& slot : pass.slots) applyOptions(options_, pairsSteps, slot.parameters);
        if (drawing.pass > 0) drawing.passFrame.resize(drawing.region.size);
        if (!drawing.rounds)
            drawing.rounds.emplace(BrickRounds::Patch{{}, {drawing.region.size, 1}}, glm::ivec3(patchGrain));
        const Progress part = partOf(progress, drawing.pass, passes.size());
        double reached = 0; // rounds go over the same rows again, so only they can tell how far the work is
        const Progress ofRounds = part ? Progress([&](double fraction) { part(reached = fraction); }) : part;
        const auto launchPatch = [&](const BrickRounds::Patch& patch, bool isResumed) {
            launch(pass, hasShade, drawing, patch, isResumed, drawing.pass > 0 ? drawing.passFrame : frame,
                   drawing.coarseness < overview ? stage(part, reached, reached) : part);
        };
        const bool isFinished = drawing.rounds->work(pass.slots, launchPatch, ofRounds, patience);
        drawing.wasCrowded = drawing.wasCrowded || drawing.rounds->wasCrowded();
        drawing.millisecondsFetching += drawing.rounds->millisecondsFetching();
        if (!isFinished) return false;
        drawing.rounds.reset();
        if (drawing.pass > 0) blendInto(device_, frame, drawing.passFrame, pass.blend);
    }
    return true;
}

} // namespace voxray
