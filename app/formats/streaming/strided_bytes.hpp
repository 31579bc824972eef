#pragma once

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/store/file_system_store.hpp"
#include "compute/volume/memory_source.hpp"

namespace voxray {

/// Fills `into` with stored bytes from that offset on, in the host's byte order. For one thread.
using ByteReader = std::function<void(std::int64_t offset, std::span<std::byte> into)>;

/// Reads in ascending order, and little more than the box.
Array readStridedBox(const ByteReader& read, ElementType type, const VoxelStrides& strides, const VoxelBox& box);

/// Plain voxels in one or more ranges of files, which follow each other. All have one length.
struct FileRanges {
    struct ByteRange {
        QString path;
        std::int64_t start = 0;
        bool needsSwap = false;
    };

    std::vector<ByteRange> ranges;
    std::int64_t bytesEach = 0;
    FileRole role = FileRole::Opened;
    SharedStore store = fileSystemStore();
};

/// Of paths that each hold `elementsEach` of the voxels, in order, those that a box may lie in.
QStringList pathsHolding(const VoxelBox& box, const QStringList& paths, std::size_t elementsEach,
                         const VoxelStrides& strides);

/// Holds no voxels and no open file.
Volume volumeInPlace(const VolumeInfo& info, FileRanges files, const VoxelStrides& strides);

} // namespace voxray
