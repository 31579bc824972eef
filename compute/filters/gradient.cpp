#include "compute/filters/gradient.hpp"

#include "compute/algebra/slabs.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

DeviceVolume gradientOfPart(Workspace& workspace, const DeviceVolume& volume, glm::ivec3 /*origin*/) {
    const glm::dmat4 worldFromVoxelGradient(glm::transpose(glm::inverse(glm::dmat3(volume.info.worldFromVoxel))));
    const int lanes = workspace.rowLanes();
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        workspace.launchRows(
            workspace.kernel("gradient.cl", "gradientMagnitude", {}, lanes), volume.info.size, lanes, 200,
            {*volume.field(field), overwrites(output), Numbers(workspace.precision(), worldFromVoxelGradient)});
    });
}

} // namespace

DeviceVolume gradientMagnitude(Workspace& workspace, const DeviceVolume& volume) {
    return filtered(workspace, volume, {glm::ivec3(1), gradientOfPart});
}

} // namespace voxray
