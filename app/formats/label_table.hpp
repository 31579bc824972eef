#pragma once

#include "app/formats/store/file_system_store.hpp"
#include "compute/volume/semantics.hpp"

#include <QString>

namespace voxray {

/// The names and colours in a table of FreeSurfer, ITK-SNAP, 3D Slicer, MRIcron, FSL or BIDS, or in rows of an id and a
/// name with any usual separator. Empty for any other text.
LabelTable parseLabelTable(const QString& text);

/// From the table that is named after the volume, as atlas.txt or atlas.nii.csv is after atlas.nii.gz, or that BIDS or
/// FreeSurfer assigns to it. Empty if there is none.
LabelTable labelTableBeside(const QString& volumePath, const SharedStore& store = fileSystemStore());

} // namespace voxray
