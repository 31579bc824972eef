#pragma once

#include "app/formats/bytes/byte_stream.hpp"
#include "app/formats/store/store_path.hpp"
#include "compute/error.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

namespace voxray {

/// How messages speak of a file: as the one that the user opened, or as a part that belongs to it.
enum class FileRole { Opened, Header, Data };

enum class Buffering { Usual, None };

/// A store's regular file, open for reading. Every failure is an `Error` that says which file it was.
class InputFile final : public ByteStream {
public:
    explicit InputFile(const StorePath& path, FileRole role = FileRole::Opened, Buffering buffering = Buffering::Usual);

    std::int64_t size() const { return size_; }
    std::int64_t position() const { return position_; }
    std::int64_t bytesLeft() const { return size_ - position_; }
    /// Stops at the end.
    void seek(std::int64_t position);
    /// From now on, acts as if the file ended there.
    void endAt(std::int64_t end) { size_ = std::clamp(end, position_, size_); }

    std::size_t read(std::span<std::byte> into) override;
    QByteArray read(std::int64_t mostBytes);
    /// All of `into`, which the file was found to hold.
    void readAt(std::int64_t position, std::span<std::byte> into);
    QByteArray peek(std::int64_t mostBytes);

    /// Such as `its data file "scan.raw"`.
    const std::string& subject() const { return subject_; }
    Error truncated(const std::string& detail) const;
    Error damaged(const std::string& detail) const;

private:
    std::size_t takeBuffered(std::span<std::byte> into);
    std::size_t fetch(std::span<std::byte> into);
    Error withSubject(const Error& ofStore) const;

    SharedStore store_;
    std::string subject_;
    std::unique_ptr<RangeReader> reader_;
    std::int64_t size_ = 0;
    std::int64_t position_ = 0;
    std::int64_t readAheadBytes_;
    QByteArray buffer_;
    std::int64_t bufferStart_ = 0;
};

} // namespace voxray
