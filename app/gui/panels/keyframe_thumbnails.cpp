#include "app/gui/panels/keyframe_thumbnails.hpp"

#include "app/gui/display/precompiler.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/keyframes.hpp"
#include "render/cinematic/preview.hpp"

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
    // A movie has the project's layout throughout.
    const Pane pane = showsPane(project, Pane::Volume) ? Pane::Volume : cellsOf(project).front().pane;
    const std::vector<Thumbnail> before = std::exchange(thumbnails_, {});
    for (int row = 0; const Keyframe& keyframe : project.keyframes) {
        const Project state = stateOf(keyframe);
        ViewScene scene = sceneOf(state, viewOf(state, pane));
        scene.uncleaned = previewOf(scene.uncleaned);
        const auto known = std::ranges::find(before, scene, &Thumbnail::scene);
        thumbnails_.push_back({std::move(scene), known != before.end() ? known->icon : std::nullopt});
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
    connect(compiled, &QFutureWatcherBase::finished, this, [=, this, scene = next->scene] {
        compiled->deleteLater();
        const auto draw = [=](ViewRenderer& renderer, const Progress& progress) {
            return imageOf(
                renderer.picture(renderer.cleaned(scene, progress), {pixels.width(), pixels.height()}, progress));
        };
        // The views say why, if it fails.
        whenFinished(
            thread_.withRenderer<QImage>(draw), this, [=, this](const QImage& picture) { take(scene, picture); },
            [=, this](const QString&) { take(scene, {}); });
    });
    compiled->setFuture(thread_.precompiler().prepare(next->scene));
}

void KeyframeThumbnails::take(const ViewScene& scene, const QImage& picture) {
    isDrawing_ = false;
    for (int row = 0; row < list_.count(); ++row)
        if (thumbnails_[row].scene == scene)
            list_.item(row)->setIcon(thumbnails_[row].icon.emplace(thumbnailIconOf(picture)));
    drawNext();
}

} // namespace voxray
