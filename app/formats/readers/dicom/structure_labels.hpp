#pragma once

#include "app/formats/open_volume.hpp"
#include "app/formats/readers/dicom/stacks.hpp"
#include "app/formats/readers/dicom/structure_set.hpp"

namespace voxray::dicom {

/// Labels, in as few channels as keep overlapping structures apart. They lie on the grid of the one among `stacks` that
/// they were drawn on, whose files then follow their own in `info.files`; or else on a grid around them.
Volume readStructureSet(const StructureSetFile& file, const std::vector<Stack>& stacks, const OpenOptions& options);

} // namespace voxray::dicom
