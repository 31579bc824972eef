#include "compute/filters/gradient.hpp"

#include <glm/matrix.hpp>

namespace voxray {

DeviceVolume gradientMagnitude(Workspace& workspace, const DeviceVolume& volume) {
    const glm::dmat4 worldFromVoxelGradient(glm::transpose(glm::inverse(glm::dmat3(volume.info.worldFromVoxel))));
    const int lanes = workspace.rowLanes();
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        workspace.launchRows(
            workspace.kernel("gradient.cl", "gradientMagnitude", {}, lanes), volume.info.size, lanes, 200,
            {*volume.field(field), overwrites(output), Numbers(workspace.precision(), worldFromVoxelGradient)});
    });
}

} // namespace voxray
