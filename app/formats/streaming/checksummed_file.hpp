#pragma once

#include <QFile>

#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace voxray {

/// The drive is full, or cannot be written.
class WriteRefused : public std::exception {};

/// A private file in short blocks that each end in a CRC-32 of its name, their place and their bytes, so that any part
/// is checked as it is read. Its first block says that it is whole. It stays open, so it may be removed meanwhile.
class ChecksummedFile {
public:
    /// How many bytes lie in that many whole blocks. What is written starts at such an offset.
    static std::int64_t padded(std::int64_t bytes);
    static std::int64_t bytesOnDisk(std::int64_t bytes);

    /// Null if it is missing or was not finished, or if its start is damaged.
    static std::shared_ptr<ChecksummedFile> open(const QString& path);

    // These throw `WriteRefused`.
    static std::shared_ptr<ChecksummedFile> create(const QString& path);
    void write(std::int64_t offset, std::span<const std::byte> bytes);
    void finish();

    /// False if any of it is damaged or missing. Any thread may call it.
    [[nodiscard]] bool read(std::int64_t offset, std::span<std::byte> into);

    explicit ChecksummedFile(const QString& path);

private:
    std::uint32_t checksumOf(std::int64_t block, const std::byte* contents) const;

    QFile file_;
    std::uint32_t nameChecksum_;
    std::mutex mutex_;
};

/// Fills a range of the file in order, from pieces of any length.
class BlockAppender {
public:
    BlockAppender(ChecksummedFile& file, std::int64_t start, std::int64_t bytes, std::size_t bufferBytes = 1 << 20);

    /// The last piece writes all that is left.
    void append(std::span<const std::byte> piece);

private:
    ChecksummedFile* file_;
    std::int64_t next_, end_;
    std::size_t bufferBytes_;
    std::vector<std::byte> buffer_;
};

} // namespace voxray
