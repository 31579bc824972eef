#pragma once

#include "compute/device/device.hpp"
#include "compute/volume/volume.hpp"

#include <functional>

// Volumes that were computed on a device, and stay there. Reading a box brings back that box alone.
namespace voxray {

/// `fields` are the channels of the first timepoint, then of the next. Waits for the device to finish them.
Volume residentVolume(const Device& device, VolumeInfo info, std::vector<std::shared_ptr<const Array>> fields);

/// The field's array if it is in memory of `user`'s own, or of its kin's. Otherwise null.
std::shared_ptr<const Array> residentField(const Volume& volume, FieldIndex field, const Device& user);

/// If the host lacks the volume's voxels, calls `work` with a device that has them, and returns true. Any thread may.
bool withResidence(const Volume& volume, const std::function<void(const Device&)>& work);

} // namespace voxray
