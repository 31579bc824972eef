#pragma once

#include "app/options/options.hpp"

namespace voxray {

/// Processes on one machine take the devices that are like the chosen one in turn.
/// Throws `Error`, which says what to install, if there is no such device.
DeviceInfo chosenDevice(const ComputeOptions& options);

/// With the user's cache folder, and the kernels' folder that the environment names.
DeviceOptions deviceOptionsFor(const ComputeOptions& options, const DeviceInfo& device);

/// For one thread.
DeviceSupply deviceSupplyFor(const ComputeOptions& options);

} // namespace voxray
