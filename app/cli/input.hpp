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

void requireExportName(const Options& options);
/// `others` are further suffixes that the command takes, for the message.
void requireVolumeName(const Options& options, const QStringList& others = {});

/// Converts and writes it as the options say. Prints what is lost.
void writeOutputVolume(const Volume& volume, const Options& options);

} // namespace voxray
