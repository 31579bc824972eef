#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/terminal.hpp"
#include "app/options/device_from_options.hpp"

namespace voxray {

void runRender(const Options& options) {
    requireExportName(options);
    if (options.picture.frames && !options.picture.movie) throw UsageError("--frames needs --movie");
    TerminalProgress progress("Rendering");
    ComputeOptions compute = options.compute;
    compute.beforeCompiling = progress.kernelCounter();
    const DeviceSupply device = deviceSupplyFor(compute);
    const Scene scene = inputScene(options, device);
    Renderer renderer(device(), compute.render);
    exportScene(renderer, scene, options.picture, options.output, progress.callback(), options.team);
}

} // namespace voxray
