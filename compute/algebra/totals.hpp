#pragma once

#include "compute/algebra/fusion.hpp"
#include "compute/volume/value_range.hpp"

// Over all voxels, channels and timepoints of a grid, passing over NaN. A device gives the same bits each time.
namespace voxray {

struct Sum {
    long double value = 0; ///< whose range holds the squares of doubles, on most machines
    double count = 0;      ///< of the values that were not NaN

    long double mean() const { return value / count; }
};

/// Of one term, or of the products of two. It has about twice the digits of the working precision.
Sum sumOf(Workspace& workspace, const VolumeInfo& grid, std::vector<Term> factors);

/// Empty if all is NaN.
ValueRange rangeOf(Workspace& workspace, const VolumeInfo& grid, const Term& term);

/// The mean squared distance from the mean.
long double varianceOf(Workspace& workspace, const VolumeInfo& grid, const Term& term);

} // namespace voxray
