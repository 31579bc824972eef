#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/compute_options.hpp"

namespace voxray {

void runConvert(const Options& options) {
    requireVolumeName(options);
    if (!options.communicator.isRoot() && writerFor(options.output)->writeTogether == nullptr) return;
    writeOutputVolume(inputVolume(options, deviceSupplyFor(options.compute)), options);
}

} // namespace voxray
