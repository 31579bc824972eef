#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/project/compiling/compiler_pool.hpp"
#include "app/project/compiling/scene_programs.hpp"
#include "app/project/compute_options.hpp"

#include <future>

namespace voxray {
namespace {

/// Starts opening it now, so that the driver loads its compiler while the files are read.
DeviceSupply deviceOpenedMeanwhile(const ComputeOptions& options) {
    listDevices(); // drivers change the environment as they start, which no other thread may read then
    const std::shared_future<Device> opening = std::async(std::launch::async, [options] {
        Device device = deviceSupplyFor(options)();
        tracersOf(device);
        return device;
    });
    return [opening] { return opening.get(); };
}

void startCompilingFor(const Project& project, const Device& device, const ComputeOptions& options, int antialias) {
    if (!options.compilers) return;
    for (const PaneCell& cell : cellsOf(project)) {
        const ViewScene standIn = standInFor(sceneOf(project, viewOf(project, cell.pane)), device);
        options.compilers->start(device.info(), programsLackedForPicture(standIn, device, options.render, antialias));
    }
}

} // namespace

void runRender(const Options& options) {
    requireExportName(options);
    if (options.picture.frames && !options.picture.movie) throw UsageError("--frames needs --movie");
    ComputeOptions compute = options.compute;
    if (compute.localRank.count == 1) compute.compilers = makeCompilerPool(); // several ranks keep all cores busy
    const DeviceSupply device = deviceOpenedMeanwhile(compute);
    const Project project = inputProject(options, device, true);
    startCompilingFor(project, device(), compute, options.picture.antialias);
    ViewRenderer renderer(device(), compute.render);
    printWarnings(exportProject(renderer, project, options.picture, options.output,
                                TerminalProgress("Rendering").callback(), options.communicator));
}

} // namespace voxray
