#pragma once

#include "app/formats/readers/slices/palette.hpp"

#include <QStringList>

// ImageJ's two private tags: blocks of several kinds after a header that counts them, and the length of each.
namespace voxray {

class RawTags;

inline constexpr int imageJByteCountsTag = 50838;
inline constexpr int imageJMetadataTag = 50839;

struct ImageJMetadata {
    QStringList labels;             ///< of each page
    std::vector<ValueRange> ranges; ///< of each channel, before calibration
    std::vector<Palette> luts;      ///< of each channel, with 256 entries
};

/// Takes the blocks that are whole.
ImageJMetadata imageJMetadataOf(RawTags& tags);

/// The values of both tags, in the host's byte order. Empty if there is nothing to say.
struct ImageJTagValues {
    QByteArray byteCounts;
    QByteArray blocks;
};
ImageJTagValues imageJTagValuesOf(const ImageJMetadata& metadata);

/// All reds, then all greens, then all blues, as in these tags and in TIFF's ColorMap.
template <class T> Palette paletteOfPlanes(const std::vector<T>& planes, int shift = 0) {
    Palette palette(planes.size() / 3);
    for (std::size_t at = 0; at < 3 * palette.size(); ++at)
        palette[at % palette.size()][static_cast<int>(at / palette.size())] = planes[at] >> shift;
    return palette;
}
template <class T> QByteArray planesOfPalette(const Palette& palette) {
    std::vector<T> planes;
    for (int part = 0; part < 3; ++part)
        for (const glm::ivec3& colour : palette)
            planes.push_back(static_cast<T>(colour[part] * (std::numeric_limits<T>::max() / 255)));
    return {reinterpret_cast<const char*>(planes.data()), static_cast<qsizetype>(planes.size() * sizeof(T))};
}

} // namespace voxray
