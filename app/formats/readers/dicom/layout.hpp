#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/dicom/stacks.hpp"

namespace voxray::dicom {

struct PlacedSlice {
    const Image* image = nullptr;
    const Slice* slice = nullptr;
    double z = 0;              ///< as a voxel index; between two, if the slices are uneven
    glm::ivec2 shift{0};       ///< the voxel of its first pixel
    bool precedesHole = false; ///< so much is missing after it that interpolation would make up anatomy
};

/// A volume's description, and the slices that fill it.
struct Layout {
    VolumeInfo info;
    /// Those of each timepoint, ascending from the first plane to the last, and no more than there are planes.
    std::vector<std::vector<PlacedSlice>> timepoints;
    /// Where slices differ in how they store values, or their type cannot mark a gap, the volume holds true values, and
    /// NaN for padding.
    bool holdsTrueValues = false;
    std::optional<ValueRange> padding; ///< as the volume stores it
};

/// What the headers say of a stack as a whole: its unit of length, its space, and their warnings.
VolumeInfo outlineOf(const Stack& stack);

/// From the first slice towards the last, per unit of height, if all lie on that line. It leaves the normal if the
/// gantry was tilted.
std::optional<glm::dvec3> straightDirectionOf(const Stack& stack);

Layout layoutOf(const Stack& stack);

/// Reads the slices, on all cores, unless they are too many.
Volume assemble(const Layout& layout, const OpenOptions& options);

} // namespace voxray::dicom
