#pragma once

#include "app/formats/readers/hdf5/hdf5_file.hpp"
#include "app/formats/scans/stored_scan.hpp"

// Where the two standards keep the parts of a scan. A scan is known by the group whose "data" are its frames.
namespace voxray {

bool isNxTomoDetector(const Hdf5Outline& outline, const Hdf5Object& group);
StoredScan readNxTomo(const Hdf5Outline& outline, const QByteArray& detector, const OpenOptions& options);

bool isDataExchangeGroup(const Hdf5Outline& outline, const Hdf5Object& group);
StoredScan readDataExchange(const Hdf5Outline& outline, const QByteArray& group, const OpenOptions& options);

// What they share.

/// All frames of a dataset of three axes. A pass through them holds only a few at a time.
Volume scanFramesOf(const Hdf5Outline& outline, const Hdf5Object& dataset, const OpenOptions& options);

/// None if there is no such dataset of numbers, or it cannot be read.
std::vector<double> scanNumbersAt(const Hdf5Outline& outline, const QByteArray& path);

/// The positive length that the first of those datasets gives, in millimetres. Warns if it has to guess the unit.
std::optional<double> scanLengthAt(const Hdf5Outline& outline, const QByteArrayList& paths, Notices& warnings);

/// Throws `Error` if the dataset cannot be read, or its unit is no angle.
std::vector<double> scanDegreesOf(const Hdf5Outline& outline, const Hdf5Object& angles);

} // namespace voxray
