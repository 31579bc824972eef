#pragma once

#include "render/cinematic/darkroom.hpp"

namespace voxray {

/// Takes the picture of a cinematic scene, all at once or piece by piece. Both give the same.
class PathTracer {
public:
    PathTracer(const Device& device, Tracer strips)
        : device_(device), trial_(device), film_(device), darkroom_(device, strips) {}

    /// Keeps the paths at hand if they belong to this picture. The pass must stay valid until the next call.
    void aim(const Scene& scene, const Pass& pass, glm::ivec2 pictureSize, const PixelRect& region,
             const Progress& progress);

    /// As the scene asks, or as make it clean.
    int wantedSamples() const { return wanted_; }
    int developedSamples() const { return darkroom_.samples(); }
    bool isFinished() const {
        return darkroom_.samples() == wanted_ && darkroom_.isDenoised() == photography_.denoises;
    }

    void finish(const Progress& progress);

    /// Works for about a tenth of a second, or until there is a better picture. Returns whether there is.
    bool refine(const Progress& progress);

    /// While the paths are few, the preview shows through them, so that their noise never flashes up.
    void print(Frame& frame, const Frame* preview = nullptr) const;

private:
    Device device_;
    Film trial_, film_;
    Darkroom darkroom_;
    Photography photography_;
    PixelRect region_;
    int wanted_ = 0;
};

} // namespace voxray
