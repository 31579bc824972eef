#pragma once

#include "render/bricks/brick_rounds.hpp"
#include "render/geometry/surface_stack.hpp"
#include "render/raycaster/light_volumes.hpp"
#include "render/raycaster/pass_arguments.hpp"
#include "render/render_options.hpp"

namespace voxray {

/// A rectangle of a picture that is being drawn. From bricks, that may take several goes.
struct RenderJob {
    glm::ivec2 pictureSize{1};
    PixelRect region;
    int levelOfDetail = 0; ///< as `passesOf` takes it
    bool wantsExactShadows = false;

    int interval = 0; ///< between the surfaces of geometry
    SurfaceStack surfaces;
    Frame intervalFrame;
    std::size_t pass = 0;              ///< in that interval
    std::optional<BrickRounds> rounds; ///< of that pass
    Array suspended, surfacePoints;
    Frame passFrame;
    bool wasCrowded = false;
    double millisecondsFetching = 0; ///< in the last go

    /// Keeps the storage.
    void begin(glm::ivec2 newPictureSize, const PixelRect& newRegion, int newLevelOfDetail);
};

/// Draws all modes but the cinematic one.
class Raycaster {
public:
    /// `strips` is the tracer for kernels that work on rows of a grid.
    Raycaster(const Device& device, const RenderOptions& options, DeviceCache& cache, DeviceGeometry& geometry,
              Tracer strips)
        : device_(device), options_(options), cache_(cache), geometry_(geometry), strips_(strips),
          lightVolumes_(device, strips) {}

    /// Returns whether the job is finished. If not, it goes on at the next call with the same scene and frame,
    /// whose pixels are replaced one by one, each by its last colour if there is one pass. With `budget`, shadows are
    /// those of the overview unless the job wants exact ones, which wait for every brick.
    bool draw(const RenderScene& asked, RenderJob& job, Frame& frame, const Progress& progress, TimeBudget budget = {});

    /// Of the last launch.
    std::optional<Tracer> tracer() const { return tracer_; }
    LightVolumeUpdates lightVolumeUpdates() const { return lightVolumes_.updateCounts(); }

private:
    /// What all launches of a draw have in common.
    struct Launches {
        std::span<Pass> passes;
        bool hasLightVolumes = false, hasLimits = false, isInBricks = false;
        TimeBudget budget;
    };

    /// All passes, in the job's interval. Returns as `draw` does.
    bool drawVolumes(const Launches& launches, RenderJob& job, Frame& frame, const Progress& progress);
    bool drawAmongGeometry(const RenderScene& scene, Launches launches, RenderJob& job, Frame& frame,
                           const Progress& progress);
    void launch(Pass& pass, bool hasLightVolumes, bool hasLimits, RenderJob& job, const BrickRounds::Patch& patch,
                bool isResumed, Frame& frame, const Progress& progress);

    Device device_;
    RenderOptions options_;
    DeviceCache& cache_;
    DeviceGeometry& geometry_;
    Tracer strips_;
    LightVolumes lightVolumes_;
    PassArguments arguments_;
    std::optional<Tracer> tracer_;
};

} // namespace voxray
