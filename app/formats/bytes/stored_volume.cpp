#include "app/formats/bytes/share.hpp"
#include "app/formats/bytes/widening.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/slice_source.hpp"

#include <QFloat16>

#include <mutex>

namespace voxray {
namespace {

/// Nothing if any file is encoded. All are checked against their lengths.
std::optional<FileStretches> stretchesOf(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    FileStretches files{.bytesEach = checkedByteCountOf(info) / stored.paths.size(), .role = stored.role};
    std::string warning;
    for (const QString& path : stored.paths) {
        report(progress, 0);
        Share share(path, stored, info.type, files.bytesEach, stage(progress, 0, 0));
        if (const auto stretch = share.inPlace(path)) files.stretches.push_back(*stretch);
        if (warning.empty()) warning = share.warning();
    }
    if (std::ssize(files.stretches) < stored.paths.size()) return {};
    if (!warning.empty()) info.warnings.push_back(warning);
    return files;
}

/// Decodes on from where a channel's last read ended, or else from a file's start. Each has a decoder of its own, since
/// writers read them by turns.
class EncodedVoxels {
public:
    EncodedVoxels(const VolumeInfo& info, StoredVoxels stored, const VoxelStrides& strides)
        : stored_(std::move(stored)), type_(info.type), bytesEach_(byteCountOf(info) / stored_.paths.size()),
          strides_(strides) {}

    Array read(const VoxelBox& box) {
        const std::lock_guard lock(mutex_);
        Cursor& cursor = cursors_[box.field.channel % cursors_.size()];
        return readStridedBox(std::bind_front(&EncodedVoxels::readAt, this, std::ref(cursor)), type_, strides_, box);
    }

private:
    struct Cursor {
        std::optional<Share> share;
        std::int64_t file = -1;
    };

    void readAt(Cursor& cursor, std::int64_t offset, std::span<std::byte> into) const {
        while (!into.empty()) {
            const std::int64_t file = offset / bytesEach_, within = offset % bytesEach_;
            const std::int64_t count = std::min(std::ssize(into), bytesEach_ - within);
            // No file counts as open until this read has gone well.
            if (std::exchange(cursor.file, -1) != file || within < cursor.share->bytesRead())
                cursor.share.emplace(stored_.paths[file], stored_, type_, bytesEach_, Progress());
            cursor.share->readOn(within, into.first(count), {});
            cursor.file = file;
            offset += count;
            into = into.subspan(count);
        }
    }

    StoredVoxels stored_;
    ElementType type_;
    std::int64_t bytesEach_;
    VoxelStrides strides_;
    std::mutex mutex_;
    std::array<Cursor, 16> cursors_;
};

VoxelsOnDisk onDisk(VolumeInfo info, const StoredVoxels& stored, const VoxelStrides& strides,
                    const Progress& progress) {
    if (std::optional<FileStretches> files = stretchesOf(info, stored, progress))
        return {volumeInPlace(info, std::move(*files), strides)};
    const auto encoded = std::make_shared<EncodedVoxels>(info, stored, strides);
    return {computedVolume(info, std::bind_front(&EncodedVoxels::read, encoded)), {info.size.x, info.size.y, 1}};
}

VoxelsOnDisk widened(VoxelsOnDisk halves) {
    VolumeInfo info = halves.volume.info;
    info.type = ElementType::Float32;
    halves.volume = computedVolume(std::move(info), [source = halves.volume.source](const VoxelBox& box) {
        Array floats(ElementType::Float32, shapeOf(box));
        qFloatFromFloat16(floats.edit<float>().span().data(),
                          reinterpret_cast<const qfloat16*>(source->read(box).bytes().data()),
                          static_cast<qsizetype>(floats.size()));
        return floats;
    });
    return halves;
}

Array readHalves(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    Array voxels = readNarrowVoxels(info, stored, ElementType::UInt16, byteCountOf(info) / 2, stage(progress, 0, 0.7));
    widenHalves(voxels, stage(progress, 0.7, 1));
    return voxels;
}

} // namespace

Volume storedVolume(VolumeInfo info, const StoredVoxels& stored, const VoxelStrides& strides,
                    const OpenOptions& options) {
    noteFiles(info, options.picked + stored.paths);
    if (options.staysOnDisk && !stored.isHalfFloat && stored.paths.size() == 1 && isPlainStack(info, strides)) {
        if (const std::optional<FileStretches> files = stretchesOf(info, stored, options.progress))
            return volumeOfSlices(info, [role = stored.role, type = info.type,
                                         stretch = files->stretches.front()](int z, std::span<std::byte> into) {
                InputFile(stretch.path, role).readAt(stretch.start + z * std::ssize(into), into);
                if (stretch.needsSwap) swapBytes(into, type);
            });
    }
    if (mustStream(info, options)) {
        if (stored.isHalfFloat) info.type = ElementType::UInt16;
        VoxelsOnDisk voxels = onDisk(std::move(info), stored, strides, options.progress);
        return streamedVolume({stored.isHalfFloat ? widened(std::move(voxels)) : std::move(voxels)}, options);
    }
    Array voxels = (stored.isHalfFloat ? readHalves : readVoxels)(info, stored, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace voxray
