#include "app/gui/views/placeholder.hpp"

#include "app/gui/task.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/view_scene.hpp"
#include "render/host_projection.hpp"

namespace voxray {
namespace {

QImage placeholderPictureOf(Project project, Pane pane, glm::ivec2 fullSize) {
    project.rendering.mode = project.views.slices.slabMode = Mode::Maximum;
    const ViewScene scene = sceneOf(project, viewOf(project, pane));
    if (!std::ranges::all_of(scene.hidings, &std::vector<Hiding>::empty)) return {};
    const double mostPixels = 60'000, scale = std::min(std::sqrt(mostPixels / fullSize.x / fullSize.y), 1.0);
    std::optional<Array> pixels = projectOnHost(scene.uncleaned, glm::ceil(glm::dvec2(fullSize) * scale));
    return pixels ? imageOf(std::move(*pixels)) : QImage();
}

} // namespace

Placeholder::Placeholder(Pane pane) : pane_(pane) {
    connect(&watcher_, &QFutureWatcherBase::finished, this, [this] {
        isDrawing_ = false;
        // One that failed counts as cancelled, and the frame that follows says why.
        picture_ = watcher_.isCanceled() ? QImage() : watcher_.result();
        emit changed();
        startAsked();
    });
}

void Placeholder::ask(const Project& project, glm::ivec2 fullSize) {
    asked_ = [=, pane = pane_](const Progress&) { return placeholderPictureOf(project, pane, fullSize); };
    startAsked();
}

void Placeholder::startAsked() {
    if (isDrawing_ || !asked_) return;
    isDrawing_ = true;
    watcher_.setFuture(startTask(pool_, std::exchange(asked_, {})));
}

void Placeholder::withdraw() {
    asked_ = {};
    if (isDrawing_) watcher_.cancel();
    if (!std::exchange(picture_, {}).isNull()) emit changed();
}

} // namespace voxray
