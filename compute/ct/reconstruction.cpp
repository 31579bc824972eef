#include "compute/ct/reconstruction.hpp"

#include "compute/ct/backprojector.hpp"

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

Volume reconstruct(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                   const Progress& progress, const PartialListener& listener) {
    const VolumeInfo grid = reconstructedInfo(how.grid);
    const PaddedDetectorPlan plan = paddedDetectorFor(orbit);
    const double preparing = how.filtering.removesRings ? 0.2 : 0;
    Backprojector backprojector(device, orbit, plan, grid, how.part.value_or(VoxelBox{.size = grid.size}), how.masks,
                                how.tracer);
    ViewFilter filter(device, scan, orbit, plan, how.filtering, stage(progress, 0, preparing));

    const auto views = static_cast<int>(orbit.views.size());
    for (int done = 0; done < views;) {
        report(stage(progress, preparing, 1), static_cast<double>(done) / views);
        const int count = std::min<int>(kernel::viewsPerLaunch, views - done);
        backprojector.add(filter.filtered(done, count), done, count);
        done += count;
        if (listener && done < views) listener([&] { return backprojector.volume(static_cast<double>(views) / done); });
    }
    return backprojector.volume();
}

std::vector<VoxelBox> slabsToReconstruct(const Device& device, const VolumeInfo& grid, int fewest) {
    const std::size_t sliceVoxels = grid.voxelCount() / grid.size.z, sliceBytes = sliceVoxels * sizeof(float);
    const std::size_t copies = 2, longestRun = 16; // the sums, and the volume that they are put in order into
    requireWithinLimit(static_cast<double>(copies * sliceBytes), device.memoryLimit(),
                       "one slice of the reconstruction", "choose larger voxels");
    const auto slices = static_cast<std::size_t>(grid.size.z);
    const std::size_t fitting =
        std::min(device.memoryLimit() / copies, device.info().maxAllocationBytes / 10 * 9) / sliceBytes;
    if (fewest == 1 && slices <= fitting) return {{.size = grid.size}};
    const std::size_t share = divideRoundingUp(slices, fewest * longestRun) * longestRun;
    return slabsOf(grid, {},
                   sliceVoxels * std::min(share, fitting < longestRun ? fitting : fitting / longestRun * longestRun));
}

VolumeInfo middleSliceOf(const Orbit& orbit, int mostVoxels) {
    const double side = std::clamp<double>(std::ceil(2 * orbit.fieldRadius / orbit.pixelAtAxis.x), 2, mostVoxels);
    const glm::dmat4 scaled = glm::scale(orbit.worldFromOrbit(), glm::dvec3(2 * orbit.fieldRadius / side));
    return {.size = {side, side, 1}, .worldFromVoxel = glm::translate(scaled, {(1 - side) / 2, (1 - side) / 2, 0})};
}

} // namespace voxray
