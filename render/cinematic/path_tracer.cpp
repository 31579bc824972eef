#include "render/cinematic/path_tracer.hpp"

#include "render/cinematic/path_settings.hpp"
#include "render/cinematic/pilot_estimate.hpp"

#include <chrono>

namespace voxray {
namespace {

// Lanes even out their work over a batch, but a display driver resets a GPU whose kernel runs for two seconds.
constexpr int longestBatch = 16;
constexpr double longLaunchSeconds = 0.25, shortLaunchSeconds = 0.04;

/// It depends on the picture's shape alone, so that all sizes and tiles of one picture agree.
PilotEstimate runPilot(Film& pilot, PathJob job, const Progress& progress) {
    const double height = 48, width = height * job.pictureSize.x / job.pictureSize.y;
    job.pictureSize = {std::clamp(std::round(width), 1.0, 8 * height), height};
    job.region = {.size = job.pictureSize};
    job.settings.lens = {};
    pilot.load(std::move(job), longestBatch);
    while (pilot.samples() < longestBatch) pilot.accumulate(longestBatch, longLaunchSeconds, progress);
    return pilotEstimateOf(pilot);
}

/// With all that the denoiser looks at.
PixelRect widened(const PixelRect& region, glm::ivec2 pictureSize) {
    const glm::ivec2 first = glm::min(region.origin, glm::max(region.origin - denoiserReach(), 0));
    const glm::ivec2 end = region.origin + region.size;
    return {first, glm::max(end, glm::min(end + denoiserReach(), pictureSize)) - first};
}

} // namespace

void PathTracer::prepare(const RenderScene& scene, const Pass& pass, const DeviceGeometry* geometry,
                         glm::ivec2 pictureSize, const PixelRect& region, const Progress& progress) {
    cinematic_ = scene.cinematic;
    region_ = region;
    PathJob job{pass, pathSettingsOf(scene), pictureSize, widened(region, pictureSize), geometry};
    const bool seeksFocus = cinematic_.apertureDegrees > 0 && !cinematic_.focus;
    const PilotEstimate estimate =
        cinematic_.samples == 0 || seeksFocus ? runPilot(pilot_, job, progress) : PilotEstimate{};
    if (seeksFocus && estimate.focusDepth) job.settings.lens = lensOf(cinematic_, *estimate.focusDepth);
    wanted_ = cinematic_.samples > 0 ? cinematic_.samples : samplesToClean(estimate, cinematic_.denoises);
    if (film_.load(std::move(job), wanted_)) denoiser_.clear();
}

void PathTracer::addPaths(double seconds, const Progress& progress) {
    if (progress) device_.finish();
    const double done = film_.samplesOnAverage() / wanted_;
    report(progress, done);
    film_.accumulate(std::min(film_.samples() + longestBatch, wanted_), seconds, stage(progress, done, done));
}

void PathTracer::finish(const Progress& progress) {
    while (film_.samples() < wanted_) addPaths(longLaunchSeconds, progress);
    denoiser_.estimate(film_, cinematic_.denoises, {});
}

bool PathTracer::finishSome(const Progress& progress) {
    const bool hasAllPaths = film_.samples() >= wanted_;
    hasAllPaths ? finish(progress) : addPaths(shortLaunchSeconds, progress);
    device_.finish();
    return hasAllPaths;
}

bool PathTracer::refine(const Progress& progress) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    const auto hasNews = [&] {
        return film_.isBetweenBatches() && (film_.samples() > denoiser_.samples() || film_.samples() == wanted_);
    };
    while (!hasNews()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        report(progress, 0);
        const int samples = film_.samples();
        film_.accumulate(std::min(samples + std::clamp(samples, 2, longestBatch), wanted_), shortLaunchSeconds,
                         stage(progress, 0, 0));
        device_.finish();
    }
    denoiser_.estimate(film_, cinematic_.denoises, progress);
    return true;
}

void PathTracer::toneMap(Frame& frame, const Frame* preview) const {
    const double fadedAt = std::min(wanted_, cinematic_.denoises ? 8 : 64);
    denoiser_.toneMap(cinematic_, region_, frame, preview,
                      preview != nullptr ? std::max(1 - denoiser_.samples() / fadedAt, 0.0) : 0);
}

} // namespace voxray
