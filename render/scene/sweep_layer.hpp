#pragma once

#include "render/scene/render_layer.hpp"
#include "render/scene/sweep.hpp"

namespace voxray {

inline constexpr std::uint32_t sweepHex = 0x5ce0b8;

/// The swept surface as a translucent sheet with ribs. Its extent is that volume's, so that it moves no sample. Nothing
/// until there is a surface.
std::optional<RenderLayer> layerOfSweep(const Sweep& sweep, const VolumeInfo& within);

} // namespace voxray
