#include "render/bricks/brick_reading.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/rows.hpp"

namespace voxray {
namespace {

template <class Sample> glm::vec2 rangeWithin(const Sample* slot, const VoxelBox& slotBox, const VoxelBox& reach) {
    // Across the rows first, which vectorises.
    const std::size_t width = reach.size.x;
    std::vector<Sample> lows(width, std::numeric_limits<Sample>::max()),
        highs(width, std::numeric_limits<Sample>::lowest());
    Sample *const low = lows.data(), *const high = highs.data();
    for (glm::ivec3 start = reach.origin; start.z < reach.origin.z + reach.size.z; ++start.z) {
        for (start.y = reach.origin.y; start.y < reach.origin.y + reach.size.y; ++start.y) {
            const Sample* const row = slot + indexIn(slotBox.size, start - slotBox.origin);
            for (std::size_t x = 0; x < width; ++x) {
                low[x] = isFinite(row[x]) && row[x] < low[x] ? row[x] : low[x];
                high[x] = isFinite(row[x]) && row[x] > high[x] ? row[x] : high[x];
            }
        }
    }
    return {std::ranges::min(lows), std::ranges::max(highs)};
}

} // namespace

std::vector<std::size_t> groupForReading(std::vector<glm::ivec3>& bricks, int side, glm::ivec3 chunkShape,
                                         std::size_t most) {
    const glm::ivec3 perChunk = divideRoundingUp(chunkShape, glm::ivec3(side));
    // Small chunks are kept for the next rows. Large ones would be gone by then.
    const bool takesChunks = std::int64_t{perChunk.x} * perChunk.y > 16;
    if (!takesChunks) most = std::min<std::size_t>(most, 16); // so that all cores have some
    const auto groupOf = [&](glm::ivec3 brick) {
        return takesChunks ? std::array{brick.z, brick.y / perChunk.y, brick.x / perChunk.x}
                           : std::array{brick.z / perChunk.z, brick.y, brick.z};
    };
    std::ranges::sort(bricks, {}, [&](glm::ivec3 brick) { return std::tuple(groupOf(brick), brick.y, brick.x); });

    std::vector<std::size_t> ends;
    for (std::size_t first = 0, next = 1; next <= bricks.size(); ++next) {
        const bool goesOn = next < bricks.size() && next - first < most &&
                            groupOf(bricks[next]) == groupOf(bricks[first]) &&
                            (takesChunks || bricks[next].x == bricks[next - 1].x + 1);
        if (!goesOn) ends.push_back(first = next);
    }
    return ends;
}

void readBricks(const VolumeField& level, const SampleCoding& coding, const BrickLayout& layout,
                std::span<const glm::ivec3> bricks, std::span<std::byte> samples, std::span<glm::vec2> ranges) {
    glm::ivec3 first = bricks.front(), last = first;
    for (const glm::ivec3 brick : bricks) {
        first = glm::min(first, brick);
        last = glm::max(last, brick);
    }
    const VoxelBox whole{.size = level.volume.info.size};
    const VoxelBox all =
        overlapOf({layout.slotBoxOf(first).origin, (last - first) * layout.side + layout.slotSize, level.field}, whole);
    const std::size_t slotLength = voxelsIn(layout.slotBoxOf(first)) * sizeInBytes(coding.type);
    const auto slotOf = [&](std::size_t index) { return samples.subspan(index * layout.slotBytes, slotLength); };
    std::ranges::fill(samples, std::byte{0});

    const int depth = std::max(static_cast<int>((std::size_t{1} << 20) / all.size.x / all.size.y), 1);
    for (int z = all.origin.z; z < all.origin.z + all.size.z; z += depth) {
        const VoxelBox slab = overlapOf(all, {{all.origin.x, all.origin.y, z}, {all.size.x, all.size.y, depth}});
        Array voxels = level.volume.source->read(slab);
        if (coding.flipsSign || coding.isConverted) {
            Array encoded(coding.type, voxels.shape());
            encode(coding, voxels, encoded.editBytes().span());
            voxels = std::move(encoded);
        }
        for (std::size_t index = 0; index < bricks.size(); ++index)
            copyOverlap(voxels.bytes(), slab, slotOf(index), layout.slotBoxOf(bricks[index]));
    }
    for (std::size_t index = 0; index < bricks.size(); ++index) {
        const auto rangeAs = [&]<class Sample>(Sample) {
            return rangeWithin(reinterpret_cast<const Sample*>(slotOf(index).data()), layout.slotBoxOf(bricks[index]),
                               overlapOf(layout.reachOf(bricks[index]), whole));
        };
        ranges[index] = coding.type == ElementType::UInt8    ? rangeAs(std::uint8_t{})
                        : coding.type == ElementType::UInt16 ? rangeAs(std::uint16_t{})
                                                             : rangeAs(float{});
    }
}

} // namespace voxray
