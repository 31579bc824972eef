#pragma once

#include "app/project/layers/payload.hpp"

namespace voxray {

/// The first three channels as red, green and blue. Their brightness is the amount that is classified.
extern const LayerKind colourKind;

} // namespace voxray
