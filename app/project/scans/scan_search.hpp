#pragma once

#include "app/project/scans/scan_settings.hpp"

namespace voxray {

/// What belongs to a geometry file, or to a folder that holds one, going by the files' names. A scan that is one
/// file has no settings. Nothing for other paths.
std::optional<ScanFiles> findScan(const QString& path);

/// A scan's folder or geometry file, named alone, brings those of its files that are not given. Nothing if it is no
/// such path.
std::optional<ScanFiles> withFoundFiles(ScanFiles given);

} // namespace voxray
