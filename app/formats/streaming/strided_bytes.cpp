#include "app/formats/streaming/strided_bytes.hpp"

#include "app/formats/bytes/stored_voxels.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"

namespace voxray {
namespace {

/// The largest parts of a box that are worth reading in one go, with what lies between their voxels.
glm::ivec3 pieceOf(glm::ivec3 size, const std::array<int, 3>& axes, const std::array<std::size_t, 3>& strideBytes) {
    // A call to the system costs as much as copying a few kilobytes.
    const std::size_t widestGap = 8192, longestRead = 1 << 20;
    glm::ivec3 piece(1);
    std::size_t reach = 0;
    for (const int axis : axes) {
        if (size[axis] == 1) continue;
        if (strideBytes[axis] > reach + widestGap) break;
        piece[axis] = static_cast<int>(std::clamp<std::size_t>(longestRead / strideBytes[axis], 1, size[axis]));
        if (piece[axis] < size[axis]) break;
        reach += (size[axis] - 1) * strideBytes[axis];
    }
    return piece;
}

} // namespace

Array readStridedBox(const ByteReader& read, ElementType type, const VoxelStrides& strides, const VoxelBox& box) {
    const std::size_t bytes = sizeInBytes(type);
    const auto readFrom = [&](glm::ivec3 voxel, std::span<std::byte> into) {
        read(static_cast<std::int64_t>(strides.offsetOf(box.origin + voxel, box.field) * bytes), into);
    };
    const auto spanOf = [&](glm::ivec3 size) { return strides.offsetOf(size - 1) + 1; };
    const std::array strideBytes{strides.x * bytes, strides.y * bytes, strides.z * bytes};
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, {}, [&](int axis) { return strideBytes[axis]; });

    Array voxels(type, shapeOf(box));
    const HostEdit<std::byte> edit = voxels.editBytes();
    if (std::ranges::is_sorted(axes) && spanOf(box.size) == voxels.size()) {
        readFrom({}, edit.span());
        return voxels;
    }

    const glm::ivec3 piece = pieceOf(box.size, axes, strideBytes);
    std::vector<std::byte> stored(spanOf(piece) * bytes);
    const auto copyPiece = [&]<class T>(T, glm::ivec3 first) {
        const glm::ivec3 size = glm::min(piece, box.size - first);
        readFrom(first, std::span(stored).first(spanOf(size) * bytes));
        for (glm::ivec3 row(0); row.z < size.z; ++row.z)
            for (row.y = 0; row.y < size.y; ++row.y)
                gatherRow(reinterpret_cast<const T*>(stored.data()) + strides.offsetOf(row), strides.x,
                          std::span(reinterpret_cast<T*>(edit.span().data()) + indexIn(box.size, first + row), size.x));
    };
    const auto [inner, middle, outer] = axes;
    glm::ivec3 first(0);
    for (first[outer] = 0; first[outer] < box.size[outer]; first[outer] += piece[outer])
        for (first[middle] = 0; first[middle] < box.size[middle]; first[middle] += piece[middle])
            for (first[inner] = 0; first[inner] < box.size[inner]; first[inner] += piece[inner])
                withElementType(type, [&](auto zero) { copyPiece(zero, first); });
    return voxels;
}

QStringList pathsHolding(const VoxelBox& box, const QStringList& paths, std::size_t elementsEach,
                         const VoxelStrides& strides) {
    const auto first = static_cast<qsizetype>(strides.offsetOf(box.origin, box.field) / elementsEach);
    const auto last = static_cast<qsizetype>(strides.offsetOf(box.origin + box.size - 1, box.field) / elementsEach);
    QStringList holding = paths.mid(first, last - first + 1);
    holding.removeDuplicates();
    return holding;
}

Volume volumeInPlace(const VolumeInfo& info, FileRanges files, const VoxelStrides& strides) {
    return computedVolume(info, [files = std::move(files), strides, type = info.type](const VoxelBox& box) {
        std::optional<InputFile> file;
        QString openPath;
        const ByteReader read = [&](std::int64_t offset, std::span<std::byte> into) {
            while (!into.empty()) {
                const FileRanges::ByteRange& range = files.ranges[offset / files.bytesEach];
                if (std::exchange(openPath, range.path) != range.path)
                    file.emplace(StorePath{files.store, range.path}, files.role, Buffering::None);
                const std::int64_t within = offset % files.bytesEach,
                                   count = std::min(std::ssize(into), files.bytesEach - within);
                file->readAt(range.start + within, into.first(count));
                if (range.needsSwap) swapBytes(into.first(count), type);
                offset += count;
                into = into.subspan(count);
            }
        };
        return readStridedBox(read, type, strides, box);
    });
}

} // namespace voxray
