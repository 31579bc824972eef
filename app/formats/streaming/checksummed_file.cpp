#include "app/formats/streaming/checksummed_file.hpp"

#include <QFileInfo>

#include <libdeflate.h>

#include <cstring>

namespace voxray {
namespace {

// Short, since a brick takes only a little of each row.
constexpr std::int64_t storedBlockBytes = 2048;
constexpr std::int64_t blockContentBytes = storedBlockBytes - sizeof(std::uint32_t);
constexpr std::int64_t blocksAtOnce = 128;

/// The block before the contents holds the file's length, and is written last.
constexpr std::int64_t offsetOfLength = -blockContentBytes;

std::int64_t blocksHolding(std::int64_t bytes) {
    return (bytes + blockContentBytes - 1) / blockContentBytes;
}

} // namespace

std::int64_t ChecksummedFile::padded(std::int64_t bytes) {
    return blocksHolding(bytes) * blockContentBytes;
}

std::int64_t ChecksummedFile::bytesOnDisk(std::int64_t bytes) {
    return (blocksHolding(bytes) + 1) * storedBlockBytes;
}

ChecksummedFile::ChecksummedFile(const QString& path) : file_(path) {
    const QByteArray name = QFileInfo(path).fileName().toUtf8();
    nameChecksum_ = libdeflate_crc32(0, name.constData(), name.size());
}

std::uint32_t ChecksummedFile::checksumOf(std::int64_t block, const std::byte* contents) const {
    return libdeflate_crc32(libdeflate_crc32(nameChecksum_, &block, sizeof block), contents, blockContentBytes);
}

std::shared_ptr<ChecksummedFile> ChecksummedFile::open(const QString& path) {
    auto opened = std::make_shared<ChecksummedFile>(path);
    std::int64_t length = 0;
    if (!QFileInfo(path).isFile() || !opened->file_.open(QIODevice::ReadOnly | QIODevice::Unbuffered) ||
        !opened->read(offsetOfLength, std::as_writable_bytes(std::span(&length, 1))) || length != opened->file_.size())
        return nullptr;
    // Damage is best found now, when building again shows its progress. This much takes no time.
    constexpr std::int64_t checkedBlocks = 1 << 13;
    const std::int64_t end = std::min(length / storedBlockBytes - 1, checkedBlocks) * blockContentBytes;
    std::vector<std::byte> piece(blocksAtOnce * blockContentBytes);
    for (std::int64_t offset = 0; offset < end; offset += std::ssize(piece))
        if (!opened->read(offset, std::span(piece).first(std::min(std::ssize(piece), end - offset)))) return nullptr;
    return opened;
}

std::shared_ptr<ChecksummedFile> ChecksummedFile::create(const QString& path) {
    constexpr QFile::Permissions own = QFile::ReadOwner | QFile::WriteOwner;
    auto created = std::make_shared<ChecksummedFile>(path);
    if (!created->file_.open(QIODevice::ReadWrite | QIODevice::NewOnly | QIODevice::Unbuffered, own))
        throw WriteRefused();
    created->file_.setPermissions(own); // of which the umask may have taken some
    return created;
}

void ChecksummedFile::write(std::int64_t offset, std::span<const std::byte> bytes) {
    std::int64_t block = (offset - offsetOfLength) / blockContentBytes;
    if (!file_.seek(block * storedBlockBytes)) throw WriteRefused();
    std::vector<std::byte> stored;
    while (!bytes.empty()) {
        stored.assign(std::min(blocksHolding(std::ssize(bytes)), blocksAtOnce) * storedBlockBytes, std::byte{});
        for (std::size_t at = 0; at < stored.size(); at += storedBlockBytes) {
            const std::size_t count = std::min(std::ssize(bytes), blockContentBytes);
            std::memcpy(&stored[at], bytes.data(), count);
            const std::uint32_t checksum = checksumOf(block++, &stored[at]);
            std::memcpy(&stored[at + blockContentBytes], &checksum, sizeof checksum);
            bytes = bytes.subspan(count);
        }
        if (file_.write(reinterpret_cast<const char*>(stored.data()), std::ssize(stored)) != std::ssize(stored))
            throw WriteRefused();
    }
}

void ChecksummedFile::finish() {
    const std::int64_t length = file_.size();
    write(offsetOfLength, std::as_bytes(std::span(&length, 1)));
}

bool ChecksummedFile::read(std::int64_t offset, std::span<std::byte> into) {
    std::int64_t block = (offset - offsetOfLength) / blockContentBytes;
    std::int64_t skipped = (offset - offsetOfLength) % blockContentBytes;
    const auto bytesAtOnce = [&] {
        return std::min(blocksHolding(skipped + std::ssize(into)), blocksAtOnce) * storedBlockBytes;
    };
    const auto stored = std::make_unique_for_overwrite<std::byte[]>(bytesAtOnce());
    while (!into.empty()) {
        const std::int64_t length = bytesAtOnce();
        if (const std::lock_guard lock(mutex_); !file_.seek(block * storedBlockBytes) ||
                                                file_.read(reinterpret_cast<char*>(stored.get()), length) != length)
            return false;
        for (std::int64_t at = 0; at < length; at += storedBlockBytes, skipped = 0) {
            const std::uint32_t checksum = checksumOf(block++, &stored[at]);
            if (std::memcmp(&stored[at + blockContentBytes], &checksum, sizeof checksum) != 0) return false;
            const std::size_t count = std::min(std::ssize(into), blockContentBytes - skipped);
            std::memcpy(into.data(), &stored[at + skipped], count);
            into = into.subspan(count);
        }
    }
    return true;
}

BlockAppender::BlockAppender(ChecksummedFile& file, std::int64_t start, std::int64_t bytes, std::size_t bufferBytes)
    : file_(&file), next_(start), end_(start + bytes),
      bufferBytes_(ChecksummedFile::padded(std::max<std::int64_t>(static_cast<std::int64_t>(bufferBytes), 1))) {}

void BlockAppender::append(std::span<const std::byte> piece) {
    while (!piece.empty()) {
        const std::span<const std::byte> part = piece.first(std::min(piece.size(), bufferBytes_ - buffer_.size()));
        buffer_.insert(buffer_.end(), part.begin(), part.end());
        piece = piece.subspan(part.size());
        if (buffer_.size() < bufferBytes_ && next_ + std::ssize(buffer_) < end_) return;
        file_->write(next_, buffer_);
        next_ += std::ssize(buffer_);
        buffer_.clear();
        if (next_ == end_) buffer_.shrink_to_fit();
    }
}

} // namespace voxray
