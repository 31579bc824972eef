// Each throws `Error`, which names the file and the cause, and replaces no file that the project was made from.
#pragma once

#include "app/project/operations/convert.hpp"
#include "app/project/project.hpp"

namespace voxray {

void saveScene(const Project& project, const QString& path);

/// The curve's surface, which must exist, as `reformat` reads it.
void saveSurface(const Project& project, const QString& path);

struct SaveVolumeRequest {
    Project project;
    std::size_t layer = 0;
    Conversion conversion;
    bool dropsHiddenLabels = false;
    QString path; ///< which may be the layer's own file, if all of that is written again
};

/// As it is seen, with the other channels of its volume. Returns a warning for each thing that was lost.
Notices saveVolume(const SaveVolumeRequest& request, const DeviceSupply& device, const Progress& progress = {});

} // namespace voxray
