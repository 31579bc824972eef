#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/options/device_from_options.hpp"

namespace voxray {

void runConvert(const Options& options) {
    requireVolumeName(options);
    writeOutputVolume(inputVolume(options, deviceSupplyFor(options.compute)), options);
}

} // namespace voxray
