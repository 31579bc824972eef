#pragma once

#include "app/formats/open_volume.hpp"

// An RT structure set has no grid of its own, so it may be named together with the series that it was drawn on.
namespace voxray {

/// Nothing unless the paths are two: a structure set, and then the folder or one of the files of a series.
std::optional<Volume> readStructuresOnSeries(const QStringList& paths, const OpenOptions& options);

/// Whether one file is a structure set, and names the other's series or frame of reference.
bool areStructuresOf(const StorePath& structures, const StorePath& slice);

} // namespace voxray
