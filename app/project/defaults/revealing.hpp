#pragma once

#include "app/project/layer.hpp"

namespace voxray {

/// Makes a solid scan clear, and a map a thin shell about its model, once they meet geometry that may lie in them. A
/// look that was chosen or edited stays.
void revealGeometry(std::span<Layer> layers, std::size_t firstNew);

} // namespace voxray
