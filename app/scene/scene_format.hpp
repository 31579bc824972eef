// What reading and writing a scene file must agree on.
#pragma once

#include "render/scene/scene.hpp"

#include <QDir>

namespace voxray {

inline constexpr int sceneVersion = 1;
inline constexpr qsizetype maxVolumes = 4 * qsizetype{maxLayers};

/// With links resolved, since ".." from a linked folder leads elsewhere than its name says.
inline QDir folderOf(const QString& path) {
    const QDir folder = QFileInfo(path).absoluteDir();
    return folder.exists() ? folder.canonicalPath() : folder;
}

} // namespace voxray
