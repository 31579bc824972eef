#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"

// Imaris and BigDataViewer keep a dataset for each channel, timepoint and pyramid level.
namespace voxray {

struct Hdf5Level {
    std::vector<Hdf5Object> datasets; ///< channels fastest
    Extents shape;                    ///< z, y, x; the datasets may be padded
    glm::dmat4 worldFromVoxel{1};
};

/// The dataset of one field. Throws `Error` unless it holds voxels.
const Hdf5Object& fieldDatasetAt(const Hdf5Outline& outline, const QByteArray& path);

/// `info` has all but what a level says. `levelAt` is asked for coarser levels only if the volume is streamed.
Volume volumeOfHdf5Levels(const Hdf5Outline& outline, VolumeInfo info, int levelCount,
                          const std::function<Hdf5Level(int)>& levelAt, const OpenOptions& options);

} // namespace voxray
