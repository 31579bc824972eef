#pragma once

#include "app/scene/source.hpp"
#include "compute/device/device.hpp"

#include <QMap>

namespace voxray {

/// A file that a scene names is not there.
class VolumeMissing : public Error {
public:
    VolumeMissing(const QString& message, QString missing) : Error(message.toStdString()), path(std::move(missing)) {}

    QString path;
};

/// From where files or folders were to where they are now. Others that were in the same folder are sought there too.
using Relocations = QMap<QString, QString>;

struct OpenedScene {
    Scene scene;
    QStringList notices;
};

/// Whether it is a scene file, or a PNG that holds a scene.
bool holdsScene(const QString& path);
/// The same without the PNG.
bool namesSceneFile(const QString& path);
/// Whether they are one file that holds a scene, and not volumes.
bool namesScene(const QStringList& paths);

/// Its expressions are computed on that device. Throws `Error` with one line that names the file.
OpenedScene readScene(const QString& path, const DeviceSupply& device, const Allowance& allowance,
                      const Relocations& relocations = {}, const Progress& progress = {});

/// The scene as JSON, with paths that lead from the folder of the file that is to hold it.
QByteArray sceneText(const Scene& scene, const QString& holderPath);

} // namespace voxray
