#pragma once

#include "compute/progress.hpp"
#include "compute/volume/volume.hpp"

#include <QStringList>

namespace voxray {

/// The image that labels were drawn on, for the formats that store them on its grid.
struct SourceImage {
    QStringList paths; ///< of a DICOM series: its folder, its files, or one of them
    /// Where its voxels lie in the labels' world, if a scene may have moved it or changed its spacing.
    std::optional<glm::dmat4> worldFromVoxel;
};

/// Gives labels the coordinates and the unit of the `image`'s file.
VolumeInfo inSpaceOf(const VolumeInfo& image, const SourceImage& source, VolumeInfo labels);

/// For labels in the image's space: says in their warnings what its grid changes. Throws `Error` unless they are
/// labels.
void warnOfRegridding(const VolumeInfo& image, Volume& labels, const Progress& progress);

} // namespace voxray
