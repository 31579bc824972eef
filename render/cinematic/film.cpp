#include "render/cinematic/film.hpp"

#include "render/bricks/brick_rounds.hpp"
#include "render/scratch.hpp"

#include <glm/geometric.hpp>

#include <utility>

namespace voxray {
namespace {

kernel::FilmLayout layoutOf(const PixelRect& region) {
    const glm::ivec2 unit(kernel::widestStrip, kernel::tileSide), padded = divideRoundingUp(region.size, unit) * unit;
    return {region.origin.x, region.origin.y, region.size.x, region.size.y, padded.x, padded.x * padded.y};
}

} // namespace

void makeRoom(Array& planes, const kernel::FilmLayout& layout, int count) {
    growTo(planes, ElementType::Float32,
           static_cast<std::size_t>(layout.planeLength) * count + std::size_t{2} * kernel::widestStrip);
}

bool Film::load(PathJob job, int samples) {
    job_ = std::move(job);
    Fingerprint wanted;
    wanted.add(job_.settings, job_.region);
    if (job_.geometry != nullptr) wanted.join(job_.geometry->fingerprint());
    for (Slot& slot : job_.pass.slots) {
        slot.parameters.region = {.pictureWidth = job_.pictureSize.x, .pictureHeight = job_.pictureSize.y};
        wanted.add(slot.classification->serial(), slot.parameters, slot.palette);
    }
    if (batch_.endSample > samples) loaded_ = {};
    return loaded_.update(wanted, [&] {
        layout_ = layoutOf(job_.region);
        batch_ = {};
        makeRoom(sums_, layout_, kernel::filmPlanes);
    });
}

// A few guides smooth the edges of what is in focus, but blur needs many.
int Film::mostGuides() const {
    return job_.settings.lens.spread > 0 ? 1024 : 8;
}

void Film::accumulate(int endSample, double seconds, const Progress& progress) {
    if (isBetweenBatches()) batch_.endSample = endSample;
    const Pass& pass = job_.pass;
    const double operationsPerTile = 200.0 * std::max(pass.slots.front().parameters.view.halfDepth, 300.0F) *
                                     pass.layerCount * pixelsPerTile * (batch_.endSample - batch_.firstSample);
    const double tiles = seconds * device_.info().estimatedGflops * 1e9 / operationsPerTile;
    batch_.endTile = static_cast<int>(
        std::min<double>(batch_.firstTile + std::max<double>(tiles, 4 * device_.info().computeUnits), tileCount()));

    const bool isInBricks = pass.slots.front().field->pool() != nullptr;
    if (isInBricks) {
        batch_.endTile = std::min<int>(batch_.endTile, batch_.firstTile + kernel::mostSuspendedTiles);
        const std::size_t suspendedTiles = std::min<int>(tileCount(), kernel::mostSuspendedTiles);
        growTo(suspended_, ElementType::Int32, suspendedTiles * pixelsPerTile * kernel::wordsOfSuspendedPath);
    }

    const Tracer tracer = tracerOf(pass);
    const auto itemsPerTile = static_cast<std::size_t>(pixelsPerTile / lanesOf(tracer));
    std::vector<std::string> defines = definesOf(pass);
    if (job_.geometry != nullptr) defines.emplace_back("HAS_GEOMETRY");
    const auto launch = [&](const char* file, const char* function, kernel::Batch batch) {
        const auto launchTiles = [&](const BrickRounds::Patch& patch, int isResumed) {
            batch.firstTile = patch.first.x;
            batch.endTile = patch.end.x;
            std::vector<KernelArgument> arguments = arguments_.of(device_, pass, BlockMap::Majorants);
            arguments.insert(arguments.end(), {job_.settings, layout_, batch, overwrites(sums_)});
            if (job_.geometry != nullptr) std::ranges::copy(job_.geometry->arguments(), std::back_inserter(arguments));
            if (isInBricks) arguments.insert(arguments.end(), {isResumed, overwrites(suspended_)});
            const WorkSize work{{(batch.endTile - batch.firstTile) * itemsPerTile, 1, 1}, {itemsPerTile, 1, 1}};
            device_.launch({file, function, defines, false, mostRegistersOf(pass)}, work, arguments);
        };
        BrickRounds({{batch.firstTile, 0, 0}, {batch.endTile, 1, 1}}, glm::ivec3(1))
            .work(pass.slots, launchTiles, progress);
    };
    kernel::Batch guides = batch_;
    guides.endSample = std::min(guides.endSample, mostGuides());
    // Half a launch would leave some sums ahead of the others.
    const Fingerprint whole = std::exchange(loaded_, {});
    launch("render/cinematic/paths.cl", "tracePaths", batch_);
    if (guides.firstSample < guides.endSample) launch("render/cinematic/guides.cl", "traceGuides", guides);
    loaded_ = whole;

    batch_.firstTile = batch_.endTile % tileCount();
    if (isBetweenBatches()) batch_.firstSample = batch_.endSample;
}

double Film::samplesOnAverage() const {
    return std::lerp(batch_.firstSample, batch_.endSample, static_cast<double>(batch_.firstTile) / tileCount());
}

kernel::FilmSampling Film::sampling() const {
    const kernel::View& view = job_.pass.slots.front().parameters.view;
    const kernel::Triple& eye = view.worldFromView.origin;
    const float halfHeight =
        view.originSpread +
        view.directionSpread * std::max(glm::length(glm::vec3(eye.x, eye.y, eye.z)), view.halfDepth / 4);
    return {samples(), std::min(samples(), mostGuides()), 2 * halfHeight / static_cast<float>(job_.pictureSize.y),
            job_.settings.lens};
}

} // namespace voxray
