#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"

namespace voxray {

/// The attributes that the outline needs to have.
QStringList imarisAttributes();

/// A file of Imaris 5.5 or later. Nothing for any other HDF5 file.
std::optional<Volume> readImaris(const Hdf5Outline& outline, const OpenOptions& options);

} // namespace voxray
