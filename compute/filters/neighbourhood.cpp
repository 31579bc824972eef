#include "compute/filters/neighbourhood.hpp"

#include "compute/algebra/totals.hpp"
#include "compute/error.hpp"

#include <glm/matrix.hpp>

#include <numeric>

namespace voxray {
namespace {

/// `more` follows the input and the output among the kernel's arguments.
DeviceVolume filtered(Workspace& workspace, const DeviceVolume& volume, const char* function,
                      const std::vector<std::string>& defines, double cost,
                      std::initializer_list<KernelArgument> more) {
    const KernelName name = workspace.kernel("neighbourhood.cl", function, defines, workspace.rowLanes());
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        std::vector<KernelArgument> arguments{*volume.field(field), overwrites(output)};
        arguments.insert(arguments.end(), more);
        workspace.launchRows(name, volume.info.size, workspace.rowLanes(), cost, arguments);
    });
}

DeviceVolume blurred(Workspace& workspace, DeviceVolume volume, glm::dvec3 sigmaInVoxels) {
    for (int axis = 0; axis < 3; ++axis) {
        const auto radius = static_cast<int>(std::lround(4 * sigmaInVoxels[axis]));
        if (radius == 0 || volume.info.size[axis] == 1) continue;
        std::vector<double> weights(radius + 1);
        for (int reach = 0; reach <= radius; ++reach)
            weights[reach] = std::exp(-0.5 * std::pow(reach / sigmaInVoxels[axis], 2));
        const double total = 2 * std::reduce(weights.begin(), weights.end()) - weights.front();
        for (double& weight : weights) weight /= total;
        volume = filtered(workspace, volume, "blur", {}, 60.0 * radius, {axis, radius, workspace.table(weights)});
    }
    return volume;
}

bool isSheared(const VolumeInfo& info) {
    const glm::dvec3 edges = info.spacing();
    const double upright = std::abs(glm::determinant(glm::dmat3(info.worldFromVoxel))) / (edges.x * edges.y * edges.z);
    return upright < 0.9995; // about two degrees
}

std::vector<std::int32_t> offsetsWithin(const VolumeInfo& info, double radius) {
    const glm::dmat3 worldFromVoxel(info.worldFromVoxel),
        voxelFromWorldRows = glm::transpose(glm::inverse(worldFromVoxel));
    const double generous = radius * (1 + 1e-4); // since files round their spacing
    glm::ivec3 reach;
    for (int axis = 0; axis < 3; ++axis)
        reach[axis] = info.size[axis] == 1
                          ? 0
                          : static_cast<int>(std::min(generous * glm::length(voxelFromWorldRows[axis]), 1e3));
    const auto refuse = [] {
        throw Error("a median can take at most " + std::to_string(maxMedianVoxels) + " voxels; give a smaller radius");
    };
    if (static_cast<double>(reach.x + 1) * (reach.y + 1) * (reach.z + 1) > 10 * maxMedianVoxels) refuse();
    std::vector<std::int32_t> offsets;
    for (int z = -reach.z; z <= reach.z; ++z)
        for (int y = -reach.y; y <= reach.y; ++y)
            for (int x = -reach.x; x <= reach.x; ++x)
                if (glm::length(worldFromVoxel * glm::dvec3(x, y, z)) <= generous)
                    offsets.insert(offsets.end(), {x, y, z});
    if (offsets.size() > 3 * maxMedianVoxels) refuse();
    return offsets;
}

} // namespace

DeviceVolume gaussian(Workspace& workspace, const DeviceVolume& volume, glm::dvec3 sigma) {
    const VolumeInfo& info = volume.info;
    const glm::dvec3 inVoxels = sigma / info.spacing();
    for (int axis = 0; axis < 3; ++axis)
        if (info.size[axis] > 1 && inVoxels[axis] > maxSigmaInVoxels)
            throw Error("sigma can be at most " + std::to_string(maxSigmaInVoxels) + " voxels; it is in world units");
    if (isSheared(info))
        workspace.warn("the grid is sheared, and the Gaussian, which follows its axes, is sheared too");
    const glm::dvec3 usable = glm::min(inVoxels, glm::dvec3(maxSigmaInVoxels));

    const Term value = Term::stored(volume), isGap(Operation::IsNan, {value});
    if (sumOf(workspace, info, {isGap}).value == 0) return blurred(workspace, volume, usable);
    const Term sum = Term::stored(blurred(workspace, store(workspace, info, {where(isGap, 0, value)}), usable));
    const Term weight = Term::stored(blurred(workspace, store(workspace, info, {1 - isGap}), usable));
    return store(workspace, info, {where(isGap, value, sum / weight)});
}

DeviceVolume median(Workspace& workspace, const DeviceVolume& volume, double radius) {
    const std::vector<std::int32_t> offsets = offsetsWithin(volume.info, radius);
    const std::size_t count = offsets.size() / 3;
    if (count == 1) {
        workspace.warn("the median's radius, which is in world units, reaches no other voxel, so it changes nothing");
        return volume;
    }
    return filtered(workspace, volume, "median", {"NEIGHBOURS=" + std::to_string(count)},
                    1000 * static_cast<double>(count), {Array::copyOf(std::span(offsets), {offsets.size()})});
}

DeviceVolume gradientMagnitude(Workspace& workspace, const DeviceVolume& volume) {
    const glm::dmat4 worldFromVoxelGradient(glm::transpose(glm::inverse(glm::dmat3(volume.info.worldFromVoxel))));
    return filtered(workspace, volume, "gradientMagnitude", {}, 200,
                    {Numbers(workspace.precision(), worldFromVoxelGradient)});
}

} // namespace voxray
