// The commands that take something other than a picture from one layer of a project.
#include "app/cli/commands.hpp"

#include "app/cli/input.hpp"
#include "app/cli/terminal.hpp"
#include "app/project/compute_options.hpp"
#include "app/project/files/mesh_file.hpp"
#include "app/project/operations/measure.hpp"
#include "app/project/operations/mesh.hpp"

namespace voxray {
namespace {

std::size_t chosenLayer(const Options& options, const Project& project) {
    if (!options.layer) return lastVisibleLayerOf(project);
    if (*options.layer > std::ssize(project.layers))
        throw UsageError(QString("--layer: expected a layer from 1 to %1").arg(project.layers.size()));
    return *options.layer - 1;
}

} // namespace

void runMesh(const Options& options) {
    if (!namesMesh(options.output))
        throw UsageError("name the file to write with -o, and a name that ends in .stl or .ply");
    const DeviceSupply device = deviceSupplyFor(options.compute);
    const Project project = inputProject(options, device);
    saveMesh(project, project.layers[chosenLayer(options, project)], options.output, device, options.mesh,
             TerminalProgress("Meshing").callback());
}

void runStats(const Options& options) {
    const DeviceSupply device = deviceSupplyFor(options.compute);
    Project project = inputProject(options, device);
    project.world.showsRas = options.takesRas;
    const auto setsTimepoint = [](const Edit& edit) { return edit.setting->name == "timepoint"; };
    const StatisticsRequest request{.layer = chosenLayer(options, project),
                                    .takesAllValues = !options.layer,
                                    .takesAllTimepoints = std::ranges::none_of(options.view.edits, setsTimepoint)};
    const RegionTable table = statisticsOf(project, request, device, TerminalProgress("Measuring").callback());
    for (std::size_t index = 0; index < project.layers.size() && !decides(options.view.edits, Chosen::Kind); ++index)
        if (const Layer& layer = project.layers[index]; layer.isVisible && mayHoldLabels(layer))
            printMessage("warning: " + QString::fromStdString(layer.name) +
                         QString(": it may be a label map, but is measured as values; say which with --kind %1:labels "
                                 "or --kind %1:values")
                             .arg(index + 1));
    const auto lacksValues = [](const RegionRow& row) {
        return row.shape() != nullptr && row.values() != nullptr && row.values()->each[row.at].range.isEmpty();
    };
    if (const auto row = std::ranges::find_if(table.rows(), lacksValues); row != table.rows().end())
        printMessage("warning: " + row->regions->layer + ": " +
                     table.column("region")->text(row - table.rows().begin()) + " lies where " + row->values()->title +
                     " has no values");
    formatTable(table.columns(), table.allRows(), options.asJson ? TableFormat::Json : TableFormat::Tsv, printVerbatim);
}

} // namespace voxray
