#pragma once

#include "app/scans/scan_options.hpp"

#include <QStringList>

namespace voxray {

struct ScanFiles {
    QStringList projections; ///< none if the geometry's file names them, or none were found
    ScanFlags flags;
};

/// What belongs to a geometry file, or to a folder that holds one, going by the files' names. A scan that is one
/// file has no flags. Nothing for other paths.
std::optional<ScanFiles> findScan(const QString& path);

} // namespace voxray
