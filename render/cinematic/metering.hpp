#pragma once

#include "render/cinematic/film.hpp"

namespace voxray {

/// What a small trial picture tells of a scene.
struct Metering {
    double noise = 0; ///< of one path, as a share of the screen's range, over the pixels that show matter
    std::optional<double> focusDepth; ///< of what is seen, as `kernel::Lens` has depths
};

/// The film must be between batches.
Metering meteringOf(const Film& trial);

/// The least power of two that leaves no noise to be seen.
int samplesToClean(const Metering& metering, bool denoises);

} // namespace voxray
