#pragma once

#include <cstddef>
#include <optional>
#include <span>

// Each unpacks one whole chunk, of less than 4 GB.
namespace voxray {

using PackedBytes = std::span<const std::byte>;
/// Nothing if the input is not sound, or if the result does not fit.
using UnpackedLength = std::optional<std::size_t>;
using Decompressor = UnpackedLength (*)(PackedBytes packed, std::span<std::byte> into);

UnpackedLength unpackBlosc(PackedBytes packed, std::span<std::byte> into);
UnpackedLength unpackZstd(PackedBytes packed, std::span<std::byte> into);
UnpackedLength unpackBzip2(PackedBytes packed, std::span<std::byte> into);
UnpackedLength unpackLzf(PackedBytes packed, std::span<std::byte> into);

/// Joins all members. Writers confuse the gzip and zlib wrappers, so the data decide which it is.
UnpackedLength unpackDeflate(PackedBytes packed, std::span<std::byte> into);

/// A bare block, which each format frames in its own way.
UnpackedLength unpackLz4Block(PackedBytes packed, std::span<std::byte> into);

} // namespace voxray
