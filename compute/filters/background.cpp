#include "compute/filters/background.hpp"

#include "compute/algebra/slabs.hpp"
#include "compute/filters/gaussian.hpp"

namespace voxray {
namespace {

/// The extreme of voxels along an axis that lie `stride` apart, out to `reach` on either side.
struct CombPass {
    glm::ivec4 axis{0};
    int stride = 1;
    int reach = 1;
};

/// Each pass takes up to seven voxels, as far apart as the window is wide so far, and so widens that sevenfold.
std::vector<CombPass> passesOfBox(glm::ivec3 reach) {
    std::vector<CombPass> passes;
    for (int axis = 0; axis < 3; ++axis)
        for (int reached = 0; reached < reach[axis]; reached += passes.back().reach) {
            const int width = 2 * reached + 1;
            passes.push_back({.stride = width, .reach = std::min(3 * width, reach[axis] - reached)});
            passes.back().axis[axis] = 1;
        }
    return passes;
}

DeviceVolume openedByBox(Workspace& workspace, const DeviceVolume& volume, glm::ivec3 reach) {
    const std::vector<CombPass> steps = passesOfBox(reach);
    if (steps.empty()) return volume;
    const int lanes = workspace.rowLanes();
    const KernelName name = workspace.kernel("background.cl", "extremeOfComb", {}, lanes);
    const std::shared_ptr<Array> spare = workspace.array(volume.info.type, volume.info.size);
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& result) {
        const Array& original = *volume.field(field);
        const Array* input = &original;
        for (std::size_t pass = 0; pass < 2 * steps.size(); ++pass) {
            Array& output = pass % 2 == 0 ? *spare : result;
            const CombPass& comb = steps[pass % steps.size()];
            const int sign = pass < steps.size() ? -1 : 1, isLast = pass + 1 == 2 * steps.size() ? 1 : 0;
            workspace.launchRows(
                name, volume.info.size, lanes, 100,
                {*input, overwrites(output), comb.axis, comb.stride, comb.reach, sign, original, isLast});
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
