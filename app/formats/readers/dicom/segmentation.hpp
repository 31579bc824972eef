#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/dicom/stacks.hpp"

namespace voxray::dicom {

/// Whether it is a fractional segmentation that is more than masks. May read all its frames.
bool holdsFractions(const Stack& stack);

/// Labels, in as few channels as keep overlapping segments apart; or, if the stack shows them, a channel of fractions
/// for each segment.
Volume readSegmentation(const Stack& stack, const OpenOptions& options);

} // namespace voxray::dicom
