#pragma once

#include "compute/device/tracer.hpp"
#include "render/frame.hpp"
#include "render/scene/scene.hpp"

namespace voxray {

class DeviceCache;
struct Pass;

/// How to render, as opposed to what. The defaults are the fastest.
struct RenderOptions {
    std::optional<Tracer> tracer; ///< a volume that it cannot hold is still read from a buffer
    bool skipsEmptySpace = true;
    bool lightsEverySample = false; ///< faint neighbours otherwise share their light; this is their reference
};

struct PixelRect {
    glm::ivec2 origin{0}; ///< from the top left
    glm::ivec2 size{0};
};

inline constexpr int maxPictureSide = 16384;
inline constexpr int maxAntialias = 4;

/// Draws scenes on one device. What it keeps there is only a cache.
class Renderer {
public:
    /// Throws `Error` if the device cannot run the tracer that is asked for.
    explicit Renderer(Device device, const RenderOptions& options = {});
    Renderer(Renderer&& other) noexcept;
    ~Renderer();

    const Device& device() const { return device_; }

    /// The tracer of the last scene drawn.
    Tracer tracer() const { return tracer_; }

    /// Grows whenever a field is sent to the device or a program is built, so a frame's time can be told from those.
    int setUpCount() const;

    /// Queues the work for one rectangle of a picture; its pixels are the same in whatever rectangle they are drawn.
    /// With `progress`, it works in smaller pieces and waits between them, so that it can be cancelled.
    void draw(const Scene& scene, glm::ivec2 pictureSize, const PixelRect& region, Frame& frame,
              const Progress& progress = {});

    /// A whole picture over the scene's background, as 8-bit RGBA with straight alpha, top row first. It is drawn in
    /// tiles, so its size is not limited by the device's memory. Each pixel is the mean of `antialias` squared rays.
    Array picture(const Scene& scene, glm::ivec2 size, const Progress& progress = {}, int antialias = 1);

    /// The point in world space that is seen at a place in the picture, as camera.hpp gives places. Nothing where
    /// nothing shows.
    std::optional<glm::dvec3> pick(const Scene& scene, glm::dvec2 place);

    /// Reads the kernels' sources anew, and forgets all that the old ones computed.
    void reloadKernels();

private:
    void launch(Pass& pass, Frame& frame, const Progress& progress);

    Device device_;
    RenderOptions options_;
    std::unique_ptr<DeviceCache> cache_;
    Tracer tracer_;
    Frame passFrame_;
    Array palettes_;
    Array layerParameters_;
    Array surfacePoints_;
};

} // namespace voxray
