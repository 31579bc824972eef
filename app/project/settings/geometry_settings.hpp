#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

/// Of a layer of geometry. They come after the appearance, some of which implies a colouring.
Settings<Layer> geometryLayerSettings();

} // namespace voxray
