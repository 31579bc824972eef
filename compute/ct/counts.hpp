#pragma once

#include "compute/volume/volume.hpp"

namespace voxray {

/// What projections without a flat picture seem to hold.
struct ProjectionKind {
    /// What an unobstructed pixel reads, if they are counts or transmission. Else they are line integrals.
    std::optional<double> whiteLevel;
    bool isDoubtful = false; ///< of line integrals: no air is seen at 0, or they are too high to be unscaled
};

/// Goes by the detector's flanks, to either side of the axis, which are the likeliest to see air: near 0 in line
/// integrals, and the brightest in counts. `isTransposed` is as `Orbit` has it.
ProjectionKind kindOfProjections(const Volume& projections, bool isTransposed = false);

} // namespace voxray
