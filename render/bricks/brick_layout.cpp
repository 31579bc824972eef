#include "render/bricks/brick_layout.hpp"

#include "compute/array/host_memory.hpp"
#include "compute/device/work_size.hpp"
#include "compute/error.hpp"
#include "compute/volume/boxes.hpp"
#include "render/raycaster/device_field.hpp"

#include <bit>

namespace voxray {
namespace {

constexpr std::size_t fewestSlots = 256;
constexpr std::size_t tableBytesPerBrick = sizeof(std::int32_t) + 2;

std::size_t roundedToTables(std::size_t bytes) {
    return divideRoundingUp<std::size_t>(bytes, kernel::tableAlignment) * kernel::tableAlignment;
}

struct Candidate {
    Candidate(int length, std::span<const glm::ivec3> sizes, std::size_t sampleBytes)
        : side(length), slotSize(glm::min(sizes.front(), side) + static_cast<int>(kernel::brickApron)),
          slotBytes(roundedToTables(voxelsIn({.size = slotSize}) * sampleBytes)) {
        for (const glm::ivec3 size : sizes) bricks += voxelsIn({.size = divideRoundingUp(size, glm::ivec3(side))});
    }

    /// With the host's copy of the tables, the ranges, and the distance maps.
    std::size_t bytesFor(std::size_t slots) const { return slots * slotBytes + bricks * (2 * tableBytesPerBrick + 12); }

    int side;
    glm::ivec3 slotSize;
    std::size_t slotBytes;
    std::size_t bricks = 0;
};

Candidate bestFor(std::span<const glm::ivec3> sizes, std::size_t sampleBytes, std::size_t bytes) {
    // Each round of fetching goes through the tables.
    const std::size_t handyBricks = 1 << 20, mostBricks = 1 << 25;
    std::optional<Candidate> leanest;
    for (const int side : {32, 64, 16, 128, 8, 256}) {
        const Candidate one(side, sizes, sampleBytes);
        if (one.bricks <= handyBricks && one.bytesFor(2 * fewestSlots) <= bytes) return one;
        if (one.bricks <= mostBricks && (!leanest || one.bytesFor(fewestSlots) < leanest->bytesFor(fewestSlots)))
            leanest = one;
    }
    if (!leanest) throw Error("the volume is too large to render");
    const std::size_t harmless = 16 << 20, needed = leanest->bytesFor(fewestSlots);
    if (needed > std::max(bytes, harmless))
        throw Error("a volume of this size needs " + describeBytes(static_cast<double>(needed)) +
                        " for its bricks, but has " + describeBytes(static_cast<double>(bytes)),
                    Remedy::MoreMemory, "hide other layers");
    return *leanest;
}

} // namespace

BrickLayout brickLayoutFor(std::span<const glm::ivec3> sizes, std::size_t sampleBytes, std::size_t bytes) {
    const Candidate best = bestFor(sizes, sampleBytes, bytes);
    const std::size_t fitting = std::max((bytes - std::min(bytes, best.bytesFor(0))) / best.slotBytes, fewestSlots);
    BrickLayout layout{best.side, best.slotSize, best.slotBytes, static_cast<int>(std::min(fitting, best.bricks + 1))};
    layout.poolBytes = layout.slots * layout.slotBytes;
    layout.holdsAll = fitting > best.bricks;
    for (const glm::ivec3 size : sizes) {
        kernel::Grid grid = gridOf(size, best.side, best.slotSize);
        const std::size_t count = roundedToTables(voxelsIn({.size = divideRoundingUp(size, glm::ivec3(best.side))}));
        grid.sampleBytes = static_cast<int>(sampleBytes);
        grid.bricks = {.shift = std::countr_zero(static_cast<unsigned>(best.side)),
                       .slotVoxels = static_cast<int>(layout.slotBytes / sampleBytes),
                       .apronVoxels = static_cast<int>(indexIn(best.slotSize, glm::ivec3(1))),
                       .tableAt = static_cast<int>(layout.poolBytes / kernel::tableAlignment),
                       .count = static_cast<int>(count)};
        layout.grids.push_back(grid);
        layout.poolBytes += count * tableBytesPerBrick;
    }
    return layout;
}

} // namespace voxray
