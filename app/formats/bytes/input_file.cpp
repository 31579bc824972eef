#include "app/formats/bytes/input_file.hpp"

#include "app/formats/text.hpp"

#include <cstring>

namespace voxray {
namespace {

std::string subjectOf(const StorePath& path, FileRole role) {
    if (role == FileRole::Opened) return "the file";
    return (role == FileRole::Header ? "its header " : "its data file ") + inQuotes(path.name());
}

std::span<std::byte> writableBytesOf(QByteArray& bytes) {
    return std::as_writable_bytes(std::span(bytes.data(), bytes.size()));
}

} // namespace

InputFile::InputFile(const StorePath& path, FileRole role, Buffering buffering)
    : store_(path.store), subject_(subjectOf(path, role)), readAheadBytes_(buffering == Buffering::None ? 0 : 16'384) {
    try {
        const FileState state = path.state();
        if (!state.exists())
            throw Error(role == FileRole::Opened ? "does not exist; check its name and folder"
                                                 : "is missing; put it in the same folder");
        if (state.kind == EntryKind::Folder) throw Error("is a folder; name a file instead");
        // Asked before opening, since a pipe would wait there for its writer.
        if (state.kind != EntryKind::File)
            throw Error("is a pipe or device, not a regular file; save its contents first");
        reader_ = path.open();
        size_ = reader_->size();
    } catch (const Error& error) {
        throw withSubject(error);
    }
}

void InputFile::seek(std::int64_t position) {
    if (position < 0) throw damaged("it refers to data before its start");
    position_ = std::min(position, size_);
}

std::size_t InputFile::read(std::span<std::byte> into) {
    into = into.first(std::min(std::ssize(into), bytesLeft()));
    const std::size_t buffered = takeBuffered(into);
    const std::span<std::byte> rest = into.subspan(buffered);
    if (rest.empty()) return buffered;
    if (std::ssize(rest) >= readAheadBytes_) {
        const std::size_t fetched = fetch(rest);
        position_ += static_cast<std::int64_t>(fetched);
        return buffered + fetched;
    }
    QByteArray ahead = std::exchange(buffer_, {}); // so that a failure leaves nothing in the buffer
    ahead.resize(std::min(readAheadBytes_, bytesLeft()));
    ahead.resize(static_cast<qsizetype>(fetch(writableBytesOf(ahead))));
    buffer_ = std::move(ahead);
    bufferStart_ = position_;
    return buffered + takeBuffered(rest);
}

QByteArray InputFile::read(std::int64_t mostBytes) {
    QByteArray bytes(std::clamp<std::int64_t>(bytesLeft(), 0, mostBytes), Qt::Uninitialized);
    bytes.resize(static_cast<qsizetype>(read(writableBytesOf(bytes))));
    return bytes;
}

void InputFile::readAt(std::int64_t position, std::span<std::byte> into) {
    seek(position);
    if (read(into) < into.size()) throw truncated("it has become shorter since it was opened");
}

QByteArray InputFile::peek(std::int64_t mostBytes) {
    QByteArray bytes = read(mostBytes);
    position_ -= bytes.size();
    return bytes;
}

Error InputFile::truncated(const std::string& detail) const {
    return Error{subject_ + " is truncated: " + detail + "; copy or download it again"};
}

Error InputFile::damaged(const std::string& detail) const {
    return Error{subject_ + " is damaged: " + detail + "; copy or export it again"};
}

std::size_t InputFile::takeBuffered(std::span<std::byte> into) {
    const std::int64_t offset = position_ - bufferStart_;
    if (into.empty() || offset < 0 || offset >= buffer_.size()) return 0;
    const std::int64_t count = std::min<std::int64_t>(std::ssize(into), buffer_.size() - offset);
    std::memcpy(into.data(), buffer_.constData() + offset, count);
    position_ += count;
    return count;
}

std::size_t InputFile::fetch(std::span<std::byte> into) {
    store_->throwIfCancelled();
    try {
        return reader_->read(position_, into);
    } catch (const Error& error) {
        throw withSubject(error);
    }
}

Error InputFile::withSubject(const Error& ofStore) const {
    Notice notice = ofStore.notice();
    notice.text = subject_ + ' ' + notice.text;
    return Error(std::move(notice));
}

} // namespace voxray
