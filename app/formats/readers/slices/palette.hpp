#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// sRGB, from 0 to 255.
using Palette = std::vector<glm::ivec3>;

/// Of a number such as 0xff8000.
inline glm::dvec3 colourOfRgbNumber(std::int64_t rgb) {
    return glm::dvec3(rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255) / 255.0;
}

/// Whether neighbouring entries have unlike colours, so that an index is a name. Greys and false colours do not.
bool isCategorical(const Palette& palette);

/// A ramp from black gives the channel's colour, and one from white to black inverts it. A categorical palette gives
/// the colours of labels, unless a display range or a wider type stretches it over other values than its indices.
void describeByPalette(const Palette& palette, ElementType type, ChannelDescription& channel);

/// Keeps the descriptions, one for each channel, if they say anything. White for all is what programs put down for no
/// colour. If all have labels, so does the volume.
void setChannelDescriptions(VolumeInfo& info, std::vector<ChannelDescription> channels);

} // namespace voxray
