#pragma once

#include "app/project/scans/opened_scan.hpp"
#include "compute/ct/centre.hpp"
#include "compute/ct/iterative.hpp"

namespace voxray {

/// What the options come to, for an opened scan.
struct ScanPlan {
    Orbit orbit; ///< of the views that are used, slid to the centre of rotation
    std::optional<FoundCentre> foundCentre;
    Method method = Method::Fdk;
    Reconstruction how;
    Notices warnings; ///< with those of opening it

    /// Such as "110 cone-beam views over 218°, with Parker weights for a short scan".
    std::string description() const;
};

/// `finder` is for the opened scan.
ScanPlan planFor(const OpenedScan& opened, const ReconstructionOptions& options, CentreFinder& finder,
                 const Progress& progress);

/// Only the views 1, N + 1 and so on keep their matrices.
ScanGeometry withEvery(ScanGeometry geometry, int every);

/// Such as "after 9 iterations the residual is 0.0121, and the noise 0.0103".
QString describeIteration(const Iteration& iteration);

} // namespace voxray
