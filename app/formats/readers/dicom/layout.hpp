#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/dicom/stacks.hpp"

namespace voxray::dicom {

struct PlacedSlice {
    const Image* image = nullptr;
    const Slice* slice = nullptr;
    double z = 0;        ///< as a voxel index; between two, if the slices are uneven
    glm::ivec2 shift{0}; ///< the voxel of its first pixel
};

/// A volume's description, and the slices that fill it.
struct Layout {
    VolumeInfo info;
    /// Those of each timepoint, ascending from the first plane to the last, and no more than there are planes.
    std::vector<std::vector<PlacedSlice>> timepoints;
    bool rescalesEachSlice = false; ///< if slices differ in rescale or type, the volume holds their true values
    bool omitsEmptySlices = false;  ///< as segmentations do
};

Layout layoutOf(const Stack& stack);

/// Reads the slices, on all cores, unless they are too many.
Volume assemble(const Layout& layout, const OpenOptions& options);

} // namespace voxray::dicom
