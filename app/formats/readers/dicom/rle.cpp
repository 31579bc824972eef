#include "app/formats/readers/dicom/codecs.hpp"

#include <QtEndian>

namespace voxray::dicom {
namespace {

constexpr int noOperation = -128;

/// Unpacks PackBits into every `stride`th byte. DCMTK's decoder would fill up a short segment and call it whole.
void unpack(QByteArrayView packed, char* to, qsizetype count, qsizetype stride) {
    for (qsizetype at = 0; count > 0;) {
        if (packed.size() - at < 2) throw damaged("its RLE data end early");
        const int control = static_cast<std::int8_t>(packed[at++]); // NOLINT(bugprone-signed-char-misuse)
        if (control == noOperation) continue;
        const bool isLiteral = control >= 0;
        const qsizetype length = std::abs(control) + 1;
        // Some writers pad a segment before they pack it.
        if (length > count + 1 || (isLiteral && length > packed.size() - at))
            throw damaged("its RLE data do not fit its size");
        for (qsizetype index = 0; index < std::min(length, count); ++index)
            to[index * stride] = packed[isLiteral ? at + index : at];
        at += isLiteral ? length : 1;
        count -= length;
        if (count > 0) to += length * stride;
    }
}

qsizetype unpackedLengthOfRle(QByteArrayView packed) {
    qsizetype length = 0;
    for (qsizetype at = 0; at + 1 < packed.size();) {
        const int control = static_cast<std::int8_t>(packed[at++]); // NOLINT(bugprone-signed-char-misuse)
        if (control == noOperation) continue;
        length += std::abs(control) + 1;
        at += control >= 0 ? control + 1 : 1;
    }
    return length;
}

} // namespace

Samples decodeRle(const QByteArray& stream, const PixelFormat& format) {
    // A header of 16 words gives the count of segments and their starts. Each has one byte of every sample of one
    // channel, the most significant first.
    constexpr qsizetype headerBytes = 64;
    const int bytesEach = std::max(format.bitsAllocated / 8, 1);
    const qsizetype segments = qsizetype{format.samples()} * bytesEach;
    const auto word = [&](qsizetype at) -> qsizetype {
        return qFromLittleEndian<quint32>(stream.constData() + 4 * at);
    };
    if (stream.size() < headerBytes || word(0) != segments) throw damaged("its RLE data do not fit its pixel type");

    // Single bits should be packed first, but some writers give each a byte.
    const qsizetype packedBytes = (format.pixelCount() + 7) / 8;
    const bool isPacked =
        format.bitsAllocated == 1 &&
        unpackedLengthOfRle(QByteArrayView(stream).sliced(std::min(word(1), stream.size()))) <= packedBytes + 1;
    const qsizetype count = isPacked ? packedBytes : format.pixelCount();

    Samples samples{QByteArray(count * segments, Qt::Uninitialized), bytesEach, format.bitsStored, format.lowBit,
                    format.model};
    for (qsizetype segment = 0; segment < segments; ++segment) {
        const qsizetype start = word(segment + 1), end = segment + 1 < segments ? word(segment + 2) : stream.size();
        if (start < headerBytes || start > end || end > stream.size()) throw damaged("its RLE header is wrong");
        const qsizetype significance = segment % bytesEach;
        const qsizetype byte = QSysInfo::ByteOrder == QSysInfo::BigEndian ? significance : bytesEach - 1 - significance;
        unpack(QByteArrayView(stream).sliced(start, end - start), samples.bytes.data() + segment - significance + byte,
               count, segments);
    }
    return isPacked ? unpackedBits(samples.bytes, 0, format.pixelCount()) : samples;
}

} // namespace voxray::dicom
