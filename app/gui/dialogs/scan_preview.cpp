#include "app/gui/dialogs/scan_preview.hpp"

#include "app/gui/remedies.hpp"
#include "app/project/files/flat_picture.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/calculator/value.hpp"
#include "compute/ct/fdk.hpp"
#include "compute/ct/support.hpp"
#include "compute/volume/summary.hpp"

namespace voxray {
namespace {

constexpr int previewMarginRows = 16;

/// Iterating on all views takes long, so its slice is coarser the more they are.
int previewVoxelsFor(const Device& device, const ScanPlan& plan) {
    const double affordable = (device.info().kind == DeviceKind::Cpu ? 2500 : 20'000) /
                              std::sqrt(static_cast<double>(plan.orbit.views.size()));
    return static_cast<int>(plan.method == Method::Fdk ? 512 : std::clamp(affordable, 96.0, 512.0));
}

} // namespace

void ScanPreview::open(const ScanFiles& files, const Progress& progress) {
    finder_.reset();
    opened_ = openScan(files, {}, progress);
    onDisk_ = opened_.scan.projections;
    held_ = {};
    const int middle = onDisk_.info.size.y / 2;
    hold({middle - 2, 4}, progress);
    skipBlankViews(opened_, blankViewsOf(opened_.scan, true));
    finder_.emplace(opened_.scan);
}

void ScanPreview::hold(Band rows, const Progress& progress) {
    const Band all{0, onDisk_.info.size.y};
    rows = bandWithin(all, rows.first - previewMarginRows / 2, rows.end() + previewMarginRows / 2);
    if (rows.first >= held_.first && rows.end() <= held_.end()) return;
    const std::size_t most = std::min<std::size_t>(defaultMemoryLimit() / 8, 1 << 30);
    if (onDisk_.info.fieldBytes() > most)
        rows = bandWithin(all, rows.first - previewMarginRows, rows.end() + previewMarginRows);
    else
        rows = all;
    if (onDisk_.info.fieldBytes() / all.count * rows.count > 2 * most) return;
    opened_.scan.projections = withRowsInMemory(onDisk_, rows, progress);
    held_ = rows;
}

ScanOutline ScanPreview::outlineOf(const ScanFiles& files, const Progress& progress) {
    ScanFiles reading = files;
    reading.settings.reconstruction = {};
    if (openedWith_ != reading) {
        openedWith_.reset();
        open(files, progress);
        openedWith_ = reading;
    }
    plan_ = planFor(opened_, files.settings.reconstruction, *finder_, progress);
    options_ = files.settings.reconstruction;
    const VolumeInfo& grid = plan_.how.grid;
    const std::string summary = plan_.description() + ".\n" + describeGrid(grid) + ", " +
                                describeBytes(4.0 * static_cast<double>(grid.voxelCount())) + '.';
    return {files,
            inWindowTerms(Notices{summary} + plan_.warnings),
            plan_.method,
            plan_.orbit.axisColumn(),
            plan_.orbit.axisTiltDegrees(),
            plan_.foundCentre,
            grid.size[workingAxesOf(grid, plan_.orbit.axis).z]};
}

QImage ScanPreview::pictureOf(int slice, const Progress& progress) {
    const Device device = device_();
    const Orbit& orbit = plan_.orbit;
    Reconstruction how = plan_.how;
    glm::dvec4 voxel(glm::dvec3(how.grid.size - 1) / 2.0, 1);
    voxel[workingAxesOf(how.grid, orbit.axis).z] = slice;
    const double height = glm::dot(glm::dvec3(how.grid.worldFromVoxel * voxel) - orbit.centre, orbit.axis);
    how.grid = sliceAcross(orbit, height, previewVoxelsFor(device, plan_));
    if (!orbit.isTransposed) hold(usedRaysOf(orbit, how).rows, progress);

    const VoxelBox whole{.size = how.grid.size};
    const Volume volume = plan_.method == Method::Fdk
                              ? reconstructByFdk(device, opened_.scan, orbit, how, options_.filter, whole, progress)
                              : reconstructIteratively(device, opened_.scan, orbit, how, plan_.method,
                                                       options_.iterating, progress)(whole, {});
    const Summary values = summarise(volume);
    return voxray::pictureOf(volume, 0, {std::min(values.quantile(0.01), 0.0), values.quantile(0.998)});
}

} // namespace voxray
