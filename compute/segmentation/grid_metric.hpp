#pragma once

#include "compute/volume/volume.hpp"
#include "kernels/compute/metric.h"

namespace voxray {

/// How a grid measures. Kernels count in its shortest edge, so that squared distances on an even grid are whole
/// numbers. An axis of one voxel plays no part.
struct GridMetric {
    explicit GridMetric(const VolumeInfo& grid);

    /// By more than the rounding of a file's directions explains.
    bool isSheared() const { return inUnits.xy != 0 || inUnits.xz != 0 || inUnits.yz != 0; }

    double unit = 1;        ///< the shortest edge, in the world's unit
    glm::vec3 edges{1};     ///< in that; 1 along an axis of one voxel
    kernel::Metric inUnits; ///< and so is this
};

} // namespace voxray
