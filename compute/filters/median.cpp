#include "compute/filters/median.hpp"

#include "compute/error.hpp"

#include <glm/matrix.hpp>

#include <bit>

namespace voxray {
namespace {

/// Pairs of places to put in order, which leave the median in the middle. It is Batcher's merge exchange (Knuth's
/// Algorithm 5.2.2M), without the steps that the middle does not depend on.
std::vector<std::int32_t> medianNetwork(int count) {
    std::vector<std::pair<int, int>> sorting;
    const auto top = static_cast<int>(std::bit_ceil(static_cast<unsigned>(count)) / 2);
    for (int bit = top; bit > 0; bit /= 2)
        for (int span = 2 * top; span > bit; span /= 2) {
            const bool isFirst = span == 2 * top;
            const int distance = isFirst ? bit : span - bit;
            for (int low = 0; low + distance < count; ++low)
                if (((low & bit) == 0) == isFirst) sorting.emplace_back(low, low + distance);
        }
    std::vector<bool> matters(count);
    matters[count / 2] = true;
    std::vector<std::int32_t> network;
    for (; !sorting.empty(); sorting.pop_back()) {
        const auto [low, high] = sorting.back();
        if (!matters[low] && !matters[high]) continue;
        matters[low] = matters[high] = true;
        network.insert(network.end(), {high, low});
    }
    std::ranges::reverse(network);
    return network;
}

/// The ball is symmetric, so its centre is the middle one.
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

/// A mirrored volume repeats after twice its size, so no offset need be longer than it.
std::string listOfOffsets(std::span<const std::int32_t> offsets, glm::ivec3 size) {
    std::string list;
    for (std::size_t at = 0; at < offsets.size(); ++at)
        list += std::to_string(std::lround(std::remainder(offsets[at], 2.0 * size[static_cast<int>(at % 3)]))) + ',';
    return list;
}

std::string statementsOfNetwork(std::span<const std::int32_t> network) {
    std::string statements;
    for (std::size_t at = 0; at < network.size(); at += 2)
        statements += "EXCHANGE(" + std::to_string(network[at]) + ',' + std::to_string(network[at + 1]) + ')';
    return statements;
}

} // namespace

DeviceVolume median(Workspace& workspace, const DeviceVolume& volume, double radius) {
    const std::vector<std::int32_t> offsets = offsetsWithin(volume.info, radius);
    const auto count = static_cast<int>(offsets.size() / 3);
    if (count == 1) {
        workspace.warn("the median's radius, which is in world units, reaches no other voxel, so it changes nothing");
        return volume;
    }
    const std::vector<std::int32_t> network = medianNetwork(count);
    const bool isUnrolled = count <= 128; // more fit no registers, and take long to compile
    std::vector<std::string> defines{"NEIGHBOURS=" + std::to_string(count),
                                     "OFFSETS=" + listOfOffsets(offsets, volume.info.size)};
    if (isUnrolled) defines.push_back("NETWORK=" + statementsOfNetwork(network));
    const KernelName name = workspace.kernel("median.cl", "median", defines, workspace.rowLanes());
    const Array exchanges = Array::copyOf(std::span(network), {network.size()});
    const auto exchangeCount = static_cast<int>(network.size() / 2);
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        std::vector<KernelArgument> arguments{*volume.field(field), overwrites(output)};
        if (!isUnrolled) arguments.insert(arguments.end(), {exchanges, exchangeCount});
        workspace.launchRows(name, volume.info.size, workspace.rowLanes(), 1000.0 * count, arguments);
    });
}

} // namespace voxray
