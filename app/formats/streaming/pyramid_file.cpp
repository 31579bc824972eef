#include "app/formats/streaming/pyramid_file.hpp"

#include "app/formats/streaming/strided_bytes.hpp"
#include "compute/volume/computed_source.hpp"

namespace voxray {
namespace {

struct PyramidHeader {
    std::int64_t finestLevel;
    std::int64_t samples;
    std::int64_t hasGaps;
    ValueRange range;
    glm::ivec3 cellSize, cellCount;
};

std::int64_t bytesOfLevel(const VolumeInfo& info, const PyramidLevel& level) {
    return static_cast<std::int64_t>(describeLevel(info, level).fieldBytes());
}

/// Where the levels from `first` on end.
std::int64_t endOfLevels(const VolumeInfo& info, std::size_t first) {
    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    std::int64_t end = ChecksummedFile::padded(sizeof(PyramidHeader));
    for (const PyramidLevel& level : std::span(levels).subspan(first))
        end += ChecksummedFile::padded(bytesOfLevel(info, level));
    return end;
}

/// Calls `visit(offset, bytes)` for each part of the record.
template <class Visit>
void forEachPartOfRecord(Summary& summary, CellRanges& ranges, std::int64_t offset, Visit visit) {
    for (const std::span<std::byte> part : {std::as_writable_bytes(std::span(summary.cells)),
                                            std::as_writable_bytes(std::span(summary.sample)), ranges.bytes()}) {
        visit(offset, part);
        offset += ChecksummedFile::padded(std::ssize(part));
    }
}

CacheEntry::Builder pyramidBuilder(const PyramidRequest& request, std::size_t finestLevel) {
    return [request, finestLevel](ChecksummedFile& file, const Progress& progress) {
        const VolumeInfo& info = request.field.volume.info;
        const std::vector<PyramidLevel> levels = levelsToBuild(info);
        std::vector<BlockAppender> appenders;
        for (std::size_t level = finestLevel; level < levels.size(); ++level)
            appenders.emplace_back(file, endOfLevels(info, level + 1), bytesOfLevel(info, levels[level]));
        const LevelSink sink = [&](std::size_t level, int, const Array& slices) {
            if (level >= finestLevel) appenders[level - finestLevel].append(slices.bytes());
        };
        auto [summary, ranges] = buildLevels(request.field, levels, request.downsampling, sink, progress);
        forEachPartOfRecord(summary, ranges, endOfLevels(info, finestLevel),
                            std::bind_front(&ChecksummedFile::write, &file));
        const PyramidHeader header{static_cast<std::int64_t>(finestLevel),
                                   std::ssize(summary.sample),
                                   summary.hasGaps ? 1 : 0,
                                   summary.range,
                                   summary.cellSize,
                                   summary.cellCount};
        file.write(0, std::as_bytes(std::span(&header, 1)));
    };
}

Volume levelInCache(const std::shared_ptr<CacheEntry>& entry, const VolumeInfo& level, std::int64_t start) {
    return computedVolume(level, [=](const VoxelBox& box) {
        const ByteReader read = [&](std::int64_t offset, std::span<std::byte> into) {
            entry->read(start + offset, into);
        };
        return readStridedBox(read, level.type, planarStrides(level), box);
    });
}

CachedPyramid pyramidInCache(const std::shared_ptr<CacheEntry>& entry, const VolumeInfo& info) {
    PyramidHeader header{};
    entry->read(0, std::as_writable_bytes(std::span(&header, 1)));
    const auto finest = static_cast<std::size_t>(header.finestLevel);
    CachedPyramid cached{.ranges = CellRanges(info)};
    Summary summary{.range = header.range,
                    .hasGaps = header.hasGaps != 0,
                    .cellSize = header.cellSize,
                    .cellCount = header.cellCount};
    summary.cells.resize(static_cast<std::size_t>(summary.cellCount.x) * summary.cellCount.y * summary.cellCount.z);
    summary.sample.resize(header.samples);
    forEachPartOfRecord(summary, *cached.ranges, endOfLevels(info, finest), std::bind_front(&CacheEntry::read, entry));
    cached.pyramid.summary = std::move(summary);

    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    for (std::size_t level = finest; level < levels.size(); ++level) {
        Volume volume = levelInCache(entry, describeLevel(info, levels[level]), endOfLevels(info, level + 1));
        if (level == 0) {
            cached.copy = std::move(volume);
        } else {
            cached.pyramid.levels.push_back(std::move(volume));
        }
    }
    return cached;
}

} // namespace

std::int64_t mostBytesInPyramidFile(const VolumeInfo& info, std::size_t finestLevel) {
    const std::size_t summaryBytes = std::min<std::size_t>(4 << 20, 24 * info.voxelCount() + 8192);
    return ChecksummedFile::bytesOnDisk(endOfLevels(info, finestLevel) +
                                        static_cast<std::int64_t>(CellRanges(info).bytes().size() + summaryBytes));
}

std::optional<CachedPyramid> findPyramidFile(const CacheKey& key, const PyramidRequest& request) {
    std::shared_ptr<ChecksummedFile> file = findInCache(key);
    PyramidHeader header{};
    if (!file || !file->read(0, std::as_writable_bytes(std::span(&header, 1)))) return std::nullopt;
    return pyramidInCache(
        std::make_shared<CacheEntry>(key, pyramidBuilder(request, header.finestLevel), std::move(file)),
        request.field.volume.info);
}

std::optional<CachedPyramid> buildPyramidFile(const CacheKey& key, const PyramidRequest& request,
                                              std::size_t finestLevel, const Progress& progress) {
    const std::shared_ptr<CacheEntry> entry = CacheEntry::build(key, pyramidBuilder(request, finestLevel), progress);
    return entry ? std::optional(pyramidInCache(entry, request.field.volume.info)) : std::nullopt;
}

} // namespace voxray
