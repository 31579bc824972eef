#include "render/progressive_renderer.hpp"

#include "render/cinematic/preview.hpp"
#include "render/raycaster/raycaster.hpp"

#include <cmath>

namespace voxray {

using namespace std::chrono_literals;

ProgressiveRenderer::ProgressiveRenderer(bool wantsEveryVoxel)
    : wantsEveryVoxel_(wantsEveryVoxel), job_(std::make_unique<RenderJob>()) {}
ProgressiveRenderer::ProgressiveRenderer(ProgressiveRenderer&& other) noexcept = default;
ProgressiveRenderer::~ProgressiveRenderer() = default;

int ProgressiveRenderer::neededFor(const RenderScene& scene, glm::ivec2 size) const {
    if (wantsEveryVoxel_) return 0;
    const Extent extent = extentOf(scene);
    const Camera& camera = scene.camera;
    // In perspective the nearest voxels need the most. With the eye among them, all are needed.
    const double nearest = glm::distance(glm::dvec3(camera.worldFromView()[3]), extent.centre) - extent.radius;
    const double pixel =
        2 * camera.halfHeightAtTarget() / size.y * (camera.isOrthographic ? 1 : nearest / camera.distance);
    return static_cast<int>(std::log2(std::max(pixel / extent.shortestEdge, 1.0)));
}

void ProgressiveRenderer::drawOverview(Renderer& renderer, const RenderScene& preview, glm::ivec2 size, int overview,
                                       const Progress& progress) {
    isSharpening_ = false;
    job_->begin(size, {.size = size}, overview);
    renderer.drawSome(preview, *job_, frame_, 0ms, progress);
    shown_ = overview;
}

bool ProgressiveRenderer::sharpen(Renderer& renderer, const RenderScene& preview, std::chrono::milliseconds budget,
                                  const Progress& progress) {
    // The passes of several layers are added up, so a half-done frame of those cannot be shown.
    const bool isInPlace = takesOnePass(preview);
    isSharpening_ = !renderer.drawSome(preview, *job_, isInPlace ? frame_ : unfinished_, budget, progress);
    const int level = job_->levelOfDetail;
    if (job_->wasCrowded) finestHeld_ = std::max(finestHeld_.value_or(0), level + 1);
    if (isSharpening_) return isInPlace;
    if (!isInPlace) std::swap(frame_, unfinished_);
    shown_ = level;
    return true;
}

Refinement ProgressiveRenderer::draft(Renderer& renderer, const RenderScene& scene, glm::ivec2 size,
                                      glm::ivec2 fullSize, const Progress& progress) {
    const RenderScene preview = previewOf(scene);
    const int overview = renderer.overviewOf(preview, progress);
    isPreviewSharp_ = false;
    drawOverview(renderer, preview, size, overview, {});
    drafted_ = std::min(std::max(neededFor(preview, size), finestHeld_.value_or(overview)), overview);
    double fetching = 0;
    if (drafted_ < overview) {
        job_->begin(size, {.size = size}, drafted_);
        sharpen(renderer, preview, 12ms, {});
        fetching = job_->millisecondsFetching;
        // A coarser level that keeps up looks better than a fine one with holes.
        const int mostLateDrafts = 6;
        lateDrafts_ = isSharpening_ ? lateDrafts_ + 1 : 0;
        if (lateDrafts_ > mostLateDrafts && drafted_ + 1 < overview) {
            finestHeld_ = drafted_ + 1;
            lateDrafts_ = 0;
        }
    }
    const bool lacksDetail = shown_ > neededFor(preview, fullSize);
    return {.frame = &frame_,
            .isFinished = scene.mode != Mode::Cinematic && size == fullSize && !lacksDetail,
            .levelOfDetail = shown_,
            .lacksDetail = lacksDetail,
            .millisecondsFetching = fetching};
}

Refinement ProgressiveRenderer::refine(Renderer& renderer, const RenderScene& scene, glm::ivec2 size, bool isContinued,
                                       const Progress& progress) {
    const RenderScene preview = previewOf(scene);
    const int overview = renderer.overviewOf(preview, progress);
    if (scene.mode == Mode::Cinematic && (overview == 0 || isPreviewSharp_)) {
        Refinement paths = renderer.refine(scene, size, isContinued, progress, overview > 0 ? &frame_ : nullptr);
        if (paths.samples == 0) paths.levelOfDetail = shown_;
        return paths;
    }

    const int needed = std::min(neededFor(preview, size), overview);
    bool hasChanged = !isContinued;
    if (!isContinued) drawOverview(renderer, preview, size, overview, progress);
    if (shown_ > needed) {
        // The draft's bricks are at hand, so the first sharp frame is no coarser than that.
        const int next = isContinued ? shown_ - 1 : std::clamp(drafted_, needed, overview - 1);
        if (!isSharpening_) job_->begin(size, {.size = size}, next);
        hasChanged = sharpen(renderer, preview, 100ms, progress) || hasChanged;
        if (!isSharpening_ && !job_->wasCrowded) finestHeld_ = std::min(finestHeld_.value_or(shown_), shown_);
    }
    isPreviewSharp_ = shown_ <= needed;
    return {.frame = hasChanged ? &frame_ : nullptr,
            .isFinished = isPreviewSharp_ && scene.mode != Mode::Cinematic,
            .levelOfDetail = shown_,
            .lacksDetail = !isPreviewSharp_,
            .isInRounds = overview > 0};
}

} // namespace voxray
