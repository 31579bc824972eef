#include "compute/segmentation/distance.hpp"

#include "compute/segmentation/grid_metric.hpp"
#include "compute/segmentation/grid_walk.hpp"
#include "compute/segmentation/site_tree.hpp"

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
    // A CPU's work-item takes many bundles, so that its stacks stay in the cache.
    const std::size_t affordable = std::max((1 << 23) / length / lanes, 1);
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

/// Both axes, by way of a second array.
void searchColumns(Workspace& workspace, glm::ivec3 size, glm::vec3 edges, float reach, Array& squared) {
    const std::shared_ptr<Array> between = workspace.array(ElementType::Float32, size);
    for (const int axis : {1, 2}) {
        const int steps = size[axis] > 1 ? static_cast<int>(1.001F * reach / edges[axis]) : 0;
        workspace.launchRows(distanceKernel(workspace, "searchColumns"), size, workspace.rowLanes(), 20.0 * (steps + 1),
                             {axis, steps, edges[axis] * edges[axis], axis == 1 ? squared : *between,
                              overwrites(axis == 1 ? *between : squared)});
    }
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
    workspace.launchRows(distanceKernel(workspace, "sweepRows"), grid.size, grid.size.x, 100,
                         {mask, sites, metric.edges.x, overwrites(squared), overwrites(nearest), wantsNearest});
    constexpr float shortReach = 24;
    if (const float reach = std::sqrt(request.squaredReach); reach <= shortReach && !request.nearest)
        return searchColumns(workspace, grid.size, metric.edges, reach, squared);
    for (const int axis : {1, 2})
        if (grid.size[axis] > 1)
            sweepColumns(workspace, grid.size, axis, metric.edges[axis], squared, nearest, request);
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
