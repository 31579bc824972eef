#include "app/formats/readers/dicom/frame_reader.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/readers/dicom/pixels.hpp"
#include "app/formats/text.hpp"

#include <QtEndian>

#include <libdeflate.h>

#include <bit>
#include <utility>

namespace voxray::dicom {
namespace {

/// A bare stream, with neither zlib's nor gzip's wrapper.
QByteArray inflatedFrame(const QByteArray& stream, std::int64_t length) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    // A writer may have padded it to an even length.
    QByteArray bytes(length + length % 2, Qt::Uninitialized);
    std::size_t given = 0;
    if (libdeflate_deflate_decompress(decompressor.get(), stream.constData(), stream.size(), bytes.data(), bytes.size(),
                                      &given) != LIBDEFLATE_SUCCESS ||
        std::cmp_less(given, length))
        throw damaged("its deflated data are corrupt, or do not fit its size");
    bytes.truncate(length);
    return bytes;
}

/// From Y Y Cb Cr to Y Cb Cr Y Cb Cr.
QByteArray withChromaRepeated(const QByteArray& shared, qsizetype bytesEach) {
    QByteArray full;
    full.reserve(shared.size() / 2 * 3);
    for (qsizetype pair = 0; pair < shared.size(); pair += 4 * bytesEach)
        for (const int sample : {0, 2, 3, 1, 2, 3})
            full.append(shared.constData() + pair + sample * bytesEach, bytesEach);
    return full;
}

std::vector<std::size_t> firstFragmentsOf(const ParsedFile& file, const Image& image) {
    const std::size_t count = image.storage.fragments, frames = image.frames;
    const auto beginsCodestream = [&](std::size_t index) {
        const QByteArray start = file.fragment(index, 8);
        return beginsLikeJpeg(start) || beginsLikeJpeg2000(start);
    };
    std::vector<std::size_t> firsts{0};
    for (std::size_t index = 1; index < count; ++index)
        if (count == frames || beginsCodestream(index)) firsts.push_back(index);
    if (firsts.size() != frames)
        throw damaged("it holds " + std::to_string(firsts.size()) + " frames, not " + std::to_string(frames));
    firsts.push_back(count);
    return firsts;
}

} // namespace

QByteArray FrameReader::pixels(int frame) {
    return pixelsFrom(image_.storage.fragments == 0 ? uncompressed(frame) : decompressed(frame), image_.format);
}

Samples FrameReader::uncompressed(int frame) {
    const std::int64_t bits = image_.format.bitsPerFrame();
    const std::int64_t firstBit = frame * (image_.padsFrames ? (bits + 7) / 8 * 8 : bits);
    return samplesIn(run(firstBit / 8, (firstBit % 8 + bits + 7) / 8), static_cast<int>(firstBit % 8));
}

Samples FrameReader::samplesIn(QByteArray bytes, int firstBit) const {
    const PixelFormat& format = image_.format;
    if (format.bitsAllocated == 1) return unpackedBits(bytes, firstBit, format.pixelCount());

    const int bytesEach = format.bitsAllocated / 8;
    withWordOf(bytesEach, [&]<class Word>(Word) {
        const std::span words(reinterpret_cast<Word*>(bytes.data()), bytes.size() / bytesEach);
        qFromLittleEndian<Word>(words.data(), std::ssize(words), words.data());
        // DCMTK has swapped the bytes of each half, but not the halves.
        if (image_.storage.isBigEndian && bytesEach == 4 && format.sampleType != ElementType::Float32)
            for (Word& word : words) word = std::rotl(word, 16);
    });
    if (format.sharesChroma) bytes = withChromaRepeated(bytes, bytesEach);
    return {std::move(bytes), bytesEach,    format.bitsStored,
            format.lowBit,    format.model, format.isPlanar && !format.sharesChroma};
}

Samples FrameReader::decompressed(int frame) {
    const PixelFormat& format = image_.format;
    const QByteArray stream = codestream(frame);
    if (image_.transferSyntax == "1.2.840.10008.1.2.8.1")
        return samplesIn(inflatedFrame(stream, (format.bitsPerFrame() + 7) / 8), 0);
    // Codestreams are known by their own first bytes, since writers confuse the many transfer syntaxes of JPEG.
    if (beginsLikeJpeg(stream)) return decodeJpeg(stream, format);
    if (beginsLikeJpeg2000(stream)) return decodeJpeg2000(stream, format);
    if (image_.transferSyntax == "1.2.840.10008.1.2.5") return decodeRle(stream, format);
    throw Error("is damaged, or its compression (" + inQuotes(image_.transferSyntax) +
                ") cannot be read; export it uncompressed");
}

QByteArray FrameReader::run(std::int64_t start, std::int64_t length) {
    if (!image_.storage.offset) {
        const std::scoped_lock lock(mutex_);
        return parsed().run(start, length);
    }
    QByteArray bytes(length, Qt::Uninitialized);
    try {
        InputFile(image_.path, FileRole::Opened, Buffering::None)
            .readAt(*image_.storage.offset + start, std::as_writable_bytes(std::span(bytes.data(), bytes.size())));
    } catch (const Error&) {
        throw Error("cannot be read to its end; check its drive, or copy it again");
    }
    return bytes;
}

QByteArray FrameReader::codestream(int frame) {
    const std::scoped_lock lock(mutex_);
    const ParsedFile& file = parsed();
    if (firstFragments_.empty()) firstFragments_ = firstFragmentsOf(file, image_);
    QByteArray stream;
    for (std::size_t index = firstFragments_[frame]; index < firstFragments_[frame + 1]; ++index)
        stream += file.fragment(index, image_.storage.bytes);
    return stream;
}

const ParsedFile& FrameReader::parsed() {
    if (!file_) {
        file_.emplace(image_.path);
        isUnchanged_ = file_->pixelStorage() == image_.storage;
    }
    if (!isUnchanged_) throw Error("changed while it was being read; open it again");
    return *file_;
}

} // namespace voxray::dicom
