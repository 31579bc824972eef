#pragma once

#include <optional>
#include <string>

namespace voxray {

/// PoCL compiles through files in its cache folder, and without one offers no device. If the usual folder cannot be
/// written, this points it to a private one. Returns the cause and the way out if there is none.
/// It also has PoCL compile each kernel only once.
/// The first call may change the environment, so it is best made before other threads start.
const std::optional<std::string>& prepareDriverCache();

} // namespace voxray
