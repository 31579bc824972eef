// The volumes that a folder or a file offers, for people to choose from.
#pragma once

#include "app/formats/open_volume.hpp"

#include <QImage>

namespace voxray {

/// In the order in which `OpenOptions::series` counts them; at least one. Throws as `openVolume` does.
std::vector<SeriesChoice> seriesIn(const QStringList& paths, OpenOptions options);

/// Its middle slice as it is stored, in its own window and true proportions, within a square of that side. Of a large
/// volume it reads little else. Throws `Error` if it cannot.
QImage thumbnailOf(const SeriesChoice& series, int side, const Progress& progress = {});

} // namespace voxray
