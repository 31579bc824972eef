#include "compute/segmentation/distance.hpp"

#include "compute/segmentation/grid_metric.hpp"
#include "compute/segmentation/grid_walk.hpp"
#include "compute/segmentation/site_tree.hpp"
#include "kernels/compute/arguments.h"

#include <algorithm>
#include <cmath>

namespace voxray {
namespace {

KernelName distanceKernel(const Workspace& workspace, const char* function) {
    return workspace.kernel("distance.cl", function, {}, workspace.rowLanes());
}

void sweepColumns(Workspace& workspace, glm::ivec3 size, int axis, float edge, Array& squared, Array& nearest,
                  const DistanceRequest& request) {
    const DeviceInfo& device = workspace.device().info();
    const int length = size[axis];
    const std::uint32_t stride = axis == 1 ? size.x : static_cast<std::uint32_t>(size.x) * size.y;
    const std::size_t slabs = axis == 1 ? size.z : 1;
    const auto lanes = static_cast<int>(std::min<std::uint32_t>(workspace.rowLanes(), stride));
    const std::size_t bundles = slabs * divideRoundingUp<std::size_t>(stride, lanes);
    const std::size_t mostParabolas = std::clamp<std::size_t>(workspace.device().memoryLimit() / 512, 1 << 23, 1 << 27);
    // A CPU's work-item takes many bundles, so that its stacks stay in the cache.
    const std::size_t affordable = std::max<std::size_t>(mostParabolas / length / lanes, 1);
    const std::size_t wanted = device.sharesHostMemory() ? 8 * static_cast<std::size_t>(device.computeUnits) : bundles;
    const auto items = static_cast<int>(std::min({bundles, affordable, wanted}));
    const std::shared_ptr<Array> stacks = workspace.array(ElementType::UInt32, {4 * lanes, length, items});
    workspace.inStretches(
        bundles, 500.0 * length * lanes, device.sharesHostMemory() ? bundles : items,
        [&](std::size_t first, std::size_t end) {
            workspace.device().launch(
                distanceKernel(workspace, "sweepColumns"),
                {{static_cast<std::size_t>(items), 1, 1}, {device.sharesHostMemory() ? 1U : 64U, 1, 1}},
                {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(end), items, length, stride, edge * edge,
                 request.squaredReach, updates(squared), updates(nearest), static_cast<int>(request.nearest != nullptr),
                 overwrites(*stacks)});
        });
}

void measureRows(Workspace& workspace, glm::ivec3 size, float edge, const Array& mask, Array& squared, Array& nearest,
                 const DistanceRequest& request) {
    const glm::ivec3 wordGrid(divideRoundingUp(size.x, 32), size.y, size.z);
    const std::shared_ptr<Array> words = workspace.array(ElementType::UInt32, wordGrid * glm::ivec3(4, 1, 1));
    walkVoxels(workspace, distanceKernel(workspace, "packSites"), wordGrid,
               {mask, size.x, request.sites ? 1 : 0, overwrites(*words)});
    workspace.launchRows(distanceKernel(workspace, "linkWords"), wordGrid, wordGrid.x, 100, {updates(*words)});
    walkVoxels(workspace, distanceKernel(workspace, "measureRows"), size,
               {*words, edge, overwrites(squared), overwrites(nearest), request.nearest != nullptr ? 1 : 0});
}

/// Returns false if some distance is so long that a sweep is quicker.
bool searchColumns(Workspace& workspace, glm::ivec3 size, int axis, float edge, const Array& squared, Array& output,
                   float squaredReach) {
    const int patience = workspace.device().info().sharesHostMemory() ? 96 : 256; // where the two take as long
    const auto reach = static_cast<int>(std::min<double>(1.001 * std::sqrt(squaredReach) / edge, size[axis]));
    glm::ivec3 stretches = size;
    stretches[axis] = divideRoundingUp<int>(size[axis], kernel::searchedTogether);
    const std::shared_ptr<Array> hasGivenUp = workspace.array(ElementType::Int32, glm::ivec3(1));
    hasGivenUp->edit<std::int32_t>()[0] = 0;
    workspace.launchRows(
        distanceKernel(workspace, "searchColumns"), stretches, workspace.rowLanes(),
        50.0 * (std::min(reach, patience) + 8),
        {axis, size[axis], reach, patience, edge * edge, squared, overwrites(output), updates(*hasGivenUp)});
    return reach <= patience || hasGivenUp->read<std::int32_t>()[0] == 0;
}

} // namespace

void findSquaredDistances(Workspace& workspace, const VolumeInfo& grid, const Array& mask, Array& squared,
                          const DistanceRequest& request) {
    requireIndexable(grid);
    const GridMetric metric(grid);
    Array unused(ElementType::UInt32, {1});
    Array& nearest = request.nearest ? *request.nearest : unused;
    const int sites = request.sites ? 1 : 0, wantsNearest = request.nearest ? 1 : 0;
    if (metric.isSheared()) {
        // The axes cannot be taken one after the other.
        walkVoxels(workspace, distanceKernel(workspace, "markSites"), grid.size, {mask, sites, overwrites(squared)});
        const SiteTree tree(workspace, grid, squared);
        tree.search("findNearestSites", {request.squaredReach, updates(squared), overwrites(nearest), wantsNearest});
        return;
    }
    const std::shared_ptr<Array> searched =
        request.nearest ? nullptr : workspace.array(ElementType::Float32, grid.size);
    measureRows(workspace, grid.size, metric.edges.x, mask, squared, nearest, request);
    for (const int axis : {1, 2}) {
        if (grid.size[axis] == 1) continue;
        if (searched &&
            searchColumns(workspace, grid.size, axis, metric.edges[axis], squared, *searched, request.squaredReach))
            std::swap(squared, *searched);
        else
            sweepColumns(workspace, grid.size, axis, metric.edges[axis], squared, nearest, request);
    }
}

VolumeInfo holdingLengths(const VolumeInfo& grid) {
    VolumeInfo info = holding(grid, ElementType::Float32);
    info.semantics = {.content = Content::Values, .unit = info.unit};
    info.isColour = false;
    return info;
}

DeviceVolume distanceTransform(Workspace& workspace, const DeviceVolume& mask) {
    const VolumeInfo info = holdingLengths(mask.info);
    const auto unit = static_cast<float>(GridMetric(info).unit);
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) {
        findSquaredDistances(workspace, info, *mask.field(field), output);
        workspace.launchRows(distanceKernel(workspace, "takeRoots"), info.size, workspace.rowLanes(), 20,
                             {updates(output), unit});
    });
}

} // namespace voxray
