#include "app/formats/readers/slices/exif.hpp"

#include <QtEndian>

namespace voxray {

// Exif is a TIFF file without pixels.
std::optional<int> orientationInExif(QByteArrayView segment) {
    constexpr QByteArrayView mark("Exif\0\0", 6);
    if (!segment.startsWith(mark)) return std::nullopt;
    const QByteArrayView tiff = segment.sliced(mark.size());
    const auto numberAt = [&]<class Word>(Word, std::int64_t at) -> std::int64_t {
        if (at + std::int64_t{sizeof(Word)} > tiff.size()) return 0;
        return tiff.startsWith('M') ? qFromBigEndian<Word>(tiff.data() + at)
                                    : qFromLittleEndian<Word>(tiff.data() + at);
    };
    constexpr std::int64_t entryBytes = 12, orientationTag = 0x112, shortType = 3;
    const std::int64_t directory = numberAt(quint32(), 4), count = numberAt(quint16(), directory);
    for (std::int64_t index = 0; index < count; ++index) {
        const std::int64_t entry = directory + 2 + index * entryBytes, value = numberAt(quint16(), entry + 8);
        if (numberAt(quint16(), entry) == orientationTag && numberAt(quint16(), entry + 2) == shortType && value >= 1 &&
            value <= 8)
            return static_cast<int>(value);
    }
    return std::nullopt;
}

} // namespace voxray
