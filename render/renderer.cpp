#include "render/renderer.hpp"

#include "compute/error.hpp"
#include "render/cinematic/path_tracer.hpp"
#include "render/cinematic/preview.hpp"
#include "render/panes.hpp"
#include "render/raycaster/ray_geometry.hpp"
#include "render/raycaster/shade_maps.hpp"

namespace voxray {
namespace {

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

/// Kernels over grids and pictures write buffers.
Tracer stripTracerAmong(std::span<const Tracer> tracers) {
    return tracers.front() == Tracer::Image ? Tracer::Buffer : tracers.front();
}

/// As many rows as take about `seconds` if no sample can be skipped, in whole work-groups.
int rowsPerLaunch(const DeviceInfo& device, const kernel::Parameters& parameters, double seconds) {
    const double operationsPerSample = 100, groupRows = 16;
    const double samplesPerRow = 2.0 * parameters.view.halfDepth * parameters.region.width;
    const double rows = seconds * device.estimatedGflops * 1e9 / operationsPerSample / samplesPerRow;
    return static_cast<int>(std::clamp<double>(groupRows * std::floor(rows / groupRows), groupRows, maxPictureSide));
}

void requirePictureSize(glm::ivec2 size, int antialias) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > maxPictureSide * antialias)
        throw Error("a picture's sides must be from 1 to " + std::to_string(maxPictureSide) + " pixels");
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

void clear(Frame& frame) {
    std::ranges::fill(frame.colours.edit<std::uint16_t>().span(), 0);
    std::ranges::fill(frame.depths.edit<float>().span(), std::numeric_limits<float>::infinity());
}

} // namespace

/// All that is kept on the device between frames.
struct Renderer::Stores {
    Stores(const Device& device, const std::vector<Tracer>& tracers)
        : cache(device, tracers), shade(device, stripTracerAmong(tracers)), paths(device, stripTracerAmong(tracers)) {}

    DeviceCache cache;
    ShadeMaps shade;
    PathTracer paths;
    PassArguments arguments;
    Frame passFrame, preview, refined;
    Array surfacePoints;
};

Renderer::Renderer(Device device, const RenderOptions& options)
    : device_(std::move(device)), options_(options),
      stores_(std::make_unique<Stores>(device_, tracersFor(device_, options.tracer))),
      tracer_(stores_->cache.tracers().front()) {}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

int Renderer::setUpCount() const {
    return stores_->cache.uploads() + device_.builds().fromSource + device_.builds().fromDisk;
}

ShadeWork Renderer::shadeWork() const {
    return stores_->shade.work();
}

// All else that is kept belongs to a look, and goes with it.
void Renderer::reloadKernels() {
    device_.forgetPrograms();
    stores_->cache.clear();
}

void Renderer::raycast(Pass& pass, bool hasShade, Frame& frame, const Progress& progress) {
    tracer_ = tracerOf(pass);
    const KernelName name = kernelOf(pass, hasShade);
    const Slot& first = pass.slots.front();

    // A display driver resets a GPU whose kernel runs for two seconds.
    const double seconds = (progress ? 0.04 : 0.25) / static_cast<double>(pass.slots.size());
    const int rowsEach = rowsPerLaunch(device_.info(), first.parameters, seconds);
    for (int row = 0; row < frame.size.y; row += rowsEach) {
        if (progress) {
            device_.finish();
            progress(static_cast<double>(row) / frame.size.y);
        }
        const int endRow = std::min(row + rowsEach, frame.size.y);
        for (Slot& slot : pass.slots) {
            slot.parameters.region.firstRow = row;
            slot.parameters.region.endRow = endRow;
        }
        // Maps that are not read need only be of the right kind.
        std::vector<KernelArgument> arguments = stores_->arguments.of(device_, pass, BlockMap::Clearance);
        arguments.insert(arguments.end(), {hasShade ? stores_->shade.maps() : first.field->samples(),
                                           overwrites(frame.colours), overwrites(frame.depths)});
        if (pass.isUnrolled) arguments.emplace_back(stores_->surfacePoints);
        device_.launch(name, workSizeOf(tracer_, {frame.size.x, endRow - row}), arguments);
    }
}

bool Renderer::aimPaths(const Scene& scene, glm::ivec2 pictureSize, const PixelRect& region, const Progress& progress) {
    requirePictureSize(pictureSize, maxAntialias);
    const std::vector<Pass> passes = passesOf(scene, stores_->cache, stage(progress, 0, 0));
    if (passes.empty()) return false;
    tracer_ = tracerOf(passes.front());
    stores_->paths.aim(scene, passes.front(), pictureSize, region);
    return true;
}

