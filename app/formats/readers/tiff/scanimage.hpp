#pragma once

#include "app/formats/readers/tiff/raw_tags.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"

namespace voxray {

/// Given pages of one layout, and the first one's tags. Nothing unless ScanImage, of version 3 or later, wrote them.
std::optional<Stack> scanImageStack(const TiffPages& pages, RawTags& tags);

} // namespace voxray
