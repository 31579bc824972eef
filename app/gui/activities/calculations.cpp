#include "app/gui/activities/calculations.hpp"

#include "app/files/mesh_file.hpp"
#include "app/files/surface_file.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/scene/calculation.hpp"
#include "app/scene/input_files.hpp"
#include "render/cleaning/layer_mesh.hpp"

namespace voxray {

Calculations::Calculations(Document& document, RenderThread& thread, QWidget& window)
    : document_(document), window_(window), device_(thread.siblingSupply()) {
    pool_.setMaxThreadCount(1); // they share the device
    connect(&document, &Document::opened, this, [this] { asked_.cancel(); });
}

void Calculations::calculate(const QString& expression) {
    using Outcome = std::variant<Solution, ExpressionError>;
    asked_.cancel();
    const QFuture<Outcome> task = startTask(pool_,
                                            [=, scene = document_.scene(), selected = document_.layerIndex(),
                                             device = device_](const Progress& progress) -> Outcome {
                                                try {
                                                    return solve(expression, scene, selected, device, progress);
                                                } catch (const ExpressionError& mistake) {
                                                    return mistake;
                                                }
                                            });
    const auto show = [=, this](const Outcome& outcome) {
        if (const auto* mistake = std::get_if<ExpressionError>(&outcome))
            return emit refused(expression, mistake->what(), mistake->column);
        const auto& solution = std::get<Solution>(outcome);
        const auto before = static_cast<int>(document_.scene().layers.size());
        document_.edit(tr("Calculate"), [&](Scene& scene) { addSolution(scene, solution); });
        if (std::ssize(document_.scene().layers) > before) document_.selectLayer(before);
        emit answered(solution.number);
        emit reported({}, solution.notices);
    };
    whenFinished(task, this, show, [=, this](const QString& message) { emit refused(expression, message, 0); });
    asked_ = QFuture<void>(task);
    emit started(tr("Calculating"), asked_);
}

void Calculations::labelThreshold() {
    calculate(thresholdExpressionOf(document_.scene(), document_.layerIndex()));
}

void Calculations::askToSaveMesh() {
    Layer layer = *document_.layer();
    // The surface lies where the Threshold slider says.
    if (showsTransfer(document_.scene().mode)) layer.isoValue = layer.transfer.threshold();
    askWhereToSave(window_, tr("Save Mesh"), stemOf(layer.source->path()), {tr("STL (*.stl)"), tr("PLY (*.ply)")},
                   [this, layer, scene = document_.scene()](const QString& path) { saveMesh(scene, layer, path); });
}

void Calculations::saveMesh(const Scene& scene, const Layer& layer, const QString& path) {
    const auto write = [=, device = device_](const Progress& progress) {
        requireSpared(scene, {path});
        const Mesh mesh = meshOf(scene, layer, device, progress);
        writeMesh(mesh, path, unitOf(scene).toStdString());
        return tr("Saved %1 triangles in %2").arg(mesh.triangles.size()).arg(path);
    };
    follow(tr("Saving %1").arg(QFileInfo(path).fileName()), startTask(pool_, write),
           [this](const QString& summary) { emit reported(summary); });
}

void Calculations::askToSaveSurface() {
    const SplineSurface surface = unrollingOf(document_.scene().curved.sweep)->surface;
    askWhereToSave(window_, tr("Save Surface"), stemOf(document_.path()) + "-surface", {tr("Spline surface (*.json)")},
                   [this, surface](const QString& path) {
                       try {
                           requireSpared(document_.scene(), {path});
                           writeSurface(surface, path);
                           emit reported(tr("Saved %1").arg(path));
                       } catch (const Error& error) {
                           emit failed(error.what());
                       }
                   });
}

} // namespace voxray
