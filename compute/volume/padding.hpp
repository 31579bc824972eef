#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// A volume whose file pads it where nothing was measured, as outside a CT's field of view.
struct Unpadded {
    Volume measured; ///< floats, with NaN for the padding; computed as it is read
    /// Where the padding stands for air: in the stored type, with the lowest measured value in its place. That looks
    /// the same, and integers take half the memory and are drawn much faster than floats with gaps.
    std::optional<Volume> drawn;
};

/// Reads the volume once if it declares padding. If none occurs, `measured` has its voxels as they are.
Unpadded unpadded(Volume volume, const Progress& progress = {});

} // namespace voxray
