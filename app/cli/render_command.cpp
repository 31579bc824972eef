#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/project/compute_options.hpp"

namespace voxray {

void runRender(const Options& options) {
    requireExportName(options);
    if (options.picture.frames && !options.picture.movie) throw UsageError("--frames needs --movie");
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Project project = inputProject(options, device);
    ViewRenderer renderer(device(), options.compute.render);
    printWarnings(exportProject(renderer, project, options.picture, options.output,
                                TerminalProgress("Rendering").callback(), options.communicator));
}

} // namespace voxray
