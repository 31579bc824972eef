#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/options/device_from_options.hpp"

namespace voxray {

void runRender(const Options& options) {
    requireExportName(options);
    if (options.picture.frames && !options.picture.movie) throw UsageError("--frames needs --movie");
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Scene scene = inputScene(options, device);
    Renderer renderer(device(), options.compute.render);
    const QStringList notices = exportScene(renderer, scene, options.picture, options.output,
                                            TerminalProgress("Rendering").callback(), options.team);
    for (const QString& notice : notices) printMessage("warning: " + notice);
}

} // namespace voxray
