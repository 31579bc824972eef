#include "app/formats/bytes/decompressors.hpp"

#include <blosc.h>
#include <bzlib.h>
#include <libdeflate.h>
#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <memory>

namespace voxray {

UnpackedLength unpackBlosc(PackedBytes packed, std::span<std::byte> into) {
    // Decompression takes no input length, and trusts the one in the header.
    std::size_t length = 0;
    if (blosc_cbuffer_validate(packed.data(), packed.size(), &length) != 0 || length > into.size()) return {};
    const int given = blosc_decompress_ctx(packed.data(), into.data(), length, 1);
    return given > 0 ? UnpackedLength(given) : std::nullopt;
}

UnpackedLength unpackZstd(PackedBytes packed, std::span<std::byte> into) {
    const std::size_t length = ZSTD_decompress(into.data(), into.size(), packed.data(), packed.size());
    return ZSTD_isError(length) ? std::nullopt : UnpackedLength(length);
}

UnpackedLength unpackBzip2(PackedBytes packed, std::span<std::byte> into) {
    auto length = static_cast<unsigned>(into.size());
    char* const source = const_cast<char*>(reinterpret_cast<const char*>(packed.data()));
    const int status = BZ2_bzBuffToBuffDecompress(reinterpret_cast<char*>(into.data()), &length, source,
                                                  static_cast<unsigned>(packed.size()), 0, 0);
    return status == BZ_OK ? UnpackedLength(length) : std::nullopt;
}

// A piece is 000LLLLL and L + 1 literal bytes, or LLLDDDDD DDDDDDDD, which repeats L + 2 bytes from D + 1 back. If L
// is 7 there, a byte between the two is added to it.
UnpackedLength unpackLzf(PackedBytes packed, std::span<std::byte> into) {
    std::size_t taken = 0, given = 0;
    const auto next = [&] { return std::to_integer<std::size_t>(packed[taken++]); };
    while (taken < packed.size()) {
        const std::size_t control = next(), kind = control >> 5;
        const std::size_t following = kind == 0 ? control + 1 : kind == 7 ? 2 : 1;
        if (following > packed.size() - taken) return {};
        const std::size_t length = kind == 0 ? following : kind + 2 + (kind == 7 ? next() : 0);
        if (length > into.size() - given) return {};
        if (kind == 0) {
            std::ranges::copy(packed.subspan(taken, length), &into[given]);
            taken += length;
        } else {
            const std::size_t distance = ((control & 31) << 8) + next() + 1;
            if (distance > given) return {};
            for (std::size_t at = given; at < given + length; ++at) into[at] = into[at - distance];
        }
        given += length;
    }
    return given;
}

UnpackedLength unpackDeflate(PackedBytes packed, std::span<std::byte> into) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    std::size_t length = 0;
    for (std::size_t taken = 0, given = 0; !packed.empty(); packed = packed.subspan(taken), length += given) {
        const bool isGzip = packed[0] == std::byte{0x1f};
        const auto unwrap = isGzip ? libdeflate_gzip_decompress_ex : libdeflate_zlib_decompress_ex;
        if (unwrap(decompressor.get(), packed.data(), packed.size(), into.data() + length, into.size() - length, &taken,
                   &given) != LIBDEFLATE_SUCCESS)
            return {};
    }
    return length;
}

UnpackedLength unpackLz4Block(PackedBytes packed, std::span<std::byte> into) {
    const auto capped = [](std::size_t size) { return static_cast<int>(std::min<std::size_t>(size, INT_MAX)); };
    const int given =
        LZ4_decompress_safe(reinterpret_cast<const char*>(packed.data()), reinterpret_cast<char*>(into.data()),
                            capped(packed.size()), capped(into.size()));
    return given > 0 ? UnpackedLength(given) : std::nullopt;
}

} // namespace voxray
