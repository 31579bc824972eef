#include "app/project/captions.hpp"

#include "app/project/sources/source.hpp"

namespace voxray {

QString ownCaptionOf(const Project& project, const Layer& layer) {
    QString name = QString::fromStdString(layer.name);
    if (project.annotations.overlays.layerNames || !layer.source) return name;
    const QStringList files = layer.source->fileNames();
    // Namesakes have their folder before it, and a channel has its own name after it.
    for (const QString& file : files)
        if (const qsizetype at = name.lastIndexOf(file + ": "); at >= 0) return name.mid(at + file.size() + 2);
    const bool isOfFile = std::ranges::any_of(files, [&](const QString& file) { return name.contains(file); });
    return isOfFile ? QString() : name;
}

QString captionOf(const Project& project, const Layer& layer) {
    const QString own = ownCaptionOf(project, layer);
    const auto place = std::ranges::find(project.layers, layer.id, &Layer::id) - project.layers.begin();
    return own.isEmpty() ? QString("Layer %1").arg(place + 1) : own;
}

} // namespace voxray
