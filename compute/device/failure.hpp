#pragma once

#include "compute/notice.hpp"

#include <exception>

namespace voxray {

/// A message for the user from any exception, the OpenCL bindings' terse ones included.
Notice describeFailure(const std::exception& failure);

/// Whether it came from the driver, after which nothing that was on the device can be trusted.
bool isDeviceFailure(const std::exception& failure);

} // namespace voxray
