#pragma once

#include <exception>
#include <string>

namespace voxray {

/// A message for the user from any exception, the OpenCL bindings' terse ones included.
std::string describeFailure(const std::exception& failure);

/// Whether it came from the driver, after which nothing that was on the device can be trusted.
bool isDeviceFailure(const std::exception& failure);

} // namespace voxray
