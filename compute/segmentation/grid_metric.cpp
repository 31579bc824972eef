#include "compute/segmentation/grid_metric.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace voxray {

GridMetric::GridMetric(const VolumeInfo& grid) {
    const glm::dvec3 spacing = grid.spacing();
    const auto counts = [&](int axis) { return grid.size[axis] > 1 || grid.voxelCount() == 1; };
    unit = INFINITY;
    for (int axis = 0; axis < 3; ++axis)
        if (counts(axis)) unit = std::min(unit, spacing[axis]);
    glm::dvec3 lengths(1);
    for (int axis = 0; axis < 3; ++axis)
        if (counts(axis)) lengths[axis] = spacing[axis] / unit;
    const auto product = [&](int one, int other) {
        const double cosine = glm::dot(glm::dvec3(grid.worldFromVoxel[one]), glm::dvec3(grid.worldFromVoxel[other])) /
                              (spacing[one] * spacing[other]);
        return counts(one) && counts(other) && std::abs(cosine) > 1e-4 ? cosine * lengths[one] * lengths[other] : 0;
    };
    // Cholesky's factor of the edges' dot products.
    const auto root = [](double square) { return std::sqrt(std::max(square, 1e-12)); };
    const double xy = product(0, 1) / lengths.x, xz = product(0, 2) / lengths.x;
    const double yy = root(lengths.y * lengths.y - xy * xy), yz = (product(1, 2) - xy * xz) / yy;
    const double zz = root(lengths.z * lengths.z - xz * xz - yz * yz);
    const auto single = [](double number) { return static_cast<float>(number); };
    edges = lengths;
    inUnits = {single(lengths.x), single(xy), single(xz), single(yy), single(yz), single(zz)};
}

} // namespace voxray
