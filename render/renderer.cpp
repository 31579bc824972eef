#include "render/renderer.hpp"

#include "compute/error.hpp"
#include "render/panes.hpp"
#include "render/raycaster/passes.hpp"
#include "render/raycaster/ray_geometry.hpp"

namespace voxray {
namespace {

/// One field that packets cannot reach makes all rays single.
Tracer tracerOf(const Pass& pass) {
    const auto isInPlainBuffer = [](const Slot& slot) { return slot.field->tracer() == Tracer::Buffer; };
    return std::ranges::any_of(pass.slots, isInPlainBuffer) ? Tracer::Buffer : pass.slots.front().field->tracer();
}

KernelName kernelOf(const Pass& pass) {
    std::vector<const DeviceField*> fields(pass.slots.size());
    std::ranges::transform(pass.slots, fields.begin(), &Slot::field);
    std::vector<std::string> defines = definesFor(fields, tracerOf(pass));
    const auto any = [&](const auto& holds) { return std::ranges::any_of(pass.slots, holds); };
    if (any([](const Slot& slot) { return slot.parameters.holdsLabels != 0; })) defines.emplace_back("HAS_LABELS");
    if (any([](const Slot& slot) { return slot.parameters.levels.rowsPerSlope > 0; }))
        defines.emplace_back("HAS_GRADIENT_AXIS");
    if (pass.trace.empty()) return {"render/layers.cl", "raycastLayers", defines};
    defines.push_back("TRACE=" + pass.trace);
    if (pass.isUnrolled) defines.emplace_back("IS_UNROLLED");
    return {"render/raycast.cl", "raycast", defines};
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

Renderer::Renderer(Device device, const RenderOptions& options)
    : device_(std::move(device)), options_(options),
      cache_(std::make_unique<DeviceCache>(device_, tracersFor(device_, options.tracer))),
      tracer_(cache_->tracers().front()) {}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

int Renderer::setUpCount() const {
    return cache_->uploads() + device_.builds().fromSource + device_.builds().fromDisk;
}

void Renderer::reloadKernels() {
    device_.forgetPrograms();
    cache_->clear();
}

void Renderer::launch(Pass& pass, Frame& frame, const Progress& progress) {
    tracer_ = tracerOf(pass);
    const KernelName name = kernelOf(pass);
    std::vector<float> colours;
    for (const Slot& slot : pass.slots)
        for (const glm::vec3& colour : slot.palette) colours.insert(colours.end(), {colour.r, colour.g, colour.b});
    if (!std::ranges::equal(std::as_bytes(std::span(colours)), palettes_.bytes()))
        palettes_.assign(std::span(colours), {colours.size()});

    const auto argumentsOf = [&](const Slot& slot) {
        // A kernel that does not skip never reads the map, and any buffer can stand in for it.
        const Array& map =
            slot.parameters.skipsEmptySpace != 0 ? slot.look->clearance(device_, *slot.field) : palettes_;
        return std::array{slot.field->samples(), slot.look->table(), KernelArgument(map)};
    };
    const kernel::Parameters& first = pass.slots.front().parameters;
    std::vector<KernelArgument> arguments;
    if (pass.trace.empty()) {
        arguments = {pass.layerCount, layerParameters_, palettes_, overwrites(frame.colours), overwrites(frame.depths)};
        for (std::size_t slot = 0; slot < kernel::maxSlots; ++slot)
            std::ranges::copy(argumentsOf(pass.slots[slot % pass.slots.size()]), std::back_inserter(arguments));
    } else {
        const auto [voxels, table, map] = argumentsOf(pass.slots.front());
        arguments = {first, voxels, table, map, palettes_, overwrites(frame.colours), overwrites(frame.depths)};
        if (pass.isUnrolled) arguments.emplace_back(surfacePoints_);
    }

    // A display driver resets a GPU whose kernel runs for two seconds.
    const double seconds = (progress ? 0.04 : 0.25) / static_cast<double>(pass.slots.size());
    const int rowsEach = rowsPerLaunch(device_.info(), first, seconds);
    for (int row = 0; row < frame.size.y; row += rowsEach) {
        if (progress) {
            device_.finish();
            progress(static_cast<double>(row) / frame.size.y);
        }
        const int endRow = std::min(row + rowsEach, frame.size.y);
        std::vector<kernel::Parameters> all;
        for (Slot& slot : pass.slots) {
            slot.parameters.region.firstRow = row;
            slot.parameters.region.endRow = endRow;
            all.push_back(slot.parameters);
        }
        if (pass.trace.empty()) {
            const std::span bytes(reinterpret_cast<const std::uint8_t*>(all.data()), std::span(all).size_bytes());
            layerParameters_.assign(bytes, {bytes.size()});
        }
        device_.launch(name, workSizeOf(tracer_, {frame.size.x, endRow - row}), arguments);
    }
}

void Renderer::draw(const Scene& scene, glm::ivec2 pictureSize, const PixelRect& region, Frame& frame,
                    const Progress& progress) {
    requirePictureSize(pictureSize, maxAntialias);
    requirePictureSize(region.size, maxAntialias);
    frame.resize(region.size);
    std::vector<Pass> passes = passesOf(scene, *cache_, stage(progress, 0, 0));
    if (passes.empty() || (scene.isUnrolled && !evaluateSweep(device_, scene, pictureSize, region, surfacePoints_)))
        return clear(frame);

    for (std::size_t index = 0; index < passes.size(); ++index) {
        for (Slot& slot : passes[index].slots) {
            kernel::Parameters& parameters = slot.parameters;
            parameters.region = {pictureSize.x,   pictureSize.y, region.origin.x,
                                 region.origin.y, region.size.x, region.size.y};
            if (!options_.skipsEmptySpace) parameters.skipsEmptySpace = 0;
            if (options_.lightsEverySample) parameters.lighting.batchLimit = 0;
        }
        if (index > 0) passFrame_.resize(region.size);
        launch(passes[index], index > 0 ? passFrame_ : frame, partOf(progress, index, passes.size()));
        if (index > 0) blendInto(device_, frame, passFrame_, passes[index].blend);
    }
}

Array Renderer::picture(const Scene& scene, glm::ivec2 size, const Progress& progress, int antialias) {
    requirePictureSize(size, 1);
    const int tileRows = (1 << 22) / (size.x * antialias * antialias);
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
    draw(scene, glm::ivec2(2 * half), {pixel, glm::ivec2(1)}, frame);
    const std::span<const std::uint16_t> colour = frame.colours.read<std::uint16_t>();
    const int faintest = 65535 / 100;
    if (std::max({colour[0], colour[1], colour[2]}) < faintest && (isProjection(scene.mode) || colour[3] < faintest))
        return std::nullopt;
    return pointAtDepth(scene.camera, place, frame.depths.read<float>()[0]);
}

} // namespace voxray
