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
    const auto statistics = options.layer ? statisticsOf : statisticsOfAll;
    const StatisticsTable table =
        statistics(scene, chosenLayer(options, scene), device, TerminalProgress("Measuring").callback());
    for (std::size_t index = 0; index < scene.layers.size() && !options.view.has("kind"); ++index)
        if (const Layer& layer = scene.layers[index]; layer.isVisible && mayHoldLabels(layer))
            printWarning(QString::fromStdString(layer.name),
                         QString("it may be a label map, but is measured as values; say which with --kind %1:labels or "
                                 "--kind %1:values")
                             .arg(index + 1)
                             .toStdString());
    const auto lacksValues = [](const StatisticsRow& row) {
        return !row.measured.isEmpty() && row.statistics.voxels > 0 && row.statistics.range.isEmpty();
    };
    if (const auto row = std::ranges::find_if(table.rows, lacksValues); row != table.rows.end())
        printWarning(row->layer, (row->region + " lies where " + row->measured + " has no values").toStdString());
    printResult(textOfTable(table));
}

} // namespace voxray
