#include "render/renderer.hpp"

#include "compute/error.hpp"
#include "render/cinematic/path_tracer.hpp"
#include "render/cinematic/preview.hpp"
#include "render/raycaster/raycaster.hpp"

namespace voxray {
namespace {

/// Kernels over grids and pictures write buffers.
Tracer stripTracerAmong(std::span<const Tracer> tracers) {
    return tracers.front() == Tracer::Image ? Tracer::Buffer : tracers.front();
}

void requirePictureSize(glm::ivec2 size, int antialias) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > maxPictureSide * antialias)
        throw Error("a picture's sides must be from 1 to " + std::to_string(maxPictureSide) + " pixels");
}

} // namespace

/// All that is kept on the device between frames.
struct Renderer::Stores {
    Stores(const Device& device, const RenderOptions& options, const std::vector<Tracer>& tracers)
        : cache(device, tracers), raycaster(device, options, cache, stripTracerAmong(tracers)),
          paths(device, stripTracerAmong(tracers)) {}

    DeviceCache cache;
    Raycaster raycaster;
    PathTracer paths;
    RenderJob job;
    Frame preview, refined;
};

Renderer::Renderer(Device device, const RenderOptions& options)
    : device_(std::move(device)),
      stores_(std::make_unique<Stores>(device_, options, tracersFor(device_, options.tracer))),
      tracer_(stores_->cache.tracers().front()) {}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

int Renderer::setUpCount() const {
    return stores_->cache.uploads() + device_.builds().fromSource + device_.builds().fromDisk;
}

LightVolumeUpdates Renderer::lightVolumeUpdates() const {
    return stores_->raycaster.lightVolumeUpdates();
}

// All else that is kept belongs to a classification, and goes with it.
void Renderer::reloadKernels() {
    device_.forgetPrograms();
    stores_->cache.clear();
}

bool Renderer::preparePaths(const RenderScene& scene, glm::ivec2 pictureSize, const PixelRect& region,
                            const Progress& progress) {
    requirePictureSize(pictureSize, maxAntialias);
    const std::vector<Pass> passes = passesOf(scene, stores_->cache, stage(progress, 0, 0));
    if (passes.empty()) return false;
    tracer_ = tracerOf(passes.front());
    stores_->paths.prepare(scene, passes.front(), pictureSize, region, stage(progress, 0, 0));
    return true;
}

Refinement Renderer::refine(const RenderScene& scene, glm::ivec2 size, bool isContinued, const Progress& progress,
                            const Frame* preview) {
    PathTracer& paths = stores_->paths;
    const bool hasPaths = preparePaths(scene, size, {.size = size}, progress);
    const Frame* frame = nullptr;
    if (hasPaths && (isContinued ? paths.refine(progress) : paths.samplesInEstimate() > 0)) {
        if (preview == nullptr && stores_->preview.size == size) preview = &stores_->preview;
        paths.toneMap(stores_->refined, preview);
        frame = &stores_->refined;
    } else if (preview != nullptr && (!hasPaths || !isContinued)) {
        frame = preview;
    } else if (!hasPaths || !isContinued) {
        draw(previewOf(scene), size, {.size = size}, stores_->preview, progress);
        frame = &stores_->preview;
    }
    if (!hasPaths) return {frame};
    return {frame, paths.samplesInEstimate(), paths.wantedSamples(), paths.isFinished()};
}

int Renderer::samplesFor(const RenderScene& scene, glm::ivec2 size) {
    return preparePaths(scene, size, {.size = glm::ivec2(1)}, {}) ? stores_->paths.wantedSamples() : 1;
}

void Renderer::draw(const RenderScene& scene, glm::ivec2 pictureSize, const PixelRect& region, Frame& frame,
                    const Progress& progress) {
    requirePictureSize(pictureSize, maxAntialias);
    requirePictureSize(region.size, maxAntialias);
    frame.resize(region.size);
    if (scene.mode == Mode::Cinematic) {
        if (!preparePaths(scene, pictureSize, region, progress)) return clear(frame);
        stores_->preview = {}; // it is of the paths that were there
        stores_->paths.finish(progress);
        return stores_->paths.toneMap(frame);
    }
    stores_->job.begin(pictureSize, region, 0);
    stores_->raycaster.draw(scene, stores_->job, frame, progress);
    tracer_ = stores_->raycaster.tracer().value_or(tracer_);
}

int Renderer::overviewOf(const RenderScene& scene, const Progress& progress) {
    return voxray::overviewOf(scene, stores_->cache, progress);
}

bool Renderer::drawSome(const RenderScene& scene, RenderJob& job, Frame& frame, std::chrono::milliseconds budget,
                        const Progress& progress) {
    requirePictureSize(job.pictureSize, maxAntialias);
    frame.resize(job.region.size);
    const bool isFinished = stores_->raycaster.draw(scene, job, frame, progress, budget);
    tracer_ = stores_->raycaster.tracer().value_or(tracer_);
    return isFinished;
}

Array Renderer::picture(const RenderScene& scene, glm::ivec2 size, const Progress& progress, int antialias) {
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

std::optional<glm::dvec3> Renderer::pick(const RenderScene& scene, glm::dvec2 place) {
    // One pixel of a picture so fine that its ray is as good as the one asked for. It may lie outside that picture.
    const int half = 8192;
    const glm::ivec2 pixel(glm::floor(glm::dvec2(1 + place.x, 1 - place.y) * static_cast<double>(half)));
    Frame frame;
    RenderScene unshaded = previewOf(scene);
    unshaded.lighting = {};
    draw(unshaded, glm::ivec2(2 * half), {pixel, glm::ivec2(1)}, frame);
    const std::span<const std::uint16_t> colour = frame.colours.read<std::uint16_t>();
    const int faintest = 65535 / 100;
    if (std::max({colour[0], colour[1], colour[2]}) < faintest && (isProjection(scene.mode) || colour[3] < faintest))
        return std::nullopt;
    return pointAtDepth(scene.camera, place, frame.depths.read<float>()[0]);
}

} // namespace voxray
