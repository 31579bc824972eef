#include "compute/volume/nearest_labels.hpp"

#include "compute/device/work_size.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/half_spaces.hpp"
#include "compute/volume/rows.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace voxray {
namespace {

/// The labels' voxels that a box of the grid takes. Its size is 0 along some axis if there are none.
VoxelBox labelsUnder(const VoxelBox& box, const glm::dmat4& labelsFromGrid, glm::ivec3 size) {
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 voxel =
            voxelHolding(labelsFromGrid * glm::dvec4(box.origin + cellIn(glm::ivec3(2), corner) * (box.size - 1), 1));
        low = glm::min(low, voxel);
        high = glm::max(high, voxel + 1.0);
    }
    const glm::ivec3 first = glm::clamp(low, glm::dvec3(0), glm::dvec3(size));
    return {first, glm::ivec3(glm::clamp(high, glm::dvec3(0), glm::dvec3(size))) - first, box.field};
}

/// In tiles, since the box around a slanted slab is most of the volume.
template <class T>
void sampleLabels(const Volume& labels, const glm::dmat4& labelsFromGrid, const VoxelBox& box, std::span<T> voxels) {
    const glm::ivec3 tileSize(64), tiles = divideRoundingUp(box.size, tileSize);
    forEachInParallel(voxelsIn({.size = tiles}), [&](std::size_t index) {
        const VoxelBox tile = overlapOf(box, {box.origin + cellIn(tiles, index) * tileSize, tileSize, box.field});
        const VoxelBox under = labelsUnder({tile.origin, tile.size, box.field}, labelsFromGrid, labels.info.size);
        if (voxelsIn(under) == 0) return;
        const Array read = labels.source->read(under);
        const std::span<const T> stored = read.read<T>();
        if (std::ranges::count(stored, T{}) == std::ssize(stored)) return;
        const glm::ivec3 end = tile.origin + tile.size;
        for (glm::ivec3 at = tile.origin; at.z < end.z; ++at.z)
            for (at.y = tile.origin.y; at.y < end.y; ++at.y)
                for (at.x = tile.origin.x; at.x < end.x; ++at.x) {
                    const glm::dvec3 from = voxelHolding(labelsFromGrid * glm::dvec4(at, 1)) - glm::dvec3(under.origin);
                    if (from == glm::clamp(from, glm::dvec3(0), glm::dvec3(under.size - 1)))
                        voxels[indexIn(box.size, at - box.origin)] = stored[indexIn(under.size, from)];
                }
    });
}

} // namespace

Volume nearestLabelsOn(const VolumeInfo& grid, const Volume& labels) {
    VolumeInfo info = labels.info;
    info.size = grid.size;
    info.worldFromVoxel = grid.worldFromVoxel;
    if (grid.size == labels.info.size && grid.worldFromVoxel == labels.info.worldFromVoxel) return labels;
    const glm::dmat4 labelsFromGrid = glm::inverse(labels.info.worldFromVoxel) * grid.worldFromVoxel;
    return computedVolume(std::move(info), [labels, labelsFromGrid](const VoxelBox& box) {
        Array voxels(labels.info.type, shapeOf(box));
        withElementType(voxels.type(), [&]<class T>(T) {
            const HostEdit<T> edit = voxels.edit<T>();
            sampleLabels(labels, labelsFromGrid, box, edit.span());
        });
        return voxels;
    });
}

bool sharesLattice(const VolumeInfo& grid, const VolumeInfo& labels) {
    constexpr double toleranceInVoxels = 0.05;
    const glm::dmat4 gridFromLabels = glm::inverse(grid.worldFromVoxel) * labels.worldFromVoxel;
    const auto isWhole = [&](glm::dvec3 steps, int repeats) {
        return glm::distance(steps, glm::round(steps)) * repeats < toleranceInVoxels;
    };
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 step = gridFromLabels[axis];
        if (labels.size[axis] > 1 && (!isWhole(step, labels.size[axis]) || glm::length(glm::round(step)) != 1))
            return false;
    }
    return isWhole(gridFromLabels[3], 1);
}

bool hasLabelsOutside(const VolumeInfo& grid, const Volume& labels, const Progress& progress) {
    const glm::dmat4 gridFromLabels = glm::inverse(grid.worldFromVoxel) * labels.info.worldFromVoxel;
    HalfSpaces within;
    for (int axis = 0; axis < 3; ++axis) {
        within.push_back(glm::row(gridFromLabels, axis) + glm::dvec4(0, 0, 0, 0.5));
        within.push_back(glm::dvec4(0, 0, 0, grid.size[axis] - 0.5) - glm::row(gridFromLabels, axis));
    }
    bool found = false;
    forEachField(labels.info, progress, [&](FieldIndex field, const Progress& part) {
        forEachRow(labels, field, part, [&](auto row, int y, int z) {
            const auto [first, end] = stretchWithin(within, labels.info.size.x, y, z);
            const auto isLabel = [](auto voxel) { return realValue(voxel) > 0; };
            found = found || std::ranges::any_of(row.first(first), isLabel) ||
                    std::ranges::any_of(row.subspan(end), isLabel);
        });
    });
    return found;
}

} // namespace voxray
