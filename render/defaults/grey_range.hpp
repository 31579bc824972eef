#pragma once

#include "render/scene/scene.hpp"

namespace voxray {

/// The display range that the field's file gives, unless that is of no use with its values.
std::optional<ValueRange> statedRangeOf(const Field& field);

/// The values that a projection shows as black and as white: the layer's own, or else ones that suit the mode.
ValueRange greyRangeOf(const Layer& layer, Mode mode);

/// The same for slices and cut faces.
ValueRange windowOf(const Layer& layer);

} // namespace voxray
