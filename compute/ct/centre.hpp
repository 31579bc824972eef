#pragma once

#include "compute/ct/scan.hpp"

namespace voxray {

struct FoundCentre {
    double column = 0;
    std::optional<double> tiltDegrees; ///< if the projections clearly show another than the geometry has
    double mismatch = 1;               ///< what is left: 0 if opposite rays agree, and about 1 if they are unrelated
};

/// In the orbit's plane, a line is measured from both of its ends, and the two agree only if the geometry is right.
/// This compares them for any geometry of a scan's projections. It keeps a small copy of each view that it has needed.
class CentreFinder {
public:
    /// The scan must outlive it.
    explicit CentreFinder(const Scan& scan) : scan_(scan) {}

    /// Nothing if no line is measured twice.
    std::optional<FoundCentre> find(const ScanGeometry& geometry, const Progress& progress = {});

    /// With the geometry as it is.
    double mismatchOf(const ScanGeometry& geometry, const Progress& progress = {});

private:
    class OppositeRays;

    const Scan& scan_;
    std::vector<std::vector<float>> pictures_;
};

/// The detector is slid until the rotation axis shows at that column, and turned about there until it has that tilt.
ScanGeometry withAxisAt(const ScanGeometry& geometry, const Orbit& orbit, std::optional<double> column,
                        std::optional<double> tiltDegrees = {});

} // namespace voxray
