#pragma once

#include <QByteArrayView>

#include <optional>

namespace voxray {

/// From 1 to 8, given the contents of a JPEG file's APP1 segment. Nothing if that is no Exif, or does not say.
std::optional<int> orientationInExif(QByteArrayView segment);

} // namespace voxray
