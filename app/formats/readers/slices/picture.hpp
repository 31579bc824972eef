#pragma once

#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

/// A PNG, BMP or JPEG file as a stack of one slice. Nothing if it begins like none of them. A palette's colours are
/// looked up, unless it `mayKeepIndices` and the palette is a label map's.
std::optional<Stack> planPicture(const StorePath& path, FileRole role, bool mayKeepIndices = true);

bool holdsPictureIndices(const Stack& stack);

} // namespace voxray
