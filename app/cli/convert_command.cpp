#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/terminal.hpp"

namespace voxray {

void runConvert(const Options& options) {
    requireVolumeName(options);
    const Volume volume = inputVolume(options);
    for (const std::string& warning : volume.info.warnings) printWarning(options.files.value(0), warning);
    writeOutputVolume(volume, options);
}

} // namespace voxray
