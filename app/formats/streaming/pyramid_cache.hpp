#pragma once

#include "app/formats/open_volume.hpp"
#include "compute/pyramid/building.hpp"

namespace voxray {

struct PyramidRequest {
    SharedStore store;
    VolumeField field;
    QString reading; ///< tells the ways to read one file apart
    Interpolation downsampling = Interpolation::Linear;
    bool wantsCopy = false; ///< of the field itself, unpacked
};

struct CachedPyramid {
    Pyramid pyramid;
    std::optional<CellRanges> ranges;
    std::optional<Volume> copy;
};

/// From the cache, if the field's files are as they were, or else built there. The pyramids that were used longest ago
/// make room. If it is too large even so, its finest levels are left out; with no room at all, it is kept in memory.
/// What turns out to be damaged, now or as it is read, is built again.
CachedPyramid cachedPyramid(const PyramidRequest& request, const Allowance& allowance, const Progress& progress);

} // namespace voxray
