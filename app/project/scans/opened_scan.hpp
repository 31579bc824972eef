#pragma once

#include "app/formats/open_volume.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "app/project/scans/scan_settings.hpp"
#include "compute/ct/reconstruction.hpp"

namespace voxray {

struct OpenedScan {
    Scan scan;
    std::optional<VolumeInfo> suggestedGrid;
    bool lacksCentre = false; ///< its geometry leaves the centre of rotation to be found
    Notices warnings;
};

/// Opens the projections that are given, or that the geometry's file names, with their geometry and corrections. Where
/// their format allows, they stay on disk.
OpenedScan openScan(const ScanFiles& files, const OpenOptions& options, const Progress& progress = {});

/// Takes the matrices from those views, with a warning. Throws `Error` if they are most of the scan.
void skipBlankViews(OpenedScan& opened, const std::vector<int>& views);

/// A scan's orbit, slid to the centre of rotation that the options give, or that is found.
struct CentredScan {
    Orbit orbit;
    bool hasFoundCentre = false;
    Notices warnings;
};

/// `band` is the scan's middle band if that is at hand, which spares reading a cone's views again.
CentredScan centred(const OpenedScan& opened, const ReconstructionOptions& options, const Scan* band,
                    const Progress& progress);

Reconstruction reconstructionFor(const ReconstructionOptions& options, const OpenedScan& opened, const Orbit& orbit);

} // namespace voxray
