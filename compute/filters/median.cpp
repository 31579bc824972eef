#include "compute/filters/median.hpp"

#include "compute/algebra/slabs.hpp"
#include "compute/error.hpp"
#include "compute/filters/neighbourhood.hpp"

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

/// A mirrored volume repeats after twice its size, so no offset need be longer than it.
std::string listOfOffsets(std::span<const glm::ivec3> offsets, glm::ivec3 size) {
    std::string list;
    for (const glm::ivec3& offset : offsets)
        for (int axis = 0; axis < 3; ++axis)
            list += std::to_string(std::lround(std::remainder(offset[axis], 2.0 * size[axis]))) + ',';
    return list;
}

std::string statementsOfNetwork(std::span<const std::int32_t> network) {
    std::string statements;
    for (std::size_t at = 0; at < network.size(); at += 2)
        statements += "EXCHANGE(" + std::to_string(network[at]) + ',' + std::to_string(network[at + 1]) + ')';
    return statements;
}

DeviceVolume medianAt(Workspace& workspace, const DeviceVolume& volume, std::span<const glm::ivec3> offsets) {
    const auto count = static_cast<int>(offsets.size());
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

} // namespace

DeviceVolume median(Workspace& workspace, const DeviceVolume& volume, double radius) {
    const std::vector<glm::ivec3> offsets = offsetsInBall(volume.info, radius, maxMedianVoxels);
    if (offsets.empty())
        throw Error("a median can take at most " + std::to_string(maxMedianVoxels) + " voxels; give a smaller radius");
    if (offsets.size() == 1) {
        workspace.warn("the median's radius, which is in world units, reaches no other voxel, so it changes nothing");
        return volume;
    }
    const auto apply = [=](Workspace& own, const DeviceVolume& part, glm::ivec3 /*origin*/) {
        return medianAt(own, part, offsets);
    };
    return filtered(workspace, volume, {reachOfBall(volume.info, radius), apply});
}

} // namespace voxray
