#include "app/gui/views/placeholder.hpp"

#include "app/gui/display/render_thread.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/view_scene.hpp"
#include "render/coarse_copies.hpp"
#include "render/host_projection.hpp"

namespace voxray {
namespace {

ViewScene maximaIn(Project project, Pane pane) {
    project.rendering.mode = project.views.slices.slabMode = Mode::Maximum;
    return sceneOf(project, viewOf(project, pane));
}

QImage roughPictureOf(const RenderScene& scene, glm::ivec2 fullSize) {
    const double mostPixels = 60'000, scale = std::min(std::sqrt(mostPixels / fullSize.x / fullSize.y), 1.0);
    std::optional<Array> pixels = projectOnHost(scene, glm::ceil(glm::dvec2(fullSize) * scale));
    return pixels ? imageOf(std::move(*pixels)) : QImage();
}

} // namespace

Placeholder::Placeholder(Pane pane, RenderThread& thread) : pane_(pane), thread_(thread) {
    connect(&watcher_, &QFutureWatcherBase::finished, this, [this] {
        isDrawing_ = false;
        // One that failed counts as cancelled, and the frame that follows says why.
        picture_ = watcher_.isCanceled() ? QImage() : watcher_.result();
        emit changed();
        startAsked();
    });
}

void Placeholder::ask(const Project& project, glm::ivec2 fullSize) {
    if (!copies_) copies_ = std::make_shared<CoarseCopies>();
    asked_ = [this, fullSize, scene = maximaIn(project, pane_), copies = copies_] {
        const auto draw = [=](const RenderScene& cleaned, const Progress& progress) {
            return roughPictureOf(copies->substitutedIn(cleaned, progress), fullSize);
        };
        if (std::ranges::all_of(scene.hidings, &std::vector<Hiding>::empty))
            return startTask(pool_, std::bind_front(draw, scene.uncleaned));
        // The frames will use the same masks. A lasso needs no kernel, and a component filter only small ones.
        return thread_.withRenderer<QImage>([=](ViewRenderer& renderer, const Progress& progress) {
            return draw(renderer.cleaned(scene, progress), progress);
        });
    };
    startAsked();
}

void Placeholder::startAsked() {
    if (isDrawing_ || !asked_) return;
    isDrawing_ = true;
    watcher_.setFuture(std::exchange(asked_, {})());
}

void Placeholder::withdraw() {
    asked_ = {};
    copies_.reset();
    if (isDrawing_) watcher_.cancel();
    if (!std::exchange(picture_, {}).isNull()) emit changed();
}

} // namespace voxray
