#pragma once

#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

struct JpegDescription {
    PixelLayout layout; ///< grey or RGB
    int exifOrientation = 1;
};

// These read the file from its start, and throw `Error` if it is damaged.

JpegDescription describeJpegPicture(InputFile& file);
void decodeJpegPicture(InputFile& file, const PlaneJob& job, const PixelLayout& expected);

} // namespace voxray
