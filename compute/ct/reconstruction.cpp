#include "compute/ct/reconstruction.hpp"

#include "compute/ct/backprojector.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {

Volume reconstruct(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                   const Progress& progress, const PartialListener& listener) {
    const VolumeInfo grid{.format = "reconstruction",
                          .type = ElementType::Float32,
                          .size = how.grid.size,
                          .unit = "mm",
                          .worldFromVoxel = how.grid.worldFromVoxel,
                          .hasOrientation = how.grid.hasOrientation};
    const SheetPlan plan = sheetFor(orbit);
    const double preparing = how.filtering.removesRings ? 0.2 : 0;
    Backprojector backprojector(device, orbit, plan, grid, how.masks, how.tracer);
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

VolumeInfo middleSliceOf(const Orbit& orbit, int mostVoxels) {
    const double side = std::clamp<double>(std::ceil(2 * orbit.fieldRadius / orbit.pixelAtAxis.x), 2, mostVoxels);
    const glm::dmat4 scaled = glm::scale(orbit.worldFromOrbit(), glm::dvec3(2 * orbit.fieldRadius / side));
    return {.size = {side, side, 1}, .worldFromVoxel = glm::translate(scaled, {(1 - side) / 2, (1 - side) / 2, 0})};
}

} // namespace voxray
