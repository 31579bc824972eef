#pragma once

#include "compute/ct/scan.hpp"

// In the orbit's plane, a line is measured from both of its ends. The two agree only if the geometry is right. These
// take a scan, or its middle band.
namespace voxray {

struct FoundCentre {
    double column = 0;
    double mismatch = 1; ///< what is left: 0 if opposite rays agree, and about 1 if they are unrelated
};

/// Nothing if no line is measured twice.
std::optional<FoundCentre> findCentre(const Scan& scan, const Progress& progress = {});

/// With the geometry as it is.
double mismatchOf(const Scan& scan);

/// The detector is slid until the rotation axis shows at that column.
ScanGeometry withAxisAt(const ScanGeometry& geometry, const Orbit& orbit, double column);

} // namespace voxray
