#include "app/formats/scans/compound_file.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <QtEndian>

namespace voxray {
namespace {

constexpr std::int64_t miniSectorBytes = 64, miniStreamCutoff = 4096, directoryEntryBytes = 128;
constexpr std::uint32_t lastRegularSector = 0xfffffffa;

std::vector<std::uint32_t> sectorNumbersIn(QByteArrayView bytes) {
    std::vector<std::uint32_t> numbers(bytes.size() / 4);
    qFromLittleEndian<std::uint32_t>(bytes.data(), std::ssize(numbers), numbers.data());
    return numbers;
}

template <class T> T fieldAt(const QByteArray& bytes, std::int64_t offset) {
    return qFromLittleEndian<T>(bytes.constData() + offset);
}

/// Calls `copy(sector, offset, part)` for each run of a stream's sectors that follow each other. False if the chain
/// ends first.
bool followChain(std::span<const std::uint32_t> next, std::int64_t sectorBytes, std::uint32_t sector,
                 std::int64_t offset, std::span<std::byte> into,
                 const std::function<void(std::int64_t sector, std::int64_t offset, std::span<std::byte>)>& copy) {
    for (; offset >= sectorBytes && sector < next.size(); offset -= sectorBytes) sector = next[sector];
    for (; !into.empty() && sector < next.size(); offset = 0) {
        const std::uint32_t first = sector;
        std::int64_t length = sectorBytes - offset;
        for (; length < std::ssize(into) && next[sector] == sector + 1 && sector + 1 < next.size(); ++sector)
            length += sectorBytes;
        length = std::min(length, std::ssize(into));
        copy(first, offset, into.first(length));
        into = into.subspan(length);
        sector = next[sector];
    }
    return into.empty();
}

} // namespace

bool isCompoundFile(const StorePath& file) {
    return InputFile(file).peek(8) == "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
}

CompoundFile::CompoundFile(StorePath path) : path_(std::move(path)) {
    InputFile file(path_);
    const QByteArray header = file.read(512);
    if (header.size() < 512) throw file.truncated("it ends within the header");
    const int shift = fieldAt<quint16>(header, 30);
    if (shift != 9 && shift != 12) throw file.damaged("its sectors have neither 512 nor 4096 bytes");
    sectorBytes_ = 1 << shift;
    readTable(file, header);
    const Stream root = readDirectory(file, fieldAt<quint32>(header, 48));
    nextMini_ = sectorNumbersIn(chainFrom(file, fieldAt<quint32>(header, 60)));
    if (root.size > 0) miniSectors_ = chainFrom(file, root.firstSector);
    nextMini_.resize(std::min<std::size_t>(nextMini_.size(), miniSectors_.size() / miniSectorBytes));
}

void CompoundFile::readSectors(InputFile& file, std::int64_t sector, std::int64_t offset,
                               std::span<std::byte> into) const {
    const std::int64_t start = (sector + 1) * sectorBytes_ + offset;
    if (start + std::ssize(into) > file.size()) throw file.truncated("a sector lies beyond its end");
    file.readAt(start, into);
}

// The header lists the table's first sectors, and a chain of others the rest.
void CompoundFile::readTable(InputFile& file, const QByteArray& header) {
    const std::size_t count = fieldAt<quint32>(header, 44);
    if (static_cast<std::int64_t>(count) > file.size() / sectorBytes_)
        throw file.truncated("its table is longer than it");
    QByteArray bytes(sectorBytes_, 0);
    const auto numbersAt = [&](std::uint32_t sector) {
        readSectors(file, sector, 0, std::as_writable_bytes(std::span(bytes)));
        return sectorNumbersIn(bytes);
    };
    std::vector<std::uint32_t> sectors = sectorNumbersIn(QByteArrayView(header).sliced(76));
    for (auto more = fieldAt<quint32>(header, 68); sectors.size() < count; sectors.pop_back()) {
        std::ranges::copy(numbersAt(more), std::back_inserter(sectors));
        more = sectors.back();
    }
    for (const std::uint32_t sector : std::span(sectors).first(count))
        std::ranges::copy(numbersAt(sector), std::back_inserter(next_));
}

QByteArray CompoundFile::chainFrom(InputFile& file, std::uint32_t sector) const {
    QByteArray bytes;
    for (; sector <= lastRegularSector; sector = next_[sector]) {
        if (sector >= next_.size() || bytes.size() > std::min(file.size(), limits::skippedBytes))
            throw file.damaged("a chain of its sectors has no end");
        bytes.resize(bytes.size() + sectorBytes_);
        readSectors(file, sector, 0, std::as_writable_bytes(std::span(bytes)).last(sectorBytes_));
    }
    return bytes;
}

// The members of a folder form a binary tree.
CompoundFile::Stream CompoundFile::readDirectory(InputFile& file, std::uint32_t firstSector) {
    const QByteArray directory = chainFrom(file, firstSector);
    std::vector<bool> isSeen(directory.size() / directoryEntryBytes);
    if (isSeen.empty()) throw file.damaged("it has no directory");
    const auto streamAt = [&](std::int64_t entry) {
        // Old writers of the small sectors' version leave the size's upper half unset.
        const quint64 size =
            sectorBytes_ == 512 ? fieldAt<quint32>(directory, entry + 120) : fieldAt<quint64>(directory, entry + 120);
        return Stream{fieldAt<quint32>(directory, entry + 116),
                      static_cast<std::int64_t>(std::min<quint64>(size, file.size() + 1))};
    };
    std::int64_t total = 0;
    for (std::vector<std::pair<std::uint32_t, QString>> open{{fieldAt<quint32>(directory, 76), {}}}; !open.empty();) {
        const auto [index, folder] = open.back();
        open.pop_back();
        if (index > lastRegularSector) continue;
        if (index >= isSeen.size() || isSeen[index] || folder.count('/') > limits::groupNesting)
            throw file.damaged("its directory is no tree");
        isSeen[index] = true;
        const std::int64_t entry = index * directoryEntryBytes;
        QString name = folder;
        for (std::int64_t at = 0; at < 62 && fieldAt<quint16>(directory, entry + at) != 0; at += 2)
            name += QChar(fieldAt<quint16>(directory, entry + at)).toLower();
        for (const int sibling : {68, 72}) open.emplace_back(fieldAt<quint32>(directory, entry + sibling), folder);
        if (fieldAt<quint8>(directory, entry + 66) == 1)
            open.emplace_back(fieldAt<quint32>(directory, entry + 76), name + '/');
        if (fieldAt<quint8>(directory, entry + 66) != 2) continue;
        total += (streams_[name] = streamAt(entry)).size;
        if (total > file.size()) throw file.truncated("its streams are longer than it");
    }
    return streamAt(0);
}

std::optional<std::int64_t> CompoundFile::sizeOf(const QString& name) const {
    const auto found = streams_.find(name.toLower());
    return found == streams_.end() ? std::nullopt : std::optional(found->size);
}

void CompoundFile::read(const QString& name, std::int64_t offset, std::span<std::byte> into) const {
    InputFile file(path_, FileRole::Opened, Buffering::None);
    const Stream stream = streams_.value(name.toLower());
    const auto copySmall = [&](std::int64_t sector, std::int64_t within, std::span<std::byte> part) {
        std::memcpy(part.data(), miniSectors_.constData() + sector * miniSectorBytes + within, part.size());
    };
    const bool isWhole = offset + std::ssize(into) <= stream.size &&
                         (stream.size < miniStreamCutoff
                              ? followChain(nextMini_, miniSectorBytes, stream.firstSector, offset, into, copySmall)
                              : followChain(next_, sectorBytes_, stream.firstSector, offset, into,
                                            std::bind_front(&CompoundFile::readSectors, this, std::ref(file))));
    if (!isWhole) throw file.damaged("its " + inQuotes(name) + " ends early");
}

} // namespace voxray
