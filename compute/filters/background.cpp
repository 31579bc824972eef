#include "compute/filters/background.hpp"

#include "compute/algebra/slabs.hpp"
#include "compute/filters/gaussian.hpp"

namespace voxray {
namespace {

/// Each pass takes the extreme of three voxels, as far apart as the window is wide so far, and so triples that.
std::vector<glm::ivec4> stepsOfBox(glm::ivec3 reach) {
    std::vector<glm::ivec4> steps;
    for (int axis = 0; axis < 3; ++axis)
        for (int reached = 0; reached < reach[axis]; reached += steps.back()[axis])
            steps.emplace_back(0)[axis] = std::min(2 * reached + 1, reach[axis] - reached);
    return steps;
}

DeviceVolume openedByBox(Workspace& workspace, const DeviceVolume& volume, glm::ivec3 reach) {
    const std::vector<glm::ivec4> steps = stepsOfBox(reach);
    if (steps.empty()) return volume;
    const int lanes = workspace.rowLanes();
    const KernelName name = workspace.kernel("background.cl", "extremeOfThree", {}, lanes);
    const std::shared_ptr<Array> spare = workspace.array(volume.info.type, volume.info.size);
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& result) {
        const Array& original = *volume.field(field);
        const Array* input = &original;
        for (std::size_t pass = 0; pass < 2 * steps.size(); ++pass) {
            Array& output = pass % 2 == 0 ? *spare : result;
            const int sign = pass < steps.size() ? -1 : 1, isLast = pass + 1 == 2 * steps.size() ? 1 : 0;
            workspace.launchRows(name, volume.info.size, lanes, 50,
                                 {*input, overwrites(output), steps[pass % steps.size()], sign, original, isLast});
            input = &output;
        }
    });
}

} // namespace

DeviceVolume backgroundOf(Workspace& workspace, const DeviceVolume& volume, double radius) {
    const VolumeInfo& info = volume.info;
    // A box that reaches past both faces holds nothing more.
    const glm::ivec3 reach(glm::min(glm::round(radius / info.spacing()), glm::dvec3(info.size - 1)));
    if (reach == glm::ivec3(0))
        workspace.warn("the background's radius, which is in world units, reaches no other voxel");
    const glm::dvec3 sigma = glm::min(glm::dvec3(radius / 8), info.spacing() * (maxSigmaInVoxels - 1.0));
    const auto open = [=](Workspace& own, const DeviceVolume& part, glm::ivec3 /*origin*/) {
        return openedByBox(own, part, reach);
    };
    return filtered(workspace, gaussian(workspace, volume, sigma), {2 * reach, open});
}

} // namespace voxray
