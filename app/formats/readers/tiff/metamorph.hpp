#pragma once

#include "app/formats/readers/tiff/raw_tags.hpp"
#include "app/formats/readers/tiff/tiff_pages.hpp"

namespace voxray {

/// Given pages of one layout, and the first one's tags. Nothing unless they are MetaMorph's STK.
std::optional<Stack> metaMorphStack(const TiffPages& pages, RawTags& tags);

} // namespace voxray
