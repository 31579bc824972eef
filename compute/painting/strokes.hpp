#pragma once

#include "compute/painting/label_canvas.hpp"

// What is drawn by hand. Points and lengths are in world space.
namespace voxray {

struct SlicePlane {
    glm::dvec3 point{0};
    glm::dvec3 normal{0, 0, 1}; ///< of length 1
};

/// The voxels that a slice shows: all that its plane passes through, however it lies in the grid.
class SliceVoxels {
public:
    SliceVoxels(const VolumeInfo& grid, const SlicePlane& plane);

    bool holds(glm::ivec3 voxel) const { return std::abs(heightOf(voxel)) < 1; }
    bool meets(const VoxelBox& box) const;

private:
    double heightOf(glm::dvec3 voxel) const { return glm::dot(slope_, voxel) + offset_; }

    glm::dvec3 slope_{0};
    double offset_ = 0;
};

struct Stroke {
    glm::dvec3 from{0};
    glm::dvec3 to{0};
    double radius = 0;               ///< however small, the voxels under the line are taken
    std::optional<SlicePlane> slice; ///< with one, the brush is a disc in it, and else a ball
};

LabelVoxels withStroke(const LabelCanvas& canvas, const Stroke& stroke, LabelIndex paint);

/// With the label in the slice's voxels whose centres the corners wind around.
LabelVoxels withPolygon(const LabelCanvas& canvas, std::span<const glm::dvec3> corners, const SlicePlane& slice);

} // namespace voxray
