// The files that projects and scans are made from, and that no output may replace.
#pragma once

#include "app/project/sources/source.hpp"

namespace voxray {

/// Of all layers, the keyframes' too, and what they were computed from.
std::vector<const Source*> sourcesOf(const Project& project);

// These throw `Error` with "OUTPUT: cause; way out".

void requireSpared(const Project& project, const QStringList& outputs);

/// The projections, the geometry, and the flat and dark pictures that those name or lead to.
void requireScanSpared(const ScanFiles& files, const OpenOptions& input, const QStringList& outputs);

/// For writing a volume that was made from one of the project's sources. It may replace that source's own file, if it
/// stands for all that the file holds.
void requireSafeToSave(const Project& project, const Source& source, const VolumeInfo& written, const QString& path);

/// Whether the volume that was opened from those paths is the one at `output`, and all of that file.
bool wouldRewrite(const QStringList& paths, const VolumeInfo& opened, const QString& output);

} // namespace voxray
