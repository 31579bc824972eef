#include "app/gui/panels/keyframe_thumbnails.hpp"

#include "app/figure/figure.hpp"
#include "app/gui/display/precompiler.hpp"
#include "app/project/keyframes.hpp"

#include <QListWidget>

namespace voxray {
namespace {

/// A null picture gives a black one.
QIcon thumbnailIconOf(const QImage& picture) {
    QPixmap pixels = picture.isNull() ? QPixmap(keyframeThumbnailSize) : QPixmap::fromImage(picture);
    if (picture.isNull()) pixels.fill(Qt::black);
    QIcon icon(pixels);
    icon.addPixmap(pixels, QIcon::Selected); // or the style would tint it
    return icon;
}

} // namespace

KeyframeThumbnails::KeyframeThumbnails(QListWidget& list, RenderThread& thread)
    : QObject(&list), list_(list), thread_(thread) {}

void KeyframeThumbnails::show(const Project& project) {
    const std::vector<Thumbnail> before = std::exchange(thumbnails_, {});
    for (int row = 0; const Keyframe& keyframe : project.keyframes) {
        Project state = asInMovie(project, stateOf(keyframe));
        // No words could be read at this size, and paths would take too long.
        state.annotations = {.overlays = {.captions = false}};
        if (state.rendering.mode == Mode::Cinematic) state.rendering.mode = Mode::Composite;
        const auto known = std::ranges::find(before, state, &Thumbnail::state);
        thumbnails_.push_back({std::move(state), known != before.end() ? known->icon : std::nullopt});
        list_.item(row++)->setIcon(thumbnails_.back().icon.value_or(thumbnailIconOf({})));
    }
    drawNext();
}

void KeyframeThumbnails::drawNext() {
    const auto next = std::ranges::find_if(thumbnails_, [](const Thumbnail& one) { return !one.icon; });
    if (isDrawing_ || next == thumbnails_.end()) return;
    isDrawing_ = true;
    const QSize pixels = keyframeThumbnailSize * list_.devicePixelRatioF() * 2;
    auto* compiled = new QFutureWatcher<void>(this);
    connect(compiled, &QFutureWatcherBase::finished, this, [=, this, state = next->state] {
        compiled->deleteLater();
        const auto draw = [=](ViewRenderer& renderer, const Progress& progress) {
            return renderFigure(renderer, state, {.size = {pixels.width(), pixels.height()}}, progress);
        };
        // The views say why, if it fails.
        whenFinished(
            thread_.withRenderer<QImage>(draw), this, [=, this](const QImage& picture) { take(state, picture); },
            [=, this](const QString&) { take(state, {}); });
    });
    const Pane slowest = showsPane(next->state, Pane::Volume) ? Pane::Volume : cellsOf(next->state).front().pane;
    compiled->setFuture(thread_.precompiler().prepare(sceneOf(next->state, viewOf(next->state, slowest))));
}

void KeyframeThumbnails::take(const Project& state, const QImage& picture) {
    isDrawing_ = false;
    for (int row = 0; row < list_.count(); ++row)
        if (thumbnails_[row].state == state)
            list_.item(row)->setIcon(thumbnails_[row].icon.emplace(thumbnailIconOf(picture)));
    drawNext();
}

} // namespace voxray
