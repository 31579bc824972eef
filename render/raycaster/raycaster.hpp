#pragma once

#include "render/bricks/brick_rounds.hpp"
#include "render/raycaster/pass_arguments.hpp"
#include "render/raycaster/shade_maps.hpp"
#include "render/render_options.hpp"

namespace voxray {

/// A rectangle of a picture that is being drawn. From bricks, that may take several goes.
struct Drawing {
    glm::ivec2 pictureSize{1};
    PixelRect region;
    int coarseness = 0; ///< as `passesOf` takes it

    std::size_t pass = 0;
    std::optional<BrickRounds> rounds; ///< of that pass
    Array halts, surfacePoints;
    Frame passFrame;
    bool wasCrowded = false;
    double millisecondsFetching = 0; ///< in the last go

    /// Keeps the storage.
    void begin(glm::ivec2 newPictureSize, const PixelRect& newRegion, int newCoarseness);
};

/// Draws all modes but the cinematic one.
class Raycaster {
public:
    /// `strips` is the tracer for kernels that work on rows of a grid.
    Raycaster(const Device& device, const RenderOptions& options, DeviceCache& cache, Tracer strips)
        : device_(device), options_(options), cache_(cache), shade_(device, strips) {}

    /// Returns whether the drawing is finished. If not, it goes on at the next call with the same scene and frame,
    /// whose pixels are replaced one by one, each by its last colour if there is one pass. With `patience`, shadows are
    /// those of the overview, since exact ones would wait for every brick.
    bool draw(const Scene& asked, Drawing& drawing, Frame& frame, const Progress& progress, Patience patience = {});

    /// Of the last launch.
    std::optional<Tracer> tracer() const { return tracer_; }
    ShadeWork shadeWork() const { return shade_.work(); }

private:
    void launch(Pass& pass, bool hasShade, Drawing& drawing, const BrickRounds::Patch& patch, bool isResumed,
                Frame& frame, const Progress& progress);

    Device device_;
    RenderOptions options_;
    DeviceCache& cache_;
    ShadeMaps shade_;
    PassArguments arguments_;
    std::optional<Tracer> tracer_;
};

} // namespace voxray
