#include "app/gui/document.hpp"

#include "app/scene/scene_file.hpp"

#include <QCoreApplication>
#include <QFileInfo>
#include <QKeyEvent>

namespace voxray {
namespace {

constexpr std::size_t mostSteps = 200;

Scene withoutViewpoint(Scene scene) {
    scene.camera = {};
    scene.layout = {};
    scene.timepoint = 0;
    scene.slices = {.tiltDegrees = scene.slices.tiltDegrees, .thickness = scene.slices.thickness};
    return scene;
}

} // namespace

Document::Document() {
    QCoreApplication::instance()->installEventFilter(this);
}

bool Document::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    const bool isKey = type == QEvent::KeyPress || type == QEvent::ShortcutOverride;
    if (type == QEvent::MouseButtonPress || (isKey && !static_cast<QKeyEvent*>(event)->isAutoRepeat()))
        openStep_.clear();
    return false;
}

void Document::selectLayer(int index) {
    if (index >= 0 && std::exchange(selected_, index) != index) emit changed();
}

QString Document::name() const {
    if (layer() == nullptr) return {};
    // The volume that was opened may since have been removed or replaced.
    return namesSceneFile(path_) ? QFileInfo(path_).fileName() : scene_.layers.front().source->name();
}

bool Document::isModified() const {
    return !unsaved_.expired() || (!showsOnlyTheSample() && withoutViewpoint(scene_) != withoutViewpoint(saved_));
}

void Document::markSaved(const QString& path) {
    saved_ = scene_;
    unsaved_.reset();
    path_ = path;
    emit changed();
}

void Document::markUnsaved(const std::shared_ptr<const Source>& source) {
    unsaved_ = source;
    emit changed();
}

void Document::markVolumeSaved(const std::shared_ptr<const Source>& source) {
    if (unsaved_.lock() == source) markUnsaved(nullptr);
}

void Document::open(Scene scene, const QString& path) {
    saved_ = scene_ = std::move(scene);
    unsaved_.reset();
    path_ = path;
    past_.clear();
    future_.clear();
    openStep_.clear();
    selected_ = 0;
    emit opened();
    emit changed();
}

void Document::replace(Scene scene, const QString& path) {
    past_ = {{tr("Replace Volume"), std::exchange(scene_, std::move(scene))}};
    future_.clear();
    openStep_.clear();
    saved_ = {};
    path_ = path;
    emit changed();
}

void Document::edit(const QString& name, const std::function<void(Scene&)>& change) {
    if (layer() == nullptr) return;
    Scene next = scene_;
    try {
        change(next);
    } catch (const Error& error) {
        emit failed(error.what());
        return;
    }
    next.timepoint = std::min(next.timepoint, next.timepoints() - 1);
    if (next == scene_) return;
    if (!name.isEmpty()) {
        if (std::exchange(openStep_, name) != name) past_.push_back({name, scene_});
        if (past_.size() > mostSteps) past_.pop_front();
        future_.clear();
    }
    scene_ = std::move(next);
    emit changed();
}

void Document::editLayer(const QString& name, const std::function<void(Layer&)>& change) {
    edit(name, [&](Scene& scene) { change(scene.layers[layerIndex()]); });
}

void Document::travel(std::deque<Step>& from, std::deque<Step>& to) {
    if (from.empty()) return;
    to.push_back({from.back().name, std::exchange(scene_, std::move(from.back().scene))});
    from.pop_back();
    openStep_.clear();
    emit changed();
}

} // namespace voxray
