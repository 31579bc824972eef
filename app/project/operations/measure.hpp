#pragma once

#include "app/project/objects/region_table.hpp"

namespace voxray {

struct StatisticsRequest {
    std::size_t layer = 0;
    bool takesAllValues = true;     ///< else only the first that go with that layer
    bool takesAllTimepoints = true; ///< if there are labels; else the project's
};

/// For each layer of values and timepoint: the whole volume, what the cuts leave, and the objects of that layer and of
/// each visible label map.
RegionTable statisticsOf(const Project& project, const StatisticsRequest& request, const DeviceSupply& device,
                         const Progress& progress = {});

/// Whether a layer that is taken as values may well be a label map, whose numbers mean nothing when averaged.
bool mayHoldLabels(const Layer& layer);

} // namespace voxray
