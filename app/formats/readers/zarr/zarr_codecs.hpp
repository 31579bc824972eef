#pragma once

#include "app/formats/bytes/decompressors.hpp"

#include <QString>

namespace voxray {

/// One step from bytes to bytes: a compressor or a checksum.
struct ZarrCodec {
    const char* name;
    Decompressor decode;
};

std::optional<ZarrCodec> zarrCodecNamed(const QString& name);

/// More than any codecs make of that many bytes.
constexpr std::size_t mostEncodedBytes(std::size_t decodedBytes) {
    return decodedBytes + decodedBytes / 4 + (std::size_t{1} << 16);
}

/// Undoes one or more codecs, given in the order in which they were applied. Says what is wrong unless the result
/// fills `into` exactly.
std::optional<std::string> undoCodecs(std::span<const ZarrCodec> codecs, PackedBytes encoded,
                                      std::span<std::byte> into);

} // namespace voxray
