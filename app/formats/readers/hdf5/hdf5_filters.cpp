#include "app/formats/readers/hdf5/hdf5_filters.hpp"

#include "app/formats/bytes/decompressors.hpp"
#include "app/formats/limits.hpp"

#include <QtEndian>

#include <blosc.h>
#include <zstd.h>

#include <algorithm>
#include <utility>

namespace voxray {
namespace {

// HDF5's frame for LZ4 has the whole length and that of a block, then each block behind its packed length.
constexpr std::size_t lz4HeaderBytes = sizeof(quint64) + sizeof(quint32);

std::uint64_t roomForLz4(PackedBytes packed) {
    return packed.size() < lz4HeaderBytes ? 0 : qFromBigEndian<quint64>(packed.data());
}

UnpackedLength unpackLz4Frame(PackedBytes packed, std::span<std::byte> into) {
    const std::size_t blockLength = qFromBigEndian<quint32>(&packed[sizeof(quint64)]);
    packed = packed.subspan(lz4HeaderBytes);
    for (std::size_t given = 0; given < into.size(); given += blockLength) {
        const std::span<std::byte> block = into.subspan(given, std::min(blockLength, into.size() - given));
        if (packed.size() < sizeof(quint32)) return {};
        const std::size_t length = qFromBigEndian<quint32>(packed.data());
        packed = packed.subspan(sizeof(quint32));
        if (length > packed.size()) return {};
        // A block that would not shrink is stored as it is.
        if (length == block.size())
            std::ranges::copy(packed.first(length), block.begin());
        else if (unpackLz4Block(packed.first(length), block) != block.size())
            return {};
        packed = packed.subspan(length);
    }
    return into.size();
}

std::uint64_t roomForBlosc(PackedBytes packed) {
    std::size_t length = 0;
    return blosc_cbuffer_validate(packed.data(), packed.size(), &length) == 0 ? length : 0;
}

std::uint64_t roomForZstd(PackedBytes packed) {
    return ZSTD_getFrameContentSize(packed.data(), packed.size());
}

/// At best, three bytes stand for 264. Pages that are not written to cost nothing.
std::uint64_t roomForLzf(PackedBytes packed) {
    return std::uint64_t{88} * packed.size();
}

/// Puts the unpacked chunk in place of the packed one, and returns its length, or 0 for a failure.
template <auto roomFor, Decompressor unpack>
std::size_t undoFilter(unsigned, std::size_t, const unsigned*, std::size_t length, std::size_t* capacity,
                       void** buffer) {
    const PackedBytes packed(static_cast<const std::byte*>(*buffer), length);
    const std::size_t room = std::min<std::uint64_t>(roomFor(packed), limits::bytesInChunk);
    void* const unpacked = room == 0 ? nullptr : H5allocate_memory(room, false);
    if (!unpacked) return 0;
    const UnpackedLength given = unpack(packed, {static_cast<std::byte*>(unpacked), room});
    H5free_memory(std::exchange(*buffer, unpacked));
    *capacity = room;
    return given.value_or(0);
}

constexpr H5Z_class2_t decodingFilter(H5Z_filter_t id, const char* name, H5Z_func_t undo) {
    return {.version = H5Z_CLASS_T_VERS, .id = id, .decoder_present = 1, .name = name, .filter = undo};
}

} // namespace

std::span<const H5Z_class2_t> hdf5Filters() {
    static constexpr H5Z_class2_t filters[] = {decodingFilter(32000, "lzf", undoFilter<roomForLzf, unpackLzf>),
                                               decodingFilter(32001, "blosc", undoFilter<roomForBlosc, unpackBlosc>),
                                               decodingFilter(32004, "lz4", undoFilter<roomForLz4, unpackLz4Frame>),
                                               decodingFilter(32015, "zstd", undoFilter<roomForZstd, unpackZstd>)};
    return filters;
}

} // namespace voxray
