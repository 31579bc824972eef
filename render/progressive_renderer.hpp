#pragma once

#include "render/renderer.hpp"

namespace voxray {

/// The picture of one view, on its way from a draft to its best. A volume in bricks shows its overview first, then
/// finer and finer levels, until a voxel is no larger than a pixel. A cinematic scene then gets its paths.
class ProgressiveRenderer {
public:
    /// With `wantsEveryVoxel` it goes on to the finest level, as an export does.
    explicit ProgressiveRenderer(bool wantsEveryVoxel = false);
    ProgressiveRenderer(ProgressiveRenderer&& other) noexcept;
    ~ProgressiveRenderer();

    /// Quickly, and of a cinematic scene its preview. `progress` hears only of preparations. It is finished if no frame
    /// of `fullSize` could be better.
    Refinement draft(Renderer& renderer, const RenderScene& scene, glm::ivec2 size, glm::ivec2 fullSize,
                     const Progress& progress = {});

    /// Works for a moment. The first call for a scene has `isContinued` false.
    Refinement refine(Renderer& renderer, const RenderScene& scene, glm::ivec2 size, bool isContinued,
                      const Progress& progress = {});

private:
    /// The level of detail at which a voxel is about a pixel.
    int neededFor(const RenderScene& scene, glm::ivec2 size) const;
    void drawOverview(Renderer& renderer, const RenderScene& preview, glm::ivec2 size, int overview,
                      const Progress& progress);
    /// Goes on with the level under way. Returns whether the frame has changed.
    bool sharpen(Renderer& renderer, const RenderScene& preview, std::chrono::milliseconds budget,
                 const Progress& progress);

    bool wantsEveryVoxel_;
    Frame frame_, unfinished_;
    std::unique_ptr<RenderJob> job_;
    int shown_ = 0;                 ///< the level of detail that all pixels have reached
    int drafted_ = 0;               ///< that the last draft tried
    std::optional<int> finestHeld_; ///< whose bricks all fitted, the last time
    int lateDrafts_ = 0;            ///< in a row, whose bricks did not all come in time
    bool isSharpening_ = false;
    bool isPreviewSharp_ = false; ///< only a draft ends that, since a scene that keeps its paths gets none
};

} // namespace voxray
