// The files that scenes and scans are made from, and that no output may replace.
#pragma once

#include "app/options/options.hpp"
#include "app/scene/source.hpp"

namespace voxray {

/// Of all layers, the keyframes' too, and what they were computed from.
std::vector<const Source*> sourcesOf(const Scene& scene);

// These throw `Error` with "OUTPUT: cause; way out".

void requireSpared(const Scene& scene, const QStringList& outputs);

/// The projections, the geometry, and the flat and dark pictures that the options name or lead to.
void requireScanSpared(const Options& options, const QStringList& outputs);

/// For writing a volume that was made from one of the scene's sources. It may replace that source's own file, if it
/// stands for all that the file holds.
void requireSafeToSave(const Scene& scene, const Source& source, const VolumeInfo& written, const QString& path);

/// Whether the volume that was opened from those paths is the one at `output`, and all of that file.
bool wouldRewrite(const QStringList& paths, const VolumeInfo& opened, const QString& output);

} // namespace voxray
