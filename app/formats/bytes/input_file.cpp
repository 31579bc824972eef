#include "app/formats/bytes/input_file.hpp"

#include "app/formats/text.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

std::string subjectOf(const QString& path, FileRole role) {
    if (role == FileRole::Opened) return "the file";
    return (role == FileRole::Header ? "its header " : "its data file ") + inQuotes(QFileInfo(path).fileName());
}

} // namespace

InputFile::InputFile(const QString& path, FileRole role, Buffering buffering)
    : file_(path), subject_(subjectOf(path, role)) {
    const QFileInfo entry(path);
    if (!entry.exists())
        throw Error(subject_ + (role == FileRole::Opened ? " does not exist; check its name and folder"
                                                         : " is missing; put it in the same folder"));
    if (entry.isDir()) throw Error(subject_ + " is a folder; name a file instead");
    // Asked before opening, since a pipe would wait there for its writer.
    if (!entry.isFile()) throw Error(subject_ + " is a pipe or device, not a regular file; save its contents first");
    if (!file_.open(QIODevice::ReadOnly | (buffering == Buffering::None ? QIODevice::Unbuffered : QIODevice::NotOpen)))
        throw unreadable();
    size_ = file_.size();
}

void InputFile::seek(std::int64_t position) {
    if (!file_.seek(std::min(position, size_))) throw unreadable();
}

std::size_t InputFile::read(std::span<std::byte> into) {
    const qint64 count =
        file_.read(reinterpret_cast<char*>(into.data()), std::min<qint64>(std::ssize(into), bytesLeft()));
    if (count < 0) throw unreadable();
    return count;
}

QByteArray InputFile::read(std::int64_t mostBytes) {
    QByteArray bytes(std::clamp<std::int64_t>(bytesLeft(), 0, mostBytes), Qt::Uninitialized);
    bytes.resize(static_cast<qsizetype>(read(std::as_writable_bytes(std::span(bytes.data(), bytes.size())))));
    return bytes;
}

void InputFile::readAt(std::int64_t position, std::span<std::byte> into) {
    seek(position);
    if (read(into) < into.size()) throw truncated("it has become shorter since it was opened");
}

QByteArray InputFile::peek(std::int64_t mostBytes) {
    return file_.peek(std::min(mostBytes, bytesLeft()));
}

Error InputFile::truncated(const std::string& detail) const {
    return Error{subject_ + " is truncated: " + detail + "; copy or download it again"};
}

Error InputFile::damaged(const std::string& detail) const {
    return Error{subject_ + " is damaged: " + detail + "; copy or export it again"};
}

Error InputFile::unreadable() const {
    return Error{subject_ + " cannot be read (" + file_.errorString().toStdString() +
                 "); check its permissions and its drive"};
}

} // namespace voxray
