#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"

// Electron microscopy datasets: Berkeley's, and Thermo Fisher's Velox, which shares only the name.
namespace voxray {

/// The attributes that the outline needs to have.
QStringList emdAttributes();

/// The roles of the dataset's axes, with its sizes, placement and time step in `info`. Nothing if it is no EMD.
std::optional<std::vector<AxisRole>> describeEmd(const Hdf5Outline& outline, const Hdf5Object& dataset,
                                                 VolumeInfo& info);

} // namespace voxray
