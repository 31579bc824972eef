#pragma once

#include "app/formats/bytes/input_file.hpp"
#include "compute/array/element_type.hpp"
#include "compute/progress.hpp"

#include <memory>

namespace voxray {

enum class Encoding { Raw, Gzip, Bzip2, Hex, Decimal };

constexpr bool isCompressed(Encoding encoding) {
    return encoding == Encoding::Gzip || encoding == Encoding::Bzip2;
}

/// The compression that the file's next bytes announce, else `Raw`. Names are no guide: browsers unpack downloads.
Encoding compressionOf(InputFile& file);

/// Decodes the file from its position on. Only `Decimal` heeds the type. The file must outlive the stream.
std::unique_ptr<ByteStream> decoder(InputFile& file, Encoding encoding, ElementType type = ElementType::UInt8);

/// The most that the rest of the file could decode to, whatever it holds.
std::int64_t mostDecodedBytes(const InputFile& file, Encoding encoding, ElementType type);

/// Passes over `count` bytes, or all that there are, and returns how many that was.
std::int64_t discard(ByteStream& stream, std::int64_t count, const Progress& progress);

/// Enough of a file's start, unpacked, to tell its format and hold a binary header.
QByteArray firstBytes(const StorePath& path, FileRole role = FileRole::Opened);

} // namespace voxray
