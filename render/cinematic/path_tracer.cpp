#include "render/cinematic/path_tracer.hpp"

#include "render/cinematic/metering.hpp"
#include "render/cinematic/studio.hpp"

#include <chrono>

namespace voxray {
namespace {

// Lanes even out their work over a batch, but a display driver resets a GPU whose kernel runs for two seconds.
constexpr int longestBatch = 16;
constexpr double longLaunchSeconds = 0.25, shortLaunchSeconds = 0.04;

/// It depends on the picture's shape alone, so that all sizes and tiles of one picture agree.
Metering metered(Film& trial, Shot shot, const Progress& progress) {
    const double height = 48, width = height * shot.pictureSize.x / shot.pictureSize.y;
    shot.pictureSize = {std::clamp(std::round(width), 1.0, 8 * height), height};
    shot.region = {.size = shot.pictureSize};
    shot.studio.lens = {};
    trial.load(std::move(shot), longestBatch);
    while (trial.samples() < longestBatch) trial.expose(longestBatch, longLaunchSeconds, progress);
    return meteringOf(trial);
}

/// With all that the denoiser looks at.
PixelRect widened(const PixelRect& region, glm::ivec2 pictureSize) {
    const glm::ivec2 first = glm::min(region.origin, glm::max(region.origin - denoiserReach(), 0));
    const glm::ivec2 end = region.origin + region.size;
    return {first, glm::max(end, glm::min(end + denoiserReach(), pictureSize)) - first};
}

} // namespace

void PathTracer::aim(const Scene& scene, const Pass& pass, glm::ivec2 pictureSize, const PixelRect& region,
                     const Progress& progress) {
    photography_ = scene.photography;
    region_ = region;
    Shot shot{pass, studioOf(scene), pictureSize, widened(region, pictureSize)};
    const bool seeksFocus = photography_.apertureDegrees > 0 && !photography_.focus;
    const Metering metering = photography_.samples == 0 || seeksFocus ? metered(trial_, shot, progress) : Metering{};
    if (seeksFocus && metering.focusDepth) shot.studio.lens = lensOf(photography_, *metering.focusDepth);
    wanted_ = photography_.samples > 0 ? photography_.samples : samplesToClean(metering, photography_.denoises);
    if (film_.load(std::move(shot), wanted_)) darkroom_.clear();
}

void PathTracer::finish(const Progress& progress) {
    while (film_.samples() < wanted_) {
        if (progress) device_.finish();
        const double done = film_.samplesOnAverage() / wanted_;
        report(progress, done);
        film_.expose(std::min(film_.samples() + longestBatch, wanted_), longLaunchSeconds, stage(progress, done, done));
    }
    darkroom_.develop(film_, photography_.denoises, {});
}

bool PathTracer::refine(const Progress& progress) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    const auto hasNews = [&] {
        return film_.isBetweenBatches() && (film_.samples() > darkroom_.samples() || film_.samples() == wanted_);
    };
    while (!hasNews()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        report(progress, 0);
        const int samples = film_.samples();
        film_.expose(std::min(samples + std::clamp(samples, 2, longestBatch), wanted_), shortLaunchSeconds,
                     stage(progress, 0, 0));
        device_.finish();
    }
    darkroom_.develop(film_, photography_.denoises, progress);
    return true;
}

void PathTracer::print(Frame& frame, const Frame* preview) const {
    const double fadedAt = std::min(wanted_, photography_.denoises ? 8 : 64);
    darkroom_.print(photography_, region_, frame, preview,
                    preview != nullptr ? std::max(1 - darkroom_.samples() / fadedAt, 0.0) : 0);
}

} // namespace voxray
