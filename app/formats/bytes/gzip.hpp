#pragma once

#include "app/formats/bytes/input_file.hpp"

#include <memory>

namespace voxray {

bool isAtGzip(InputFile& file);

/// The mark of a zlib stream is too short to go by, unless a header has announced compression.
bool isAtZlib(InputFile& file);

/// What the last member says that it unpacks to, modulo 2³².
std::int64_t statedGzipLength(InputFile& file);

/// Joins all members, and ignores what follows the last. A checksum is tested on reading past its member's end.
std::unique_ptr<ByteStream> gzipDecoder(InputFile& file);

/// Whether the rest of the file is so short that `gunzipAtOnce`, which holds it all in memory and cannot be
/// cancelled, does no harm.
bool suitsGunzipAtOnce(const InputFile& file, std::int64_t unpackedBytes);

/// Over twice as fast as the decoder. False unless the rest of the file is sound, has no padding and fills `into`
/// exactly; the decoder then has to read it.
bool gunzipAtOnce(InputFile& file, std::span<std::byte> into);

} // namespace voxray
