#pragma once

#include "render/cinematic/film.hpp"

namespace voxray {

/// What a pilot run, at a small size, tells of a scene.
struct PilotEstimate {
    double noise = 0; ///< of one path, as a share of the screen's range, over the pixels that show anything
    std::optional<double> focusDepth; ///< of what is seen, as `kernel::Lens` has depths
};

/// The film must be between batches.
PilotEstimate pilotEstimateOf(const Film& pilot);

/// The least power of two that leaves no noise to be seen.
int samplesToClean(const PilotEstimate& estimate, bool denoises);

} // namespace voxray
