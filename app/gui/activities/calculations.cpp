#include "app/gui/activities/calculations.hpp"

#include "app/gui/activities/recipe_draft.hpp"
#include "app/gui/activities/segmenter.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/mesh_dialog.hpp"
#include "app/gui/remedies.hpp"
#include "app/project/operations/calculate.hpp"
#include "app/project/operations/mesh.hpp"
#include "app/project/operations/save.hpp"

namespace voxray {

Calculations::Calculations(Document& document, RenderThread& thread, QWidget& window)
    : document_(document), window_(window), device_(thread.siblingSupply()),
      draft_(std::make_unique<RecipeDraft>(document, pool_, device_)) {
    pool_.setMaxThreadCount(1); // they share the device
    connect(&document, &Document::opened, this, [this] { asked_.cancel(); });
    connect(draft_.get(), &Activity::started, this, &Activity::started);
    connect(draft_.get(), &Activity::reported, this, &Activity::reported);
    connect(draft_.get(), &Activity::failed, this, &Activity::failed);
}

Calculations::~Calculations() {
    asked_.cancel();
}

void Calculations::calculate(const QString& expression) {
    using Outcome = std::variant<Solution, ExpressionError>;
    asked_.cancel();
    const QFuture<Outcome> task = startTask(pool_,
                                            [=, project = document_.project(), selected = document_.layerIndex(),
                                             device = device_](const Progress& progress) -> Outcome {
                                                try {
                                                    return solve(expression, project, selected, device, progress);
                                                } catch (const ExpressionError& mistake) {
                                                    return mistake;
                                                }
                                            });
    const auto show = [=, this](const Outcome& outcome) {
        if (const auto* mistake = std::get_if<ExpressionError>(&outcome))
            return emit refused(expression, inWindowTerms(*mistake), mistake->column);
        const auto& solution = std::get<Solution>(outcome);
        const auto before = static_cast<int>(document_.project().layers.size());
        document_.edit(tr("Calculate"), [&](Project& project) { addSolution(project, solution); });
        if (std::ssize(document_.project().layers) > before) document_.selectLayer(before);
        emit answered(solution.number);
        emit reported({}, solution.notices);
    };
    whenFinished(task, this, show, [=, this](const QString& message) { emit refused(expression, message, 0); });
    asked_ = QFuture<void>(task);
    emit started(tr("Calculating"), asked_);
}

void Calculations::labelThreshold() {
    calculate(thresholdExpressionOf(document_.project(), document_.layerIndex()));
}

void Calculations::askToSaveMesh() {
    segmenterOf(document_).withdrawPreview();
    const Layer layer = *document_.layer();
    askForMeshOptions(layer, window_, [this, layer, project = document_.project()](const MeshOptions& options) {
        askWhereToSave(window_, tr("Save Mesh"), stemOf(layer.source->path()), {tr("STL (*.stl)"), tr("PLY (*.ply)")},
                       [=, this](const QString& path) { saveMesh(project, layer, options, path); });
    });
}

void Calculations::saveMesh(const Project& project, const Layer& layer, const MeshOptions& options,
                            const QString& path) {
    const auto write = [=, device = device_](const Progress& progress) {
        const std::size_t triangles = voxray::saveMesh(project, layer, path, device, options, progress);
        return tr("Saved %1 triangles in %2").arg(triangles).arg(path);
    };
    follow(tr("Saving %1").arg(QFileInfo(path).fileName()), startTask(pool_, write),
           [this](const QString& summary) { emit reported(summary); });
}

void Calculations::askToSaveSurface() {
    askWhereToSave(window_, tr("Save Surface"), stemOf(document_.path()) + "-surface", {tr("Spline surface (*.json)")},
                   [this, project = document_.project()](const QString& path) {
                       try {
                           saveSurface(project, path);
                           emit reported(tr("Saved %1").arg(path));
                       } catch (const Error& error) {
                           emit failed(inWindowTerms(error));
                       }
                   });
}

} // namespace voxray
