// What reading and writing a scene file must agree on.
#pragma once

#include "render/scene/scene.hpp"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QLocale>

namespace voxray {

inline constexpr int sceneVersion = 2;
inline constexpr qsizetype maxVolumes = 4 * qsizetype{maxLayers};

/// With links resolved, since ".." from a linked folder leads elsewhere than its name says.
inline QDir folderOf(const QString& path) {
    const QDir folder = QFileInfo(path).absoluteDir();
    return folder.exists() ? folder.canonicalPath() : folder;
}

inline QString relativePathFrom(const QDir& folder, const QString& path) {
    return folder.relativeFilePath(folderOf(path).filePath(QFileInfo(path).fileName()));
}

/// Of the flags of a scan that name a file, the one whose file is no volume.
inline bool namesTextFile(const QString& flag) {
    return flag == "geometry";
}

/// A key's value as the text of its flag.
inline QString flagTextOf(const QJsonValue& value) {
    if (value.isDouble()) return QString::number(value.toDouble(), 'g', QLocale::FloatingPointShortest);
    QStringList parts;
    for (const auto& part : value.toArray()) parts.append(flagTextOf(part));
    return value.isArray() ? parts.join(',') : value.toString();
}

/// With paths that lead from the folder of the file that is to hold it. Its volumes are in the order of `sourcesOf`.
QJsonObject sceneJson(const Scene& scene, const QString& holderPath);

} // namespace voxray
