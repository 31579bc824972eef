#include "app/formats/bytes/encoded_voxels.hpp"
#include "app/formats/bytes/voxel_file.hpp"
#include "app/formats/bytes/widening.hpp"
#include "app/formats/streaming/streamed_volume.hpp"
#include "compute/volume/computed_source.hpp"

#include <QFloat16>

namespace voxray {
namespace {

/// Nothing if any file is encoded. All are checked against their lengths.
std::optional<FileRanges> byteRangesOf(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress) {
    FileRanges files{.bytesEach = checkedByteCountOf(info) / stored.paths.size(),
                     .role = stored.role,
                     .store = stored.paths.front().store};
    std::string warning;
    for (const StorePath& path : stored.paths) {
        report(progress, 0);
        VoxelFile file(path, stored, info.type, files.bytesEach, stage(progress, 0, 0));
        if (const auto range = file.inPlace(path.key)) files.ranges.push_back(*range);
        if (warning.empty()) warning = file.warning();
    }
    if (std::ssize(files.ranges) < stored.paths.size()) return {};
    if (!warning.empty()) info.warnings.push_back(warning);
    return files;
}

VoxelsOnDisk onDisk(VolumeInfo info, const StoredVoxels& stored, const VoxelStrides& strides,
                    const OpenOptions& options) {
    std::optional<FileRanges> files = byteRangesOf(info, stored, options.progress);
    VoxelsOnDisk voxels = files ? VoxelsOnDisk{volumeInPlace(info, std::move(*files), strides)}
                                : encodedOnDisk(info, stored, strides, options.allowance);
    if (stored.paths.size() > 1) {
        const std::size_t elementsEach = byteCountOf(info) / stored.paths.size() / sizeInBytes(info.type);
        voxels.filesOf = [=, paths = keysOf(stored.paths)](const VoxelBox& box) {
            return pathsHolding(box, paths, elementsEach, strides);
        };
    }
    return voxels;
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
    noteFiles(info, options.picked + keysOf(stored.paths));
    if (options.staysOnDisk && !stored.isHalfFloat && stored.paths.size() == 1 && isPlainStack(info, strides)) {
        if (const std::optional<FileRanges> files = byteRangesOf(info, stored, options.progress)) {
            const FileRanges::ByteRange& range = files->ranges.front();
            const auto read = [path = stored.paths.front(), role = stored.role, type = info.type, size = info.size,
                               range](std::int64_t z, int firstRow, std::span<std::byte> into) {
                const auto rowBytes = static_cast<std::int64_t>(sizeInBytes(type)) * size.x;
                InputFile(path, role).readAt(range.start + (z * size.y + firstRow) * rowBytes, into);
                if (range.needsSwap) swapBytes(into, type);
            };
            return slicesOnDisk(
                volumeOfRows(info, read), [path = range.path](int) { return path; }, options.store);
        }
    }
    if (mustStream(info, options)) {
        if (stored.isHalfFloat) info.type = ElementType::UInt16;
        VoxelsOnDisk voxels = onDisk(std::move(info), stored, strides, options);
        return streamedVolume({stored.isHalfFloat ? widened(std::move(voxels)) : std::move(voxels)}, options);
    }
    Array voxels = (stored.isHalfFloat ? readHalves : readVoxels)(info, stored, options.progress);
    return volumeInMemory(std::move(info), std::move(voxels), strides);
}

} // namespace voxray
