#pragma once

#include "compute/notice.hpp"

#include <QString>

namespace voxray {

/// With its remedy as flags.
QString inFlags(const Notice& notice);

} // namespace voxray
