#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"

namespace voxray {

/// The attributes that the outline needs to have.
QStringList bigDataViewerAttributes();

/// With what the XML file beside it says. Nothing for any other HDF5 file.
std::optional<Volume> readBigDataViewer(const Hdf5Outline& outline, const OpenOptions& options);

/// Nothing unless it is that XML file.
std::optional<Volume> readBigDataViewerXml(const StorePath& path, const OpenOptions& options);

} // namespace voxray
