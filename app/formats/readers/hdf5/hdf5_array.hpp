#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"

// A dataset on its own, with what its attributes customarily say.
namespace voxray {

/// The attributes that the outline needs to have.
QStringList hdf5ArrayAttributes();

/// From HDF5's own labels, or from ilastik's.
std::vector<AxisLabel> axisLabelsOfDataset(const Hdf5Object& dataset);

/// By the dataset's attributes if they give a spacing, else by those of the nearest group that does.
void placeDataset(const Hdf5Outline& outline, const Hdf5Object& dataset, const std::vector<AxisRole>& roles,
                  VolumeInfo& info);

/// Its type, rescale, unit of value, time step and files.
void describeDatasetValues(const Hdf5Outline& outline, const Hdf5Object& dataset, const std::vector<AxisRole>& roles,
                           VolumeInfo& info);

} // namespace voxray
