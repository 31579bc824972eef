#pragma once

#include "compute/filters/cleanup.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// Tells which voxels show within a lasso's outline, which it keeps as spans of scanlines.
class LassoStencil {
public:
    explicit LassoStencil(const Lasso& lasso);

    bool holds(glm::ivec3 voxel) const;
    /// What `holds` says of every voxel of the box. Nothing if the outline may pass through it.
    std::optional<bool> holdsAllOrNone(const VoxelBox& box) const;

private:
    /// How many ends of spans lie at or before a place. The number is odd within a span.
    std::ptrdiff_t endsUpTo(double x, double y) const;

    glm::dmat4x3 pixelFromVoxel_{1};            ///< homogeneous
    std::vector<std::vector<double>> spanEnds_; ///< of each scanline, ascending
};

} // namespace voxray
