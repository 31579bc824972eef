// Scenes of version 1 were made while some files were read in other ways. These bring such a scene's meaning along.
#pragma once

#include "app/scene/source.hpp"

#include <QJsonObject>

namespace voxray {

struct FormerVolume {
    std::shared_ptr<const Source> source;
    int segment = 0; ///< the label that was all of it, if any
};

/// Opens the volume that those paths and options gave then.
FormerVolume openVolumeOfVersion1(QStringList paths, OpenOptions options, QStringList& notices);

/// Changes the keys of a scene's layers, which count those volumes, where these now have frames or labels instead.
void migrateLayerKeys(std::vector<QJsonObject>& layers, QJsonObject& scene, const std::vector<FormerVolume>& volumes);

/// Takes them along with values that are now rescaled.
void migrateLooks(Scene& scene, QStringList& notices);

/// Takes it along with a first volume that is now placed, or frames that anew.
void migrateView(Scene& scene, QStringList& notices);

} // namespace voxray