Refinement Renderer::refine(const Scene& scene, glm::ivec2 size, bool isContinued, const Progress& progress) {
    PathTracer& paths = stores_->paths;
    const bool hasPaths = aimPaths(scene, size, {.size = size}, progress);
    const Frame* frame = nullptr;
    if (hasPaths && (isContinued ? paths.refine(progress) : paths.developedSamples() > 0)) {
        paths.print(stores_->refined, stores_->preview.size == size ? &stores_->preview : nullptr);
        frame = &stores_->refined;
    } else if (!hasPaths || !isContinued) {
        draw(previewOf(scene), size, {.size = size}, stores_->preview, progress);
        frame = &stores_->preview;
    }
    if (!hasPaths) return {frame};
    return {frame, paths.developedSamples(), paths.wantedSamples(), paths.isFinished()};
}

int Renderer::samplesFor(const Scene& scene, glm::ivec2 size) {
    return aimPaths(scene, size, {.size = glm::ivec2(1)}, {}) ? stores_->paths.wantedSamples() : 1;
}

void Renderer::draw(const Scene& scene, glm::ivec2 pictureSize, const PixelRect& region, Frame& frame,
                    const Progress& progress) {
    requirePictureSize(pictureSize, maxAntialias);
    requirePictureSize(region.size, maxAntialias);
    frame.resize(region.size);
    if (scene.mode == Mode::Cinematic) {
        if (!aimPaths(scene, pictureSize, region, progress)) return clear(frame);
        stores_->preview = {}; // it is of the paths that were there
        stores_->paths.finish(progress);
        return stores_->paths.print(frame);
    }
    std::vector<Pass> passes = passesOf(scene, stores_->cache, stage(progress, 0, 0));
    if (passes.empty() ||
        (scene.isUnrolled && !evaluateSweep(device_, scene, pictureSize, region, stores_->surfacePoints)))
        return clear(frame);
    if (needsShade(scene)) stores_->shade.applyTo(scene, passes);

    for (std::size_t index = 0; index < passes.size(); ++index) {
        for (Slot& slot : passes[index].slots) {
            kernel::Parameters& parameters = slot.parameters;
            parameters.region = {pictureSize.x,   pictureSize.y, region.origin.x,
                                 region.origin.y, region.size.x, region.size.y};
            if (!options_.skipsEmptySpace) parameters.skipsEmptySpace = 0;
            if (options_.lightsEverySample) parameters.lighting.batchLimit = 0;
        }
        if (index > 0) stores_->passFrame.resize(region.size);
        raycast(passes[index], needsShade(scene), index > 0 ? stores_->passFrame : frame,
                partOf(progress, index, passes.size()));
        if (index > 0) blendInto(device_, frame, stores_->passFrame, passes[index].blend);
    }
}

Array Renderer::picture(const Scene& scene, glm::ivec2 size, const Progress& progress, int antialias) {
    requirePictureSize(size, 1);
    // A pixel of paths takes ten times the memory, and they are spread over its area already.
    if (scene.mode == Mode::Cinematic) antialias = 1;
    const int tileRows = (scene.mode == Mode::Cinematic ? 1 << 21 : 1 << 22) / (size.x * antialias * antialias);
    Array whole(ElementType::UInt8, {4, static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)});
    const HostEdit<std::byte> pixels = whole.editBytes();
    auto next = pixels.begin();
    Frame frame, shrunk;
    Array tile;
    for (int top = 0; top < size.y; top += tileRows) {
        const int rows = std::min(tileRows, size.y - top);
        draw(scene, size * antialias, {{0, top * antialias}, glm::ivec2(size.x, rows) * antialias}, frame,
             stage(progress, static_cast<double>(top) / size.y, static_cast<double>(top + rows) / size.y));
        if (antialias > 1) shrink(device_, frame, antialias, shrunk);
        resolve(device_, antialias > 1 ? shrunk : frame, scene.background, tile);
        next = std::ranges::copy(tile.bytes(), next).out;
    }
    return whole;
}

std::optional<glm::dvec3> Renderer::pick(const Scene& scene, glm::dvec2 place) {
    // One pixel of a picture so fine that its ray is as good as the one asked for. It may lie outside that picture.
    const int half = 8192;
    const glm::ivec2 pixel(glm::floor(glm::dvec2(1 + place.x, 1 - place.y) * static_cast<double>(half)));
    Frame frame;
    Scene unshaded = previewOf(scene);
    unshaded.lighting = {};
    draw(unshaded, glm::ivec2(2 * half), {pixel, glm::ivec2(1)}, frame);
    const std::span<const std::uint16_t> colour = frame.colours.read<std::uint16_t>();
    const int faintest = 65535 / 100;
    if (std::max({colour[0], colour[1], colour[2]}) < faintest && (isProjection(scene.mode) || colour[3] < faintest))
        return std::nullopt;
    return pointAtDepth(scene.camera, place, frame.depths.read<float>()[0]);
}

} // namespace voxray
