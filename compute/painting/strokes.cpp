#include "compute/painting/strokes.hpp"

#include "compute/filters/lasso_stencil.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// Of the voxels that come within that distance of the points' bounds.
VoxelBox reachOfPoints(const VolumeInfo& grid, std::span<const glm::dvec3> points, double distance) {
    const glm::dmat4 voxelFromWorld = glm::inverse(grid.worldFromVoxel);
    std::vector<glm::dvec3> voxels;
    for (const glm::dvec3 point : points) voxels.emplace_back(voxelFromWorld * glm::dvec4(point, 1));
    const glm::dmat3 rows = glm::transpose(glm::dmat3(voxelFromWorld));
    const glm::dvec3 perLength(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
    // An oblique slice's voxels reach out of its plane, by up to their longest edge.
    const glm::dvec3 edges = grid.spacing();
    return boxAround(voxels, perLength * (distance + std::max({edges.x, edges.y, edges.z})), grid.size);
}

/// From the nearest point of the segment that leads from the origin to `end`.
glm::dvec3 offsetFromSegment(glm::dvec3 point, glm::dvec3 end) {
    const double squaredLength = glm::dot(end, end);
    return point - end * (squaredLength > 0 ? std::clamp(glm::dot(point, end) / squaredLength, 0.0, 1.0) : 0);
}

template <class Covers>
LabelVoxels withShape(const LabelCanvas& canvas, const VoxelBox& reach, const std::optional<SlicePlane>& plane,
                      LabelIndex paint, Covers covers) {
    const std::optional<SliceVoxels> slice = plane ? std::optional(SliceVoxels(canvas.grid, *plane)) : std::nullopt;
    std::vector<VoxelBox> tiles = canvas.voxels->tilesMeeting(reach);
    std::erase_if(tiles, [&](const VoxelBox& tile) { return slice && !slice->meets(tile); });
    return canvas.drawn(tiles, [&](const VoxelBox& tile, std::span<LabelIndex> indices) {
        forEachVoxel(reach, tile, [&](glm::ivec3 voxel, std::size_t offset) {
            if (indices[offset] != paint && (!slice || slice->holds(voxel)) && covers(voxel)) indices[offset] = paint;
        });
    });
}

} // namespace

SliceVoxels::SliceVoxels(const VolumeInfo& grid, const SlicePlane& plane) {
    const glm::dvec3 normal = plane.normal * glm::dmat3(grid.worldFromVoxel), sizes = glm::abs(normal);
    slope_ = normal / ((sizes.x + sizes.y + sizes.z) / 2);
    offset_ =
        -glm::dot(slope_, glm::dvec3(glm::inverse(grid.worldFromVoxel) * glm::dvec4(plane.point, 1)) + tieInVoxels);
}

bool SliceVoxels::meets(const VoxelBox& box) const {
    const glm::dvec3 half = glm::dvec3(box.size - 1) / 2.0;
    return std::abs(heightOf(glm::dvec3(box.origin) + half)) < 1 + glm::dot(glm::abs(slope_), half);
}

LabelVoxels withStroke(const LabelCanvas& canvas, const Stroke& stroke, LabelIndex paint) {
    const glm::dmat3 axes(canvas.grid.worldFromVoxel);
    const glm::dmat4 voxelFromWorld = glm::inverse(canvas.grid.worldFromVoxel);
    const glm::dvec3 start = voxelFromWorld * glm::dvec4(stroke.from, 1), run = stroke.to - stroke.from,
                     runInVoxels = glm::dmat3(voxelFromWorld) * run,
                     normal = stroke.slice ? stroke.slice->normal : glm::dvec3(0);
    const auto covers = [&](glm::ivec3 voxel) {
        const glm::dvec3 inVoxels = glm::dvec3(voxel) - start, inWorld = axes * inVoxels,
                         offset = offsetFromSegment(inWorld - normal * glm::dot(inWorld, normal), run);
        return glm::dot(offset, offset) <= stroke.radius * stroke.radius ||
               voxelHolding(-offsetFromSegment(inVoxels, runInVoxels)) == glm::dvec3(0);
    };
    return withShape(canvas, reachOfPoints(canvas.grid, std::array{stroke.from, stroke.to}, stroke.radius),
                     stroke.slice, paint, covers);
}

LabelVoxels withPolygon(const LabelCanvas& canvas, std::span<const glm::dvec3> corners, const SlicePlane& slice) {
    if (corners.size() < 3) return canvas.voxels;
    const glm::dvec3 askew = std::abs(slice.normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0),
                     up = glm::normalize(glm::cross(slice.normal, askew)), right = glm::cross(up, slice.normal);
    const glm::dmat4x3 planeFromWorld = glm::transpose(glm::dmat3x4({right, 0}, {up, 0}, {0, 0, 0, 1}));
    Lasso lasso{planeFromWorld * canvas.grid.worldFromVoxel};
    for (const glm::dvec3 corner : corners) lasso.outline.emplace_back(planeFromWorld * glm::dvec4(corner, 1));
    const LassoStencil stencil(lasso);
    return withShape(canvas, reachOfPoints(canvas.grid, corners, 0), slice, canvas.label,
                     [&](glm::ivec3 voxel) { return stencil.holds(voxel); });
}

} // namespace voxray
