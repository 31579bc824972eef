#pragma once

#include "app/formats/bytes/input_file.hpp"

#include <QHash>

#include <optional>

namespace voxray {

bool isCompoundFile(const StorePath& file);

/// Microsoft's container of named streams, as [MS-CFB] has it. libgsf reads those too, but its offsets wrap at 4 GB,
/// which most scans exceed. Names are paths such as "ImageInfo/Angles", in any case. Any thread may use it. Failures
/// throw `Error`.
class CompoundFile {
public:
    explicit CompoundFile(StorePath path);

    /// In bytes. Nothing if there is no such stream.
    std::optional<std::int64_t> sizeOf(const QString& name) const;

    /// All of `into`, from that offset on.
    void read(const QString& name, std::int64_t offset, std::span<std::byte> into) const;

private:
    struct Stream {
        std::uint32_t firstSector = 0;
        std::int64_t size = 0;
    };

    void readTable(InputFile& file, const QByteArray& header);
    /// Returns the root's own stream, which holds the small ones.
    Stream readDirectory(InputFile& file, std::uint32_t firstSector);
    /// All sectors of a chain.
    QByteArray chainFrom(InputFile& file, std::uint32_t sector) const;
    void readSectors(InputFile& file, std::int64_t sector, std::int64_t offset, std::span<std::byte> into) const;

    StorePath path_;
    std::int64_t sectorBytes_ = 0;
    std::vector<std::uint32_t> next_;     ///< for each sector: the file allocation table
    std::vector<std::uint32_t> nextMini_; ///< the same for the sectors of small streams
    QByteArray miniSectors_;
    QHash<QString, Stream> streams_; ///< by their names in lower case
};

} // namespace voxray
