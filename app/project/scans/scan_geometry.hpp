#pragma once

#include "app/formats/scans/stored_scan.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "app/project/scans/scan_settings.hpp"

namespace voxray {

/// A warning that those views, counted from 0, are skipped for that lack.
QString skippingOf(const std::vector<int>& views, const QString& lack);

/// Its lengths in millimetres, which they are taken for if their unit is not known.
VolumeInfo inMillimetres(VolumeInfo info);

/// Reads the file that the options name, if they name one. Throws `UsageError` if they give no geometry, or two.
std::optional<GeometryFile> geometryFileOf(const GeometryOptions& options);

/// From what the scan's file says, as far as the options do not say otherwise.
ScanGeometry geometryOfStored(const GeometryOptions& given, const StoredScan& stored, Notices& warnings);

/// A matrix for each of the pictures, which are a volume's slices. Warns of those that have none.
ScanGeometry geometryFor(const GeometryOptions& options, const std::optional<GeometryFile>& file,
                         const VolumeInfo& pictures, Notices& warnings);

} // namespace voxray
