#include "app/gui/activities/scanning.hpp"

#include "app/gui/activities/scene_saver.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/file_dialogs.hpp"
#include "app/gui/dialogs/scan_dialog.hpp"
#include "app/gui/panels/iteration_dock.hpp"
#include "app/gui/remembered.hpp"
#include "app/gui/widgets/extent.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layers/values.hpp"
#include "app/project/operations/open.hpp"
#include "app/project/operations/reconstruct.hpp"
#include "app/project/operations/simulate.hpp"

#include <QElapsedTimer>
#include <QMainWindow>
#include <QScopedValueRollback>

namespace voxray {
namespace {

Camera wholeViewOf(const Project& project) {
    return framingWhole(openingView(gridOf(project)), extentOf(project), 1.2);
}

} // namespace

Scanning::Scanning(Document& document, RenderThread& thread, QWidget& view)
    : document_(document), thread_(thread), view_(view) {
    connect(&document, &Document::opened, this, [this] {
        if (isOpening_) return;
        if (std::exchange(replaced_, std::nullopt)) running_.cancel();
        if (!running_.isRunning()) delete iterations_;
    });
}

void Scanning::offer(const ScanFiles& files, const QString& path) {
    auto* dialog = new ScanDialog(files, thread_.siblingSupply(), *view_.window());
    connect(dialog, &QDialog::accepted, this, [=, this] {
        settleUnsavedWork(document_, *view_.window(),
                          [this, path, chosen = dialog->files()] { reconstruct(chosen, path); });
    });
    connect(dialog, &QDialog::rejected, this, [this] {
        if (document_.layer() == nullptr) emit leftEmpty();
    });
    openOnce(dialog);
}

void Scanning::askForProjections() {
    askForPaths(*view_.window(), tr("Projections, or Their Geometry"), QFileDialog::ExistingFiles, {},
                [this](const QStringList& paths) {
                    std::optional<ScanFiles> files = findScan(paths.front());
                    if (!files) {
                        files = findScan(QFileInfo(paths.front()).path()).value_or(ScanFiles{});
                        files->projections = paths;
                    }
                    offer(*files, pathStandingFor(paths));
                });
}

void Scanning::reconstruct(const ScanFiles& files, const QString& path) {
    running_.cancel();
    delete iterations_;
    const auto ownRun = std::make_shared<QFuture<void>>();
    const auto isStopped = std::make_shared<std::atomic<bool>>(false);
    const QFuture<Layer> task = startTask(pool_, [=, this, device = thread_.siblingSupply()](const Progress& progress) {
        const auto inWindow = [&](std::function<void()> show) {
            QMetaObject::invokeMethod(this, [ownRun, show = std::move(show)] {
                if (!ownRun->isCanceled()) show();
            });
        };
        const auto planned = [&](const ScanPlan& plan) {
            if (plan.method == Method::Fdk) return;
            inWindow([=, this] {
                delete iterations_;
                iterations_ = new IterationDock(*static_cast<QMainWindow*>(view_.window()));
                connect(iterations_, &IterationDock::stopped, this, [isStopped] { *isStopped = true; });
            });
        };
        // With their number, a scene gives the same volume wherever the iterations stopped.
        ScanSettings settings = files.settings;
        const auto iterated = [&](const Iteration& iteration) {
            settings.reconstruction.iterating.iterations = iteration.number;
            inWindow([=, this] {
                if (iterations_) iterations_->add(iteration);
            });
            return !*isStopped;
        };
        const auto layerOfVolume = [&](Volume volume) {
            return layerOf(std::make_shared<const Source>(
                               Source{.paths = files.projections, .volume = std::move(volume), .scan = settings}),
                           valuesKind, 0);
        };
        QElapsedTimer clock;
        clock.start();
        qint64 nextLook = 0;
        const auto look = [&](const std::function<Volume()>& soFar) {
            const qint64 before = clock.elapsed();
            if (before < nextLook) return;
            // Its streaks have both signs, which would otherwise choose the appearance.
            Layer layer = withPreset(layerOfVolume(soFar()), "solid");
            layer.name = "Unfinished";
            // Looking may take a fifth of the time.
            nextLook = clock.elapsed() + std::max<qint64>(4 * (clock.elapsed() - before), 150);
            inWindow([=, this] { showVolume(layer, path, false); });
        };
        const ReconstructionRequest request{files, {.allowance = thread_.options().allowance}};
        return layerOfVolume(reconstructScan(request, device, progress, {planned, look, iterated}));
    });
    running_ = *ownRun = follow(tr("Reconstructing"), task, [=, this](const Layer& layer) {
        showVolume(layer, path, true);
        if (iterations_) iterations_->finish();
        addRecentFile(path);
        emit opened(noticesOf({&layer, 1}));
    });
    auto* watcher = new QFutureWatcher<void>(this);
    connect(watcher, &QFutureWatcherBase::finished, this, [=, this] {
        if (ownRun->isCanceled() && !running_.isRunning()) withdraw();
        watcher->deleteLater();
    });
    watcher->setFuture(running_);
}

void Scanning::showVolume(const Layer& layer, const QString& path, bool isWhole) {
    Project project = document_.project();
    if (!replaced_) {
        replaced_ = {project, document_.path()};
        const Project old = std::exchange(project, projectOf({layer}));
        project.rendering.background = old.rendering.background;
        if (old.views.layout == Layout::Four) project.views.layout = Layout::Four;
        project.annotations.overlays = windowOverlays;
        project.views.camera = wholeViewOf(project);
        project.views.slices = framingSlices(project);
    }
    const bool isAsFramed = project.views.camera == wholeViewOf(project);
    project.layers.clear();
    addLayers(project, {layer});
    if (isWhole && isAsFramed) project.views.camera = framingVisible(project, widthOverHeightOf(view_));
    const QScopedValueRollback isOwn(isOpening_, true);
    document_.open(std::move(project), path);
    if (!isWhole) return;
    replaced_.reset();
    document_.markUnsaved(layer.source);
}

// A volume that lacks views would pass for the object.
void Scanning::withdraw() {
    delete iterations_;
    const std::optional<std::pair<Project, QString>> old = std::exchange(replaced_, std::nullopt);
    if (old && !old->first.layers.empty()) return document_.open(old->first, old->second);
    if (old) emit leftEmpty();
}

void Scanning::askToSimulate() {
    askWhereToSave(*view_.window(), tr("Save the Simulated Projections"),
                   stemOf(document_.layer()->source->path()) + "-scan", {tr("MetaImage (*.mha)")},
                   [this](const QString& path) { simulate(path); });
}

void Scanning::simulate(const QString& path) {
    simulating_.cancel();
    const QFuture<QString> task =
        startTask(pool_, [path, layer = *document_.layer(), timepoint = document_.project().views.timepoint,
                          device = thread_.siblingSupply()](const Progress& progress) {
            return simulateScan(device(), layer, timepoint, path, progress);
        });
    simulating_ = follow(tr("Simulating a scan"), task, [=, this](const QString& matrices) {
        offer({{path}, {.geometry = {.file = matrices}, .calibration = {.whiteLevel = 0}}}, matrices);
    });
}

} // namespace voxray
