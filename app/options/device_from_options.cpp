#include "app/options/device_from_options.hpp"

#include "compute/device/kernel_sources.hpp"

#include <QStandardPaths>

namespace voxray {

namespace {

/// Those that could stand in for the chosen one, in the driver's order. An index means that one alone.
std::vector<DeviceInfo> devicesLikeTheChosen(const ComputeOptions& options) {
    std::vector<DeviceInfo> devices = listDevices();
    const DeviceInfo chosen = chooseDevice(devices, options.device.toStdString());
    if (options.seat.count == 1 || options.device.trimmed() == QString::number(chosen.index)) return {chosen};
    std::erase_if(devices, [&](const DeviceInfo& other) {
        return other.platformId != chosen.platformId || other.name != chosen.name;
    });
    return devices;
}

} // namespace

DeviceInfo chosenDevice(const ComputeOptions& options) {
    const std::vector<DeviceInfo> devices = devicesLikeTheChosen(options);
    return devices[options.seat.index % devices.size()];
}

DeviceOptions deviceOptionsFor(const ComputeOptions& options, const DeviceInfo& device) {
    const std::filesystem::path caches =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation).toStdU16String();
    std::size_t limit = options.allowance.memoryBytes;
    if (options.seat.count > 1 && !device.sharesHostMemory()) {
        const std::size_t sharers =
            divideRoundingUp<std::size_t>(options.seat.count, devicesLikeTheChosen(options).size());
        limit = std::min(limit, device.memoryBytes / 10 * 9 / sharers);
    }
    return {.cacheFolder = caches.empty() ? caches : caches / "voxray" / "programs",
            .kernelFolder = kernelFolderFromEnvironment(),
            .memoryLimit = limit,
            .beforeCompiling = options.beforeCompiling};
}

DeviceSupply deviceSupplyFor(const ComputeOptions& options) {
    return [options, opened = std::make_shared<std::optional<Device>>()] {
        if (*opened) return **opened;
        const DeviceInfo info = chosenDevice(options);
        return opened->emplace(info, deviceOptionsFor(options, info));
    };
}

} // namespace voxray
