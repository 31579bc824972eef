#pragma once

#include "app/options/options.hpp"
#include "app/scene/scene_file.hpp"

namespace voxray {

/// Opens a scene, with any volumes after it as its `Replacements`, or one or several volumes, or with no path the
/// sample, and shows it as the options say. Unless the scene or the options place the camera, it is framed for a
/// picture of that shape.
OpenedScene openScene(const QStringList& paths, const OpenOptions& input, const ViewOptions& view,
                      double widthOverHeight, const DeviceSupply& device, const Relocations& relocations = {},
                      bool areInOrder = true);

} // namespace voxray
