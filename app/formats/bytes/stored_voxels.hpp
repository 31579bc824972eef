#pragma once

#include "app/formats/bytes/encoding.hpp"
#include "app/formats/open_volume.hpp"
#include "compute/volume/memory_source.hpp"

#include <QStringList>

namespace voxray {

/// Where and how a header says that its voxels are stored. The offsets apply to each file, in the order given here.
struct StoredVoxels {
    QList<StorePath> paths; ///< each holds an equal part
    FileRole role = FileRole::Opened;
    std::int64_t start = 0;          ///< in the file as it is
    std::optional<std::int64_t> end; ///< likewise, if other things follow
    std::int64_t skippedLines = 0;
    /// If not set, raw unless the data are seen to be compressed.
    std::optional<Encoding> encoding;
    std::int64_t skippedBytes = 0; ///< counted after decompression, but before text is decoded
    bool isAtEnd = false;          ///< instead of `skippedBytes`: the voxels are the last bytes
    bool bigEndian = false;
    bool isHalfFloat = false; ///< stored in 16 bits, though the volume is of floats; only `storedVolume` heeds it
    bool hasTrailer = false;  ///< whether it is normal for more bytes to follow the voxels
};

/// Of all channels and timepoints. Never overflows.
std::int64_t byteCountOf(const VolumeInfo& info);

/// The same, but throws `Error` past the limit.
std::int64_t checkedByteCountOf(const VolumeInfo& info);

Array allocateBytes(ElementType type, std::int64_t bytes);

/// Zeros for all channels and timepoints. Throws `Error` past the limit, and past this machine's memory.
Array allocateVoxels(const VolumeInfo& info);

/// Changes the byte order of each element.
void swapBytes(std::span<std::byte> bytes, ElementType type);

/// The length of the file's contents, unpacked if they are compressed. Counting stops well past `expected`.
std::int64_t unpackedLength(InputFile& file, std::int64_t expected, const Progress& progress);

/// All the elements that `info` describes, in their stored order and the host's byte order. Nothing is allocated before
/// the files are known to be long enough. May add to `info.warnings`.
Array readVoxels(VolumeInfo& info, const StoredVoxels& stored, const Progress& progress);

/// A volume of those elements. They are read now, unless they are too many or the options let them stay on disk.
Volume storedVolume(VolumeInfo info, const StoredVoxels& stored, const VoxelStrides& strides,
                    const OpenOptions& options);

/// For voxels that are stored narrower than `info` says: fills only the array's first `storedBytes`, with elements of
/// `storedType`. See widening.hpp for the next step.
Array readNarrowVoxels(VolumeInfo& info, const StoredVoxels& stored, ElementType storedType, std::int64_t storedBytes,
                       const Progress& progress);

/// Channels, then x, y, z, then timepoints.
VoxelStrides interleavedStrides(const VolumeInfo& info);

/// In formats that do not say, three or four interleaved bytes are a colour by custom.
bool isColourByCustom(const VolumeInfo& info);

} // namespace voxray
