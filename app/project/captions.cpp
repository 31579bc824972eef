#include "app/project/captions.hpp"

#include "app/project/sources/source.hpp"

#include <QFileInfo>

namespace voxray {

QString ownCaptionOf(const Project& project, const Layer& layer) {
    QString name = QString::fromStdString(layer.name);
    if (project.annotations.overlays.layerNames || !layer.source || layer.source->paths.isEmpty()) return name;
    // Namesakes have their folder before it, and a channel has its own name after it.
    for (const QString& file : {layer.source->name(), QFileInfo(layer.source->paths.front()).fileName()})
        if (const qsizetype at = name.lastIndexOf(file + ": "); at >= 0) return name.mid(at + file.size() + 2);
    const bool isOfFile =
        name.contains(layer.source->name()) || name.contains(QFileInfo(layer.source->paths.front()).fileName());
    return isOfFile ? QString() : name;
}

QString captionOf(const Project& project, const Layer& layer) {
    const QString own = ownCaptionOf(project, layer);
    const auto place = std::ranges::find(project.layers, layer.id, &Layer::id) - project.layers.begin();
    return own.isEmpty() ? QString("Layer %1").arg(place + 1) : own;
}

} // namespace voxray
