#pragma once

#include "app/formats/readers/dicom/image.hpp"

namespace voxray::dicom {

/// The samples of a frame, in the host's byte order. Where a codestream and the header disagree, this has the truth.
struct Samples {
    QByteArray bytes;
    int bytesEach = 1;
    int bitsStored = 8;
    int lowBit = 0;
    ColourModel model = ColourModel::Grey;
    bool isPlanar = false;
};

/// Calls `function` with the unsigned integer of that many bytes.
template <class Function> void withWordOf(std::size_t bytes, Function function) {
    if (bytes == 1) function(std::uint8_t{});
    if (bytes == 2) function(std::uint16_t{});
    if (bytes == 4) function(std::uint32_t{});
    if (bytes == 8) function(std::uint64_t{});
}

/// One byte a pixel. Frames of single bits are not padded, so one may begin within a byte.
Samples unpackedBits(const QByteArray& packed, int firstBit, std::int64_t count);

bool beginsLikeJpeg(const QByteArray& bytes);
bool beginsLikeJpeg2000(const QByteArray& bytes);

// Each gives exactly the samples of one frame of that size, or throws `Error`.

Samples decodeRle(const QByteArray& stream, const PixelFormat& format);
/// Lossy, lossless and JPEG-LS.
Samples decodeJpeg(const QByteArray& stream, const PixelFormat& format);
Samples decodeJpeg2000(const QByteArray& stream, const PixelFormat& format);

} // namespace voxray::dicom
