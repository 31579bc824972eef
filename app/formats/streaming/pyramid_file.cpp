#include "app/formats/streaming/pyramid_file.hpp"

#include "app/formats/streaming/strided_bytes.hpp"
#include "app/formats/text.hpp"
#include "compute/volume/computed_source.hpp"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSaveFile>

#include <cstring>
#include <mutex>

namespace voxray {
namespace {

/// The end of the file. Before it come the summary's cells and sample, and the ranges.
struct Trailer {
    std::int64_t finestLevel;
    std::int64_t samples;
    std::int64_t hasGaps;
    ValueRange range;
    glm::ivec3 cellSize, cellCount;
};

constexpr QCryptographicHash::Algorithm recordHash = QCryptographicHash::Md5;
constexpr qsizetype recordHashBytes = 16;

/// How many bytes the levels from `first` on take.
std::int64_t bytesOfLevels(const VolumeInfo& info, std::size_t first) {
    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    std::size_t bytes = 0;
    for (const PyramidLevel& level : std::span(levels).subspan(first)) bytes += describeLevel(info, level).fieldBytes();
    return static_cast<std::int64_t>(bytes);
}

QByteArray recordOf(Survey survey, std::size_t finestLevel) {
    const Summary& summary = survey.summary;
    const Trailer trailer{static_cast<std::int64_t>(finestLevel),
                          std::ssize(summary.sample),
                          summary.hasGaps ? 1 : 0,
                          summary.range,
                          summary.cellSize,
                          summary.cellCount};
    QByteArray record;
    for (const std::span<const std::byte> part :
         {std::as_bytes(std::span(summary.cells)), std::as_bytes(std::span(summary.sample)),
          std::as_bytes(survey.ranges.bytes()), std::span<const std::byte>(std::as_bytes(std::span(&trailer, 1)))})
        record.append(QByteArrayView(part));
    return record + QCryptographicHash::hash(record, recordHash);
}

/// One handle, since the name may be gone.
struct SharedFile {
    explicit SharedFile(const QString& path) : file(path, FileRole::Data, Buffering::None) {}

    InputFile file;
    std::mutex mutex;
};

Volume levelIn(const std::shared_ptr<SharedFile>& shared, const VolumeInfo& level, std::int64_t start) {
    return computedVolume(level, [=](const VoxelBox& box) {
        const ByteReader read = [&](std::int64_t offset, std::span<std::byte> into) {
            const std::lock_guard lock(shared->mutex);
            shared->file.readAt(start + offset, into);
        };
        return readStridedBox(read, level.type, planarStrides(level), box);
    });
}

} // namespace

std::int64_t mostBytesInPyramidFile(const VolumeInfo& info, std::size_t finestLevel) {
    const std::size_t summaryBytes = std::min<std::size_t>(4 << 20, 24 * info.voxelCount() + 1024);
    return bytesOfLevels(info, finestLevel) + static_cast<std::int64_t>(CellRanges(info).bytes().size() + summaryBytes);
}

std::optional<CachedPyramid> readPyramidFile(const QString& path, const VolumeInfo& info) {
    Trailer trailer{};
    const auto tailBytes = static_cast<std::int64_t>(sizeof trailer) + recordHashBytes;
    if (QFileInfo(path).size() < tailBytes) return {};
    const auto shared = std::make_shared<SharedFile>(path);
    InputFile& file = shared->file;
    file.readAt(file.size() - tailBytes, std::as_writable_bytes(std::span(&trailer, 1)));
    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    const auto finest = static_cast<std::size_t>(trailer.finestLevel);
    if (finest >= levels.size() || file.size() > mostBytesInPyramidFile(info, finest)) return {};
    file.seek(bytesOfLevels(info, finest));
    const QByteArray record = file.read(file.bytesLeft());
    if (record.size() < tailBytes ||
        !record.endsWith(QCryptographicHash::hash(record.chopped(recordHashBytes), recordHash)))
        return {};

    CachedPyramid cached{.ranges = CellRanges(info)};
    Summary summary{.range = trailer.range,
                    .hasGaps = trailer.hasGaps != 0,
                    .cellSize = trailer.cellSize,
                    .cellCount = trailer.cellCount};
    summary.cells.resize(static_cast<std::size_t>(summary.cellCount.x) * summary.cellCount.y * summary.cellCount.z);
    summary.sample.resize(trailer.samples);
    const char* next = record.constData();
    for (const std::span<std::byte> part : {std::as_writable_bytes(std::span(summary.cells)),
                                            std::as_writable_bytes(std::span(summary.sample)), cached.ranges->bytes()})
        std::copy_n(std::exchange(next, next + part.size()), part.size(), reinterpret_cast<char*>(part.data()));
    cached.pyramid.summary = std::move(summary);

    for (std::size_t level = finest; level < levels.size(); ++level) {
        Volume volume = levelIn(shared, describeLevel(info, levels[level]), bytesOfLevels(info, level + 1));
        if (level == 0) {
            cached.copy = std::move(volume);
        } else {
            cached.pyramid.levels.push_back(std::move(volume));
        }
    }
    return cached;
}

CachedPyramid writePyramidFile(const QString& path, const PyramidRequest& request, std::size_t finestLevel,
                               const Progress& progress) {
    const VolumeInfo& info = request.field.volume.info;
    QSaveFile file(path);
    const auto require = [&](bool succeeded) {
        if (!succeeded)
            throw Error("its pyramid cannot be kept in " + inQuotes(QFileInfo(path).path()) + " (" +
                        file.errorString().toStdString() + "); make room there, or lower --cache-limit");
    };
    const auto writeAt = [&](std::int64_t offset, QByteArrayView bytes) {
        require(file.seek(offset) && file.write(bytes.data(), bytes.size()) == bytes.size());
    };
    require(file.open(QIODevice::WriteOnly));
    const LevelSink sink = [&](std::size_t level, int firstSlice, const Array& slices) {
        const auto sliceBytes = static_cast<std::int64_t>(slices.bytes().size() / slices.shape()[2]);
        if (level >= finestLevel) writeAt(bytesOfLevels(info, level + 1) + firstSlice * sliceBytes, slices.bytes());
    };
    Survey survey = buildLevels(request.field, levelsToBuild(info), request.thinning, sink, progress);
    writeAt(bytesOfLevels(info, finestLevel), recordOf(std::move(survey), finestLevel));
    require(file.commit());
    std::optional<CachedPyramid> written = readPyramidFile(path, info);
    require(written.has_value());
    return std::move(*written);
}

} // namespace voxray
