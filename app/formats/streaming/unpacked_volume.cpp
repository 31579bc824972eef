#include "app/formats/streaming/unpacked_volume.hpp"

#include "compute/volume/computed_source.hpp"

#include <deque>

namespace voxray {
namespace {

/// How the fields take turns in the packed voxels. In the cache they lie in the order of their first turns.
struct FieldTurns {
    struct Axis {
        std::size_t count;
        std::size_t stride;
    };

    explicit FieldTurns(const PackedVoxels& packed) {
        const VolumeInfo& info = packed.info;
        const auto axisOf = [&](std::size_t count, std::size_t stride) {
            return Axis{count, count > 1 ? stride : info.voxelCount() * info.channels * info.timepoints};
        };
        inner = axisOf(info.channels, packed.strides.channel);
        outer = axisOf(info.timepoints, packed.strides.timepoint);
        isTimeInner = outer.stride < inner.stride;
        if (isTimeInner) std::swap(inner, outer);
    }

    std::int64_t placeOf(FieldIndex field) const {
        const auto count = static_cast<std::int64_t>(inner.count);
        return isTimeInner ? field.timepoint + count * field.channel : field.channel + count * field.timepoint;
    }

    /// Once the other fields are taken out.
    std::size_t strideWithinField(std::size_t stride) const {
        return stride / (inner.stride < stride ? inner.count : 1) / (outer.stride < stride ? outer.count : 1);
    }

    Axis inner{}, outer{};
    bool isTimeInner = false;
};

std::int64_t bytesPerUnpackedField(const VolumeInfo& info) {
    return ChecksummedFile::padded(static_cast<std::int64_t>(info.fieldBytes()));
}

void unpackFields(const PackedVoxels& packed, ChecksummedFile& file, const Progress& progress) {
    const VolumeInfo& info = packed.info;
    const FieldTurns turns(packed);
    const std::size_t fields = turns.inner.count * turns.outer.count, total = info.fieldBytes() * fields;
    const std::size_t bufferBytes = std::min(chunkBytes, 8 * chunkBytes / fields);
    const std::size_t turnBytes = turns.inner.stride * sizeInBytes(info.type);
    const std::size_t turnsPerOuter = turns.outer.stride / turns.inner.stride;

    const ByteReader read = packed.open();
    std::deque<BlockAppender> appenders;
    std::vector<std::byte> chunk(chunkBytes);
    // Counted, since a turn may be of one byte, for which dividing is slow.
    std::size_t inner = 0, outer = 0, turnsDone = 0, leftOfTurn = turnBytes;
    for (std::size_t offset = 0; offset < total; offset += chunkBytes) {
        report(progress, static_cast<double>(offset) / static_cast<double>(total));
        std::span<std::byte> rest = std::span(chunk).first(std::min(chunkBytes, total - offset));
        read(static_cast<std::int64_t>(offset), rest);
        while (!rest.empty()) {
            const std::size_t place = inner + turns.inner.count * outer, count = std::min(rest.size(), leftOfTurn);
            if (place == appenders.size())
                appenders.emplace_back(file, place * bytesPerUnpackedField(info), info.fieldBytes(), bufferBytes);
            appenders[place].append(rest.first(count));
            rest = rest.subspan(count);
            if ((leftOfTurn -= count) > 0) continue;
            leftOfTurn = turnBytes;
            if (++inner == turns.inner.count) inner = 0;
            if (++turnsDone < turnsPerOuter) continue;
            turnsDone = 0;
            if (++outer == turns.outer.count) outer = 0;
        }
    }
}

} // namespace

std::optional<Volume> unpackedVolume(const PackedVoxels& packed, const CacheKey& key, const Allowance& allowance,
                                     const Progress& progress) {
    const VolumeInfo& info = packed.info;
    const CacheEntry::Builder builder = std::bind_front(unpackFields, packed);
    std::shared_ptr<CacheEntry> entry;
    if (std::shared_ptr<ChecksummedFile> file = findInCache(key)) {
        entry = std::make_shared<CacheEntry>(key, builder, std::move(file));
    } else {
        const std::int64_t room = roomInCache(allowance);
        const std::int64_t bytes =
            ChecksummedFile::bytesOnDisk(bytesPerUnpackedField(info) * info.channels * info.timepoints);
        if (bytes > room) return std::nullopt;
        shrinkCacheTo(room - bytes);
        entry = CacheEntry::build(key, builder, progress);
        if (!entry) return std::nullopt;
    }

    const FieldTurns turns(packed);
    const VoxelStrides strides{turns.strideWithinField(packed.strides.x), turns.strideWithinField(packed.strides.y),
                               turns.strideWithinField(packed.strides.z)};
    return computedVolume(info, [=, type = info.type, bytesEach = bytesPerUnpackedField(info)](const VoxelBox& box) {
        const ByteReader read = [&](std::int64_t offset, std::span<std::byte> into) {
            entry->read(turns.placeOf(box.field) * bytesEach + offset, into);
        };
        return readStridedBox(read, type, strides, box);
    });
}

} // namespace voxray
