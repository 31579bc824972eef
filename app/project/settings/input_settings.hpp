#pragma once

#include "app/formats/open_volume.hpp"
#include "app/project/settings/setting.hpp"

namespace voxray {

/// How a volume's file is read. A scene keeps them with each volume.
const Settings<OpenOptions>& inputSettings();

} // namespace voxray
