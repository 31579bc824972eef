#include "compute/segmentation/thickness.hpp"

#include "compute/segmentation/distance.hpp"
#include "compute/segmentation/grid_walk.hpp"
#include "compute/segmentation/site_tree.hpp"

namespace voxray {

DeviceVolume localThickness(Workspace& workspace, const DeviceVolume& mask) {
    const VolumeInfo info = holdingLengths(mask.info);
    const GridMetric metric(info);
    const std::shared_ptr<Array> radii = workspace.array(ElementType::Float32, info.size);
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) {
        findSquaredDistances(workspace, info, *mask.field(field), *radii);
        walkVoxels(workspace, workspace.kernel("distance.cl", "fitBalls", {}, workspace.rowLanes()), info.size,
                   {*mask.field(field), metric.edges.x, metric.edges.y, metric.edges.z, updates(*radii)});
        SiteTree(workspace, info, *radii)
            .search("findLargestBalls", {*radii, static_cast<float>(metric.unit), overwrites(output)});
    });
}

} // namespace voxray
