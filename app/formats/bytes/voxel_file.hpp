#pragma once

#include "app/formats/bytes/stored_voxels.hpp"
#include "app/formats/streaming/strided_bytes.hpp"

namespace voxray {

/// One file's part of the voxels, found and checked against the file's length. It is read in one of three ways.
class VoxelFile {
public:
    VoxelFile(const StorePath& path, const StoredVoxels& stored, ElementType type, std::int64_t bytes,
              const Progress& progress);

    const std::string& warning() const { return warning_; }

    /// Nothing if the voxels are encoded, and so cannot be read in any order.
    std::optional<FileRanges::ByteRange> inPlace(const QString& path);

    /// The quick way for a small gzip file. Nothing where it does not apply, or fails.
    std::optional<Array> readAtOnce();

    /// From an offset among this file's voxels that is no less than `bytesRead`.
    void readOn(std::int64_t offset, std::span<std::byte> voxels, Progress progress);
    std::int64_t bytesRead() const { return done_; }

private:
    void begin(const Progress& progress);
    void findLastBytes(const Progress& progress);
    void checkEnd(ByteStream& stream, const Progress& progress);
    std::string countOf(std::int64_t bytes) const;
    Error tooShort(std::int64_t found, std::int64_t before) const;
    Error tooMuchToSkip() const;

    InputFile file_;
    ElementType type_;
    std::int64_t bytes_;
    std::int64_t skipped_;
    bool isAtEnd_;
    bool hasTrailer_;
    Encoding encoding_ = Encoding::Raw;
    bool needsSwap_ = false;
    std::string warning_;
    std::unique_ptr<ByteStream> stream_;
    std::int64_t passed_ = 0; ///< before the voxels
    std::int64_t done_ = 0;
};

} // namespace voxray
