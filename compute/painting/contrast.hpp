#pragma once

#include "compute/painting/label_canvas.hpp"

namespace voxray {

/// How the image around a voxel differs from it.
struct LocalContrast {
    double value = 0; ///< there, without its noise
    double noise = 0; ///< a standard deviation
    // How far the values fall and rise at the nearest edges.
    double below = 0;
    double above = 0;
};

/// From rays in all directions, each followed over its first edge. Throws `Error` if the image has no value there.
LocalContrast contrastAround(const LabelCanvas& canvas, glm::ivec3 voxel);

/// Of the finite values of a box's voxel and its 26 neighbours; NaN if its own is none.
template <class Value> double meanAround(const std::vector<Value>& values, const VoxelBox& box, glm::ivec3 voxel) {
    if (!std::isfinite(values[indexIn(box.size, voxel - box.origin)])) return NAN;
    double sum = 0, count = 0;
    forEachVoxel({voxel - 1, glm::ivec3(3)}, box, [&](glm::ivec3, std::size_t offset) {
        if (std::isfinite(values[offset])) sum += values[offset], ++count;
    });
    return sum / count;
}

} // namespace voxray
