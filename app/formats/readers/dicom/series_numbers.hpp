// Scenes of version 1 count a folder's series as they were told apart then: each segment by itself, and among the
// images.
#pragma once

#include <QStringList>

#include <optional>

namespace voxray::dicom {

/// Of a file or a folder.
bool holdsDicom(const QString& path);

/// Where such a series is now.
struct PresentSeries {
    QStringList paths;
    int series = 1;
    int segment = 0; ///< its label, if it was one segment
};

/// The volume that has the first slice of that series. Nothing unless the paths are DICOM that had such a series.
std::optional<PresentSeries> seriesOfVersion1(const QStringList& paths, int series);

} // namespace voxray::dicom
