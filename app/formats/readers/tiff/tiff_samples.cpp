#include "app/formats/readers/tiff/tiff_samples.hpp"

#include <tiff.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace voxray {
namespace {

/// libtiff has put samples of 16, 24 and 32 bits into the host's byte order. All others follow each other from the
/// highest bit on, in files of either order.
std::uint64_t bitsAt(const std::byte* row, std::size_t index, int bits) {
    std::uint64_t value = 0;
    if (std::endian::native == std::endian::little && (bits == 16 || bits == 24 || bits == 32)) {
        std::memcpy(&value, row + index * bits / 8, bits / 8);
        return value;
    }
    for (std::size_t at = index * bits, end = at + bits; at < end;) {
        const std::size_t leftInByte = 8 - at % 8, taken = std::min(leftInByte, end - at);
        value = value << taken | (std::to_integer<unsigned>(row[at / 8]) >> (leftInByte - taken) & ((1U << taken) - 1));
        at += taken;
    }
    return value;
}

std::int64_t signExtended(std::uint64_t value, int bits) {
    return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

/// Floats of 16 and 24 bits are laid out like larger ones, with 5 and 7 bits of exponent (Adobe's TIFF note 3).
float shortFloat(std::uint64_t value, int bits) {
    const int exponentBits = bits == 16 ? 5 : 7, fractionBits = bits - 1 - exponentBits;
    const int largestExponent = (1 << exponentBits) - 1, bias = largestExponent / 2, one = 1 << fractionBits;
    const int exponent = static_cast<int>(value >> fractionBits) & largestExponent;
    const int fraction = static_cast<int>(value) & (one - 1);
    float magnitude = std::ldexp(static_cast<float>(exponent == 0 ? fraction : one + fraction),
                                 std::max(exponent, 1) - bias - fractionBits);
    if (exponent == largestExponent)
        magnitude = fraction == 0 ? std::numeric_limits<float>::infinity() : std::numeric_limits<float>::quiet_NaN();
    return value >> (bits - 1) != 0 ? -magnitude : magnitude;
}

} // namespace

std::optional<ElementType> elementTypeFor(TiffSample sample) {
    using enum ElementType;
    const auto [format, bits] = sample;
    if (format == SAMPLEFORMAT_IEEEFP) {
        if (bits == 16 || bits == 24 || bits == 32) return Float32;
        if (bits == 64) return Float64;
    } else if (format == SAMPLEFORMAT_COMPLEXIEEEFP || format == SAMPLEFORMAT_COMPLEXINT) {
        const int single = format == SAMPLEFORMAT_COMPLEXINT ? 32 : 64;
        if (bits == single) return Complex64;
        if (bits == 2 * single) return Complex128;
    } else if (bits >= 1) {
        for (const auto& [whole, natural] : {std::pair(Int8, UInt8), {Int16, UInt16}, {Int32, UInt32}, {Int64, UInt64}})
            if (bits <= 8 * static_cast<int>(sizeInBytes(whole))) return format == SAMPLEFORMAT_INT ? whole : natural;
    }
    return std::nullopt;
}

bool isElement(TiffSample sample) {
    return sample.bits == 8 * static_cast<int>(sizeInBytes(*elementTypeFor(sample)));
}

void unpackSamples(const std::byte* row, TiffSample sample, std::span<std::byte> elements) {
    const bool isPair = sample.format == SAMPLEFORMAT_COMPLEXINT;
    const bool isSigned = isPair || sample.format == SAMPLEFORMAT_INT;
    const int bits = isPair ? sample.bits / 2 : sample.bits;
    withElementType(*elementTypeFor(sample), [&](auto zero) {
        using Part = decltype(realValue(zero));
        for (std::size_t index = 0; index < elements.size() / sizeof(Part); ++index) {
            const std::uint64_t stored = bitsAt(row, index, bits);
            const Part part = sample.format == SAMPLEFORMAT_IEEEFP ? static_cast<Part>(shortFloat(stored, bits))
                              : isSigned                           ? static_cast<Part>(signExtended(stored, bits))
                                                                   : static_cast<Part>(stored);
            std::memcpy(&elements[index * sizeof part], &part, sizeof part);
        }
    });
}

} // namespace voxray
