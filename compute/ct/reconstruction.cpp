#include "compute/ct/reconstruction.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {

VolumeInfo reconstructedInfo(const VolumeInfo& grid) {
    return {.format = "reconstruction",
            .type = ElementType::Float32,
            .size = grid.size,
            .unit = "mm",
            .worldFromVoxel = grid.worldFromVoxel,
            .hasOrientation = grid.hasOrientation};
}

std::vector<VoxelBox> slabsToReconstruct(const Device& device, const VolumeInfo& grid, int fewest) {
    const std::size_t sliceVoxels = grid.voxelCount() / grid.size.z, sliceBytes = sliceVoxels * sizeof(float);
    const std::size_t copies = 2; // the sums, and the volume that they are put in order into
    const std::size_t row = kernel::rowAlignment;
    requireWithinLimit(static_cast<double>(copies * sliceBytes), device.memoryLimit(),
                       "one slice of the reconstruction", "choose larger voxels");
    const auto slices = static_cast<std::size_t>(grid.size.z);
    const std::size_t fitting =
        std::min(device.memoryLimit() / copies, device.info().maxAllocationBytes / 10 * 9) / sliceBytes;
    if (fewest == 1 && slices <= fitting) return {{.size = grid.size}};
    const std::size_t share = divideRoundingUp(slices, fewest * row) * row;
    return slabsOf(grid, {}, sliceVoxels * std::min(share, fitting < row ? fitting : fitting / row * row));
}

VolumeInfo sliceAcross(const Orbit& orbit, double height, int mostVoxels) {
    const double side = std::clamp<double>(std::ceil(2 * orbit.fieldRadius / orbit.pixelAtAxis.x), 2, mostVoxels);
    const glm::dmat4 scaled =
        glm::scale(glm::translate(orbit.worldFromOrbit(), {0, 0, height}), glm::dvec3(2 * orbit.fieldRadius / side));
    return {.size = {side, side, 1}, .worldFromVoxel = glm::translate(scaled, {(1 - side) / 2, (1 - side) / 2, 0})};
}

} // namespace voxray
