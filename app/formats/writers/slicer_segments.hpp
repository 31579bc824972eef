#pragma once

#include "app/formats/semantic_keys.hpp"
#include "compute/progress.hpp"

namespace voxray {

/// The keys of a .seg.nrrd, with a layer for each channel. Slicer loads only the labels that they list, so the voxels
/// are read to find all. Nothing if there are too many for a header. The volume has no rescale.
std::optional<HeaderKeys> slicerSegmentKeysOf(const Volume& labels, const Progress& progress);

} // namespace voxray
