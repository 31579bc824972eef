// Tables of labels in the XML extension that Connectome Workbench and TotalSegmentator put after a NIfTI header.
#pragma once

#include "app/formats/bytes/binary_header.hpp"
#include "compute/volume/volume.hpp"

namespace voxray {

/// Given all extensions, each with its length and code. One that is damaged is passed over.
void describeCaretLabels(const BinaryHeader& extensions, VolumeInfo& info);

/// With its length and code, in the host's byte order. Empty if no channel has a table.
QByteArray caretExtensionOf(const VolumeInfo& info);

} // namespace voxray
