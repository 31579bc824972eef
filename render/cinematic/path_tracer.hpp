#pragma once

#include "render/cinematic/denoiser.hpp"

namespace voxray {

/// Renders the picture of a cinematic scene, all at once or progressively. Both give the same.
class PathTracer {
public:
    PathTracer(const Device& device, Tracer strips)
        : device_(device), pilot_(device), film_(device), denoiser_(device, strips) {}

    /// Keeps the paths at hand if they belong to this picture. The pass and any geometry must stay valid until the next
    /// call.
    void prepare(const RenderScene& scene, const Pass& pass, const DeviceGeometry* geometry, glm::ivec2 pictureSize,
                 const PixelRect& region, const Progress& progress);

    /// As the scene asks, or as make it clean.
    int wantedSamples() const { return wanted_; }
    int samplesInEstimate() const { return denoiser_.samples(); }
    bool isFinished() const { return denoiser_.samples() == wanted_ && denoiser_.isDenoised() == cinematic_.denoises; }

    void finish(const Progress& progress);
    /// A short piece of that. Returns whether it was the last.
    bool finishSome(const Progress& progress);

    /// Works for about a tenth of a second, or until there is a better picture. Returns whether there is.
    bool refine(const Progress& progress);

    /// While the paths are few, the preview shows through them, so that their noise never flashes up.
    void toneMap(Frame& frame, const Frame* preview = nullptr) const;

private:
    void addPaths(double seconds, const Progress& progress);

    Device device_;
    Film pilot_, film_;
    Denoiser denoiser_;
    CinematicSettings cinematic_;
    PixelRect region_;
    int wanted_ = 0;
};

} // namespace voxray
