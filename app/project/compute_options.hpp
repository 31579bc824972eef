#pragma once

#include "app/formats/open_volume.hpp"
#include "app/project/settings/setting.hpp"
#include "render/render_options.hpp"

namespace voxray {

class CompilerPool;

/// A process's rank among those on the same machine.
struct LocalRank {
    int index = 0;
    int count = 1;
};

/// Where operations run, and with how much memory.
struct ComputeOptions {
    QString device; ///< as `chooseDevice` takes it
    RenderOptions render;
    bool neverShares = false; ///< copy frames to the window even where the kernel could write its texture
    Allowance allowance;
    LocalRank localRank;
    std::function<void()> beforeCompiling;   ///< as `DeviceOptions` has it
    std::shared_ptr<CompilerPool> compilers; ///< without them, a program is compiled by the thread that needs it
};

const Settings<ComputeOptions>& deviceSettings();

/// Processes on one machine take the devices that are like the chosen one in turn.
/// Throws `Error`, which says what to install, if there is no such device.
DeviceInfo chosenDevice(const ComputeOptions& options);

/// With the user's cache folder, and the kernels' folder that the environment names.
DeviceOptions deviceOptionsFor(const ComputeOptions& options, const DeviceInfo& device);

/// For one thread.
DeviceSupply deviceSupplyFor(const ComputeOptions& options);

} // namespace voxray
