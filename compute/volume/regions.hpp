#pragma once

#include "compute/progress.hpp"
#include "compute/volume/half_spaces.hpp"
#include "compute/volume/value_range.hpp"
#include "compute/volume/volume.hpp"

#include <optional>

namespace voxray {

/// Of the rescaled, finite values in a part of a volume.
struct RegionStatistics {
    double voxels = 0;
    double physicalVolume = 0; ///< in the cube of the world's unit
    double mean = 0;           ///< this and the deviation hold only if the range is not empty
    double deviation = 0;
    ValueRange range;
};

/// Gaps are not counted. It has no `physicalVolume`.
RegionStatistics statisticsOfValues(std::span<const double> values);

/// Of the voxels whose centres are within the planes. Gaps are not counted.
RegionStatistics statisticsWithin(const VolumeField& values, std::span<const glm::dvec4> planes,
                                  const Progress& progress = {});

/// For each index of a label map but the background's: of the values at its voxels' centres, from the nearest voxel.
/// Centres that have none are not counted.
std::vector<RegionStatistics> statisticsOfLabels(const VolumeField& indices, std::size_t labelCount,
                                                 std::size_t background, const VolumeField& values,
                                                 const Progress& progress = {});

} // namespace voxray
