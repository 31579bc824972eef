#pragma once

#include "compute/ct/scan.hpp"

namespace voxray {

struct FlatPicture {
    std::vector<float> pixels;
    double view = 0; ///< when it was taken, counted in views
};

/// Gives a scan that has its dark picture the mean of the flat ones, which are in the order of time. The beam drifts,
/// so each view is corrected to that mean from what lies between the flats before and after it.
void applyFlats(Scan& scan, std::vector<FlatPicture> flats);

} // namespace voxray
