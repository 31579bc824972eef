#include "app/formats/readers/dicom/pixels.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace voxray::dicom {
namespace {

template <class T> std::span<T> elementsOf(QByteArray& bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// A JPEG of 8 bits may stand for pixels that the header gives 16.
template <class Word> QByteArray widened(Samples& samples) {
    if (samples.bytesEach == sizeof(Word)) return std::move(samples.bytes);
    if (samples.bytesEach != 1 || sizeof(Word) != 2) throw damaged("its compressed data do not fit its pixel type");
    QByteArray wide(2 * samples.bytes.size(), Qt::Uninitialized);
    std::ranges::copy(elementsOf<std::uint8_t>(samples.bytes), elementsOf<Word>(wide).begin());
    return wide;
}

/// The other bits may hold an overlay or rubbish, and need not repeat the sign.
template <class Word> void keepStoredBits(std::span<Word> words, int bits, int lowBit, bool isSigned) {
    if (bits >= static_cast<int>(8 * sizeof(Word))) return;
    const auto mask = static_cast<Word>((Word{1} << bits) - 1);
    const auto sign = static_cast<Word>(isSigned ? Word{1} << (bits - 1) : 0);
    for (Word& word : words) word = static_cast<Word>((((word >> lowBit) & mask) ^ sign) - sign);
}

template <class Word> void interleave(std::span<Word> words) {
    const std::vector<Word> planes(words.begin(), words.end());
    const std::size_t pixels = words.size() / 3;
    for (std::size_t pixel = 0; pixel < pixels; ++pixel)
        for (std::size_t channel = 0; channel < 3; ++channel)
            words[3 * pixel + channel] = planes[channel * pixels + pixel];
}

/// ITU-R BT.601. In the partial range of 8 bits, luma runs from 16 to 235 and chroma from 16 to 240.
template <class Word> void convertYbrToRgb(std::span<Word> words, int bits, bool isPartial) {
    const double levels = std::ldexp(1.0, bits);
    const double black = isPartial ? levels / 16 : 0;
    const double lumaGain = isPartial ? 255.0 / 219 : 1, chromaGain = isPartial ? 255.0 / 224 : 1;
    for (std::size_t at = 0; at < words.size(); at += 3) {
        const glm::dvec3 stored(words[at], words[at + 1], words[at + 2]);
        const double luma = (stored[0] - black) * lumaGain;
        const double blue = (stored[1] - levels / 2) * chromaGain, red = (stored[2] - levels / 2) * chromaGain;
        const glm::dvec3 rgb = luma + glm::dvec3(1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue);
        for (int channel = 0; channel < 3; ++channel)
            words[at + channel] = static_cast<Word>(std::clamp(rgb[channel] + 0.5, 0.0, levels - 1));
    }
}

template <class Channel, class Word> QByteArray lookedUp(std::span<Word> words, const PixelFormat& format) {
    QByteArray values(std::ssize(words) * std::ssize(format.palette) * qsizetype{sizeof(Channel)}, Qt::Uninitialized);
    auto to = elementsOf<Channel>(values).begin();
    for (const Word word : words) {
        const auto index = format.isSigned ? std::int64_t{static_cast<std::make_signed_t<Word>>(word)}
                                           : static_cast<std::int64_t>(word);
        for (const Table& table : format.palette) *to++ = static_cast<Channel>(table.at(index));
    }
    return values;
}

} // namespace

Samples unpackedBits(const QByteArray& packed, int firstBit, std::int64_t count) {
    static constexpr auto spread = [] {
        std::array<std::array<char, 8>, 256> table{};
        for (int byte = 0; byte < 256; ++byte)
            for (int bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<char>(byte >> bit & 1);
        return table;
    }();
    QByteArray bytes(8 * packed.size(), Qt::Uninitialized);
    char* to = bytes.data();
    for (const char byte : packed) to = std::copy_n(spread[static_cast<std::uint8_t>(byte)].data(), 8, to);
    bytes.remove(0, firstBit).truncate(count);
    return {std::move(bytes)};
}

QByteArray pixelsFrom(Samples samples, const PixelFormat& format) {
    QByteArray pixels;
    withWordOf(sizeInBytes(format.sampleType), [&]<class Word>(Word) {
        pixels = widened<Word>(samples);
        const std::span<Word> words = elementsOf<Word>(pixels);
        keepStoredBits(words, samples.bitsStored, samples.lowBit, format.isSigned);
        if (samples.isPlanar && format.samples() == 3) interleave(words);
        if (samples.model == ColourModel::YbrFull || samples.model == ColourModel::YbrPartial)
            convertYbrToRgb(words, format.bitsStored, samples.model == ColourModel::YbrPartial);
        if (!format.palette.empty())
            pixels = format.channelType() == ElementType::UInt16 ? lookedUp<std::uint16_t>(words, format)
                                                                 : lookedUp<std::uint8_t>(words, format);
    });
    return pixels;
}

} // namespace voxray::dicom
