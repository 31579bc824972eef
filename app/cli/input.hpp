#pragma once

#include "app/cli/options.hpp"

namespace voxray {

/// For those files, or with none for the sample.
VolumeRequest volumeRequestOf(const QStringList& paths, const Options& options);
/// For those that the command names.
VolumeRequest volumeRequestOf(const Options& options);

// These print what the user should know.

Volume inputVolume(const Options& options, const DeviceSupply& device);
/// The volumes or the scene as the options show it.
Project inputProject(const Options& options, const DeviceSupply& device, bool showsPlaneAsSlice = false);

} // namespace voxray
