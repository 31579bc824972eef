#pragma once

#include "app/formats/readers/tiff/imagej_metadata.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"

namespace voxray {

bool isImageJDescription(const QByteArray& description);

/// Given pages of one layout, of which the first has such a description.
Stack imageJStack(const TiffPages& pages, const ImageJMetadata& metadata, bool isWhiteAtZero);

/// Applies lines such as "unit=um", "spacing=2" and "finterval=0.5" as ImageJ does.
void calibrateLikeImageJ(const QByteArray& lines, const TiffPage& page, Stack& stack);

} // namespace voxray
