#include "compute/ct/fdk.hpp"

#include "compute/ct/projector.hpp"
#include "compute/error.hpp"
#include "compute/volume/slice_source.hpp"

namespace voxray {
namespace {

/// Of the padded detector.
Band rowsSeeing(const PaddedDetectorPlan& plan, const glm::dmat4& worldFromVoxel, const VoxelBox& box) {
    const Band all{0, plan.padded.height};
    ValueRange rows;
    for (const ProjectionMatrix& matrix : plan.paddedFromWorld)
        for (const glm::dvec4& corner : cornerVoxelsOf(box)) {
            const glm::dvec3 shown = matrix * (worldFromVoxel * corner);
            if (shown.z < 0.01) return all;
            rows.include(std::clamp<double>(shown.y / shown.z, 0, all.count - 1));
        }
    return bandWithin(all, (static_cast<int>(rows.low) - 1) / 2 * 2, static_cast<int>(rows.high) / 2 * 2 + 4);
}

/// The detector's own rows that those are made of.
Band rowsBehind(const PaddedDetectorPlan& plan, Band padded) {
    const int top = plan.padded.top, shear = top - 1; // the margin is as wide as a row's ends are moved
    return bandWithin({0, plan.padded.rows}, padded.first - top - shear, padded.end() - top + shear);
}

} // namespace

void backprojectFiltered(ViewReader& reader, const PaddedDetectorPlan& plan, const FilterResponse& response,
                         const WorkingGrid& grid, const WorkingSlab& slab, Array& voxels,
                         const std::function<void(int)>& done) {
    const Band rows = rowsSeeing(plan, grid.worldFromVoxel, slab.box);
    RampFilter filter(grid.device, plan, rows, response);
    Projector projector(grid, {.size = {plan.padded.width, rows.count}, .firstRow = rows.first}, plan.paddedFromWorld);
    const std::vector<std::vector<int>> batches = batchesOf(plan.paddedFromWorld.size());
    std::vector<ViewSet> sets;
    sets.reserve(batches.size());
    for (const std::vector<int>& batch : batches) sets.push_back(projector.viewsAt(batch));
    for (std::size_t at = 0; at < batches.size(); ++at) {
        const Array& filtered =
            filter.filtered(reader.read(batches[at]), reader.rows(), batches[at].front(), sets[at].count);
        projector.backproject(filtered, sets[at], slab, voxels, at > 0);
        done(batches[at].back() + 1);
    }
}

Volume reconstructByFdk(const Device& device, const Scan& scan, const Orbit& orbit, const Reconstruction& how,
                        FilterWindow window, const std::optional<VoxelBox>& part, const Progress& progress,
                        const PartialListener& listener) {
    if (const std::optional<std::string> obstacle = obstacleToFdk(orbit)) throw Error(*obstacle, Remedy::Iterate);
    const VolumeInfo info = reconstructedInfo(how.grid);
    const VoxelBox box = part.value_or(VoxelBox{.size = info.size});
    const PaddedDetectorPlan plan = paddedDetectorFor(orbit);
    const Tracer tracer =
        tracerForPlanes(device, {plan.padded.width, plan.padded.height, kernel::viewsPerBatch}, how.tracer);
    const WorkingGrid grid(device, tracer, info, box, orbit.axis, how.masks ? fieldOfViewOf(orbit) : Cylinder{});
    const WorkingSlab slab(grid, grid.box, WorkingSlab::Border::None);
    try {
        device.requireAllocation(slab.count() * sizeof(float));
    } catch (const Error& error) {
        throw Error(error.notice().text, error.notice().remedy, "choose larger voxels");
    }
    Array sums(ElementType::Float32, {slab.count()});
    const auto scaled = [&](double scale) {
        return volumeOfSlabs(grid, {&slab, 1}, {&sums, 1}, info, box, {.rescale = {scale}});
    };

    // Whole views show whether they are blank.
    const Band rows =
        part ? rowsBehind(plan, rowsSeeing(plan, grid.worldFromVoxel, grid.box)) : Band{0, orbit.detector.y};
    const double preparing = how.corrections.removesRings ? 0.2 : 0, views = static_cast<double>(orbit.views.size());
    ViewReader reader(device, scan, orbit, how.corrections, rows, stage(progress, 0, preparing));
    report(progress, preparing);
    backprojectFiltered(reader, plan, {window}, grid, slab, sums, [&](int done) {
        report(stage(progress, preparing, 1), done / views);
        if (listener && done < views) listener([&] { return scaled(views / done); });
    });
    return scaled(1);
}

bool goesSliceBySlice(const Scan& scan, const Orbit& orbit, const Reconstruction& how) {
    if (!orbit.isParallel || orbit.trajectory != Trajectory::Circle || orbit.isTransposed || how.corrections.phase ||
        !hasCheapRows(scan.projections))
        return false;
    const VoxelBox slice{.size = {how.grid.size.x, how.grid.size.y, 1}};
    const PaddedDetectorPlan plan = paddedDetectorFor(orbit);
    return rowsBehind(plan, rowsSeeing(plan, how.grid.worldFromVoxel, slice)).count <= 32;
}

} // namespace voxray
