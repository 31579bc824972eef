#include "app/project/files/flat_picture.hpp"

#include <cmath>

namespace voxray {

QImage pictureOf(const Volume& flat, int timepoint, const ValueRange& window) {
    const VolumeInfo& info = flat.info;
    const int channels = info.isColour ? 3 : 1;
    QImage picture(info.size.x, info.size.y, info.isColour ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
    if (picture.isNull()) throw std::bad_alloc();
    for (int channel = 0; channel < channels; ++channel) {
        const Array values = flat.source->read({.size = info.size, .field = {channel, timepoint}});
        auto value = values.read<float>().begin();
        for (int y = 0; y < info.size.y; ++y) {
            uchar* const row = picture.scanLine(y);
            for (int x = 0; x < info.size.x; ++x) {
                const double grey = (*value++ - window.low) / window.width();
                row[x * channels + channel] = static_cast<uchar>(grey > 0 ? std::lround(255 * std::min(grey, 1.0)) : 0);
            }
        }
    }
    return picture;
}

} // namespace voxray
