#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

/// A row for each label, with its colour, its switch and its name.
Setting<Layer> labelRowsSetting();

Setting<Layer> onlyLabelsSetting();

/// It names only the column. `measureObjectColours` does the rest.
Setting<Layer> objectColouringSetting();

} // namespace voxray
