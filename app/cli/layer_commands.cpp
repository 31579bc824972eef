// The commands that take something other than a picture from one layer of a scene.
#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/terminal.hpp"
#include "app/files/mesh_file.hpp"
#include "app/options/device_from_options.hpp"
#include "app/scene/source.hpp"
#include "app/scene/statistics_table.hpp"
#include "render/cleaning/layer_mesh.hpp"

namespace voxray {
namespace {

std::size_t chosenLayer(const Options& options, const Scene& scene) {
    if (!options.layer) return lastVisibleLayerOf(scene);
    if (*options.layer > std::ssize(scene.layers))
        throw UsageError(QString("--layer: expected a layer from 1 to %1").arg(scene.layers.size()));
    return *options.layer - 1;
}

} // namespace

void runMesh(const Options& options) {
    if (!namesMesh(options.output))
        throw UsageError("name the file to write with -o, and a name that ends in .stl or .ply");
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Scene scene = inputScene(options, device);
    const Mesh mesh =
        meshOf(scene, scene.layers[chosenLayer(options, scene)], device, TerminalProgress("Meshing").callback());
    writeMesh(mesh, options.output, unitOf(scene).toStdString());
}

void runStats(const Options& options) {
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Scene scene = inputScene(options, device);
    const StatisticsTable table =
        statisticsOf(scene, chosenLayer(options, scene), device, TerminalProgress("Measuring").callback());
    printResult(textOfTable(table));
}

} // namespace voxray
