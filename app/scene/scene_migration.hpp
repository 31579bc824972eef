// Scenes of version 1 were made while some files were read in other ways. These bring such a scene's meaning along.
#pragma once

#include "app/scene/source.hpp"

#include <QJsonObject>

namespace voxray {

/// Opens the volume that those paths and options gave then.
std::shared_ptr<const Source> openSourceOfVersion1(const QStringList& paths, OpenOptions options);

/// Changes the `channel` and `kind` of a scene's layers, which count those sources, where the volumes now have frames
/// or indices instead.
void migrateLayerKeys(std::vector<QJsonObject>& layers, QJsonObject& scene, const Sources& sources);

/// Takes them along with values that are now rescaled.
void migrateLooks(Scene& scene);

/// Takes it along with a first volume that is now placed.
void migrateView(Scene& scene);

} // namespace voxray
