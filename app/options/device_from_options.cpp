#include "app/options/device_from_options.hpp"

#include "compute/device/kernel_sources.hpp"

#include <QStandardPaths>

namespace voxray {

DeviceInfo chosenDevice(const ComputeOptions& options) {
    return chooseDevice(listDevices(), options.device.toStdString());
}

DeviceOptions standardDeviceOptions() {
    const std::filesystem::path caches =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdU16String();
    return {.cacheFolder = caches.empty() ? caches : caches / "voxray" / "programs",
            .kernelFolder = kernelFolderFromEnvironment()};
}

DeviceSupply deviceSupplyFor(const ComputeOptions& options) {
    return [options, opened = std::make_shared<std::optional<Device>>()] {
        return *opened ? **opened : opened->emplace(chosenDevice(options), standardDeviceOptions());
    };
}

} // namespace voxray
