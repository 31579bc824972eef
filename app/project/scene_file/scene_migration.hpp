// Scenes of version 1 were made while some files were read in other ways. These bring such a scene's meaning along.
#pragma once

#include "app/project/sources/source.hpp"

#include <QJsonObject>

namespace voxray {

/// One of the entries of a scene's list of volumes.
struct OpenedVolume {
    std::shared_ptr<const Source> source;
    bool isOwn = true; ///< and not another in its place, to which the scene's names do not belong
    int segment = 0;   ///< in version 1, the label that was all of it, if any
};

/// Opens the volume that those paths and options gave then.
OpenedVolume openVolumeOfVersion1(QStringList paths, OpenOptions options, Notices& notices);

/// Changes the keys of a scene's layers, which count those volumes, where these now have frames or labels instead.
void migrateLayerKeys(std::vector<QJsonObject>& layers, QJsonObject& scene, const std::vector<OpenedVolume>& volumes);

/// Takes them along with values that are now rescaled.
void migrateAppearances(Project& project, Notices& notices);

/// Opacity was only a density, labels were blocks, and slices and projections chose their ranges apart.
void keepLooksOfVersion1(Project& project);

/// Takes it along with a first volume that is now placed, or frames that anew.
void migrateView(Project& project, Notices& notices);

} // namespace voxray
