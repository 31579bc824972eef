#include "compute/filters/resample.hpp"

#include "compute/device/opencl.hpp"
#include "compute/error.hpp"
#include "compute/volume/boxes.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

template <class Holds> bool atAllCorners(glm::ivec3 size, Holds holds) {
    for (int corner = 0; corner < 8; ++corner)
        if (!holds(glm::dvec4((size - 1) * cellIn(glm::ivec3(2), corner), 1))) return false;
    return true;
}

glm::dmat4 voxelFromVoxelOf(const VolumeInfo& to, const VolumeInfo& from) {
    glm::dmat4 map = glm::inverse(to.worldFromVoxel) * from.worldFromVoxel;
    // Voxels that coincide but for rounding are to be copied, not mixed.
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 3; ++row)
            if (double& entry = map[column][row]; std::abs(entry - std::round(entry)) < (column == 3 ? 1e-4 : 1e-6))
                entry = std::round(entry);
    return map;
}

} // namespace

bool isSameGrid(const VolumeInfo& one, const VolumeInfo& other) {
    const glm::dmat4 map = voxelFromVoxelOf(one, other);
    return one.size == other.size &&
           atAllCorners(one.size, [&](glm::dvec4 corner) { return glm::distance(map * corner, corner) < 0.01; });
}

DeviceVolume resampledOnto(Workspace& workspace, const DeviceVolume& volume, const VolumeInfo& grid,
                           Interpolation interpolation, std::optional<double> outside) {
    const VolumeInfo& from = volume.info;
    const bool copies = interpolation == Interpolation::Nearest && isInteger(from.type) && from.rescale == Rescale{};
    VolumeInfo info = holding(grid, copies ? from.type : workspace.realType());
    info.semantics = from.semantics;
    if (interpolation == Interpolation::Linear && from.semantics.content != Content::Values) info.semantics.intent = {};
    info.timeStep = from.timeStep;
    info.channels = from.channels;
    info.timepoints = from.timepoints;
    info.isColour = from.isColour;
    const glm::dmat4 map = voxelFromVoxelOf(from, grid);
    const auto isCovered = [&](glm::dvec4 corner) {
        const glm::dvec3 middle = glm::dvec3(from.size - 1) / 2.0;
        return glm::all(glm::lessThan(glm::abs(glm::dvec3(map * corner) - middle), middle + 0.501));
    };
    const int takesNearest = interpolation == Interpolation::Nearest ? 1 : 0;
    if (!outside && !atAllCorners(grid.size, isCovered))
        workspace.warn(std::string("the resampled volume does not cover the whole grid; the rest is ") +
                       (takesNearest != 0 ? "0" : "NaN, which replace_nan can fill"));

    const Numbers numbers(
        workspace.precision(), map,
        std::array{from.rescale.slope, from.rescale.intercept, outside.value_or(takesNearest != 0 ? 0 : NAN)});
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) {
        if (copies)
            return workspace.launchRows(workspace.kernelReading(from.type, "resample.cl", "copyNearest"), info.size, 1,
                                        500,
                                        {*volume.field(field), overwrites(output), glm::ivec4(from.size, 0), numbers});
        workspace.launchRows(
            workspace.kernelReading(from.type, "resample.cl", "resample"), info.size, 1, 1000,
            {*volume.field(field), overwrites(output), glm::ivec4(from.size, 0), numbers, takesNearest});
    });
}

DeviceVolume rolled(Workspace& workspace, const DeviceVolume& volume, glm::ivec3 shift) {
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        workspace.launchRows(workspace.kernelReading(volume.info.type, "resample.cl", "roll"), volume.info.size, 1, 200,
                             {*volume.field(field), overwrites(output), glm::ivec4(shift, 0)});
    });
}

DeviceVolume stacked(Workspace& workspace, std::span<const DeviceVolume> volumes) {
    VolumeInfo info = volumes.front().info;
    double depth = 0;
    for (const DeviceVolume& volume : volumes) depth += volume.info.size.z;
    if (depth > 1e9) throw Error("the stack would have too many slices");
    info.size.z = static_cast<int>(depth);
    const Device& device = workspace.device();
    return workspace.volumeOf(info, [&](FieldIndex field, Array& output) {
        std::size_t filled = 0;
        for (const DeviceVolume& volume : volumes) {
            const std::size_t bytes = volume.info.fieldBytes();
            device.queue().enqueueCopyBuffer(volume.field(field)->onDevice(device),
                                             output.onDevice(device, Access::Overwrite), 0, filled, bytes);
            filled += bytes;
        }
    });
}

} // namespace voxray
