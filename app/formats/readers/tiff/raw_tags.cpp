#include "app/formats/readers/tiff/raw_tags.hpp"

#include <tiffio.h>

namespace voxray {

RawTags::RawTags(const Plane& plane) : file_(plane.path, plane.role), isBigEndian_(file_.peek(1) == "M") {
    const auto version = numberAt<quint16>(2);
    const bool isBig = version == TIFF_VERSION_BIG;
    if (!isBig && version != TIFF_VERSION_CLASSIC) throw file_.damaged("it is no TIFF file");
    const auto wordIn = [&](const QByteArray& bytes) {
        const quint64 word = isBig ? numbersIn<quint64>(bytes).front() : numbersIn<quint32>(bytes).front();
        return static_cast<std::int64_t>(std::min<quint64>(word, quint64{1} << 56)); // so that sums cannot overflow
    };
    const qsizetype wordBytes = isBig ? 8 : 4, entryBytes = 4 + 2 * wordBytes;
    const auto directory =
        plane.directory == 0 ? wordIn(bytesAt(wordBytes, wordBytes)) : static_cast<std::int64_t>(plane.directory);
    if (directory == 0) throw file_.truncated("it has no pages");
    const std::int64_t count = isBig ? wordIn(bytesAt(directory, 8)) : numberAt<quint16>(directory);
    const std::int64_t start = directory + (isBig ? 8 : 2);
    const QByteArray table = bytesAt(start, count * entryBytes);
    for (qsizetype at = 0; at < table.size(); at += entryBytes) {
        const std::vector<quint16> codeAndType = numbersIn<quint16>(table.mid(at, 4));
        Entry entry{.count = wordIn(table.mid(at + 4, wordBytes)),
                    .valuesAt = start + at + 4 + wordBytes,
                    .type = codeAndType[1]};
        if (codeAndType[1] <= TIFF_IFD8)
            entry.byteCount = entry.count * TIFFDataWidth(static_cast<TIFFDataType>(codeAndType[1]));
        if (entry.byteCount > wordBytes) entry.valuesAt = wordIn(table.mid(at + 4 + wordBytes, wordBytes));
        entries_.emplace(codeAndType[0], entry);
    }
}

std::optional<RawTags::Entry> RawTags::entry(int code) const {
    const auto found = entries_.find(code);
    return found == entries_.end() ? std::nullopt : std::optional(found->second);
}

QByteArray RawTags::bytesOf(int code) {
    const std::optional<Entry> found = entry(code);
    return found ? bytesAt(found->valuesAt, found->byteCount) : QByteArray();
}

QByteArray RawTags::textOf(int code) {
    return bytesOf(code).constData();
}

QByteArray RawTags::bytesAt(std::int64_t position, std::int64_t count) {
    if (position > file_.size() || count > file_.size() - position)
        throw file_.truncated("it refers to data beyond its " + std::to_string(file_.size()) + " bytes");
    QByteArray bytes(count, Qt::Uninitialized);
    file_.readAt(position, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

QByteArray descriptionOfTiff(const StorePath& path, FileRole role) {
    return RawTags({path, role}).textOf(TIFFTAG_IMAGEDESCRIPTION);
}

} // namespace voxray
