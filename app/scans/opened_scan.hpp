#pragma once

#include "app/formats/teamwork/piecework.hpp"
#include "app/options/options.hpp"
#include "app/scans/geometry_file.hpp"
#include "compute/ct/reconstruction.hpp"

namespace voxray {

struct OpenedScan {
    Scan scan;
    std::optional<VolumeInfo> suggestedGrid;
    bool lacksCentre = false; ///< its geometry leaves the centre of rotation to be found
    QStringList warnings;
};

/// Opens the projections that `options.files` or the geometry's file name, with their geometry and corrections. Where
/// their format allows, they stay on disk.
OpenedScan openScan(const Options& options, const Progress& progress = {});

/// Takes the matrices from those views, with a warning. Throws `Error` if they are most of the scan.
void skipBlankViews(OpenedScan& opened, const std::vector<int>& views);

/// A scan's orbit, slid to the centre of rotation that the options give, or that is found.
struct CentredScan {
    Orbit orbit;
    bool hasFoundCentre = false;
    QStringList warnings;
};

/// `band` is the scan's middle band if that is at hand, which spares reading a cone's views again.
CentredScan centred(const OpenedScan& opened, const ScanOptions& options, const Scan* band, const Progress& progress);

Reconstruction reconstructionFor(const Options& options, const OpenedScan& opened, const Orbit& orbit);

/// The options that those flags give. Throws `UsageError`.
Options optionsOfScan(const QStringList& projections, const ScanFlags& flags);

struct ScanHooks {
    /// Hears what the user should know before the work, which begins again without the blank views if it meets one.
    std::function<void(const CentredScan&, const Reconstruction&, const QStringList& warnings)> planned;
    PartialListener partial;
    /// Gives a folder for slabs, if the volume is too large for the device or a team shares it. Without one, they are
    /// put together in memory.
    std::function<const Piecework&(const Team&)> pieces;
};

/// All of the above. What the user should know is among the result's warnings.
Volume reconstructScan(const Options& options, const DeviceSupply& device, const Progress& progress = {},
                       const ScanHooks& hooks = {});

} // namespace voxray
