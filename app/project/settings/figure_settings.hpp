#pragma once

#include "app/project/settings/setting.hpp"

namespace voxray {

/// Of mosaics, comparisons and the keyframes' timing.
Settings<Project> figureSettings();

/// Of how the overlays look, beside the switches that show them.
Settings<Project> overlayStyleSettings();

/// Lets its flag take xy, xz and yz for axial, coronal and sagittal.
Setting<Project> takingAxisNames(Setting<Project> setting);

} // namespace voxray
