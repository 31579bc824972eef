#pragma once

#include "app/options/options.hpp"

namespace voxray {

/// The volume that the command names, or the sample. Prints its warnings.
Volume inputVolume(const Options& options, const DeviceSupply& device);

/// The same for those files. A scene file stands for its last visible layer, as it is computed, cleaned and placed.
Volume volumeAt(const QStringList& paths, const Options& options, const DeviceSupply& device);
std::size_t lastVisibleLayerOf(const Scene& scene);

/// The volumes or the scene as the options show it. Prints what the user should know about it.
Scene inputScene(const Options& options, const DeviceSupply& device);

} // namespace voxray
