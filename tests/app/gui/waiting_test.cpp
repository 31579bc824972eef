#include "app/gui/dialogs/export_dialog.hpp"
#include "app/project/compiling/compiler_pool.hpp"
#include "app/project/compiling/likely_scenes.hpp"
#include "app/project/compiling/scene_programs.hpp"
#include "render/host_projection.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QScopeGuard>
#include <QSignalSpy>
#include <QSpinBox>
#include <QStandardPaths>
#include <set>

namespace voxray::waiting_test {

/// Makes a wait for the compiler last for as long as a test likes.
struct CompilerGate {
    std::atomic<bool> isShut = false;

    ComputeOptions options() {
        return {.beforeCompiling = [this] { isShut.wait(true); }, .compilers = makeCompilerPool()};
    }
    void open() {
        isShut = false;
        isShut.notify_all();
    }
};

ViewScene sceneIn(const Project& project, Pane pane) {
    return sceneOf(project, viewOf(project, pane));
}

std::set<std::string> textsOf(const std::vector<ProgramSource>& programs) {
    std::set<std::string> texts;
    for (const ProgramSource& program : programs) texts.insert(program.text);
    return texts;
}

double shareOfUnlikePixels(const QImage& one, const QImage& other) {
    double unlike = 0;
    for (int y = 0; y < one.height(); ++y)
        for (int x = 0; x < one.width(); ++x)
            unlike += differenceBetween(one.copy(x, y, 1, 1), other.copy(x, y, 1, 1)) > 8 ? 1 : 0;
    return unlike / one.width() / one.height();
}

class WaitingTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cubes_ = folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
    const QString wide_ = folder_.write("wide_32x32x16_int16.raw", twoCubes());
    std::optional<Scratch> cache_;

    static Project opened(const QStringList& files, const QMap<QString, QString>& settings = {}) {
        return openProject({.paths = files, .view = viewOf(settings)}, {}).project;
    }

private Q_SLOTS:
    // Each test begins as a first start does. PoCL keeps its own cache, which spares the time.
    void initTestCase() {
        const QString usual = QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/pocl/kcache";
        if (qEnvironmentVariableIsEmpty("POCL_CACHE_DIR")) qputenv("POCL_CACHE_DIR", QFile::encodeName(usual));
    }
    void init() { qputenv("XDG_CACHE_HOME", QFile::encodeName(cache_.emplace().path())); }

    void standInLacksTheProgramsOfItsScene() {
        const Device device = deviceSupplyFor({})();
        for (const QStringList& files : {QStringList{cubes_}, QStringList{cubes_, wide_}})
            for (RenderScene& scene : likelyNextScenes(opened(files))) {
                const std::set<std::string> foreseen = textsOf(programsLackedFor(standInFor(scene), device, {}));
                QVERIFY(!foreseen.empty());
                scene.cinematic.samples = 1;
                QVERIFY(foreseen == textsOf(programsLackedFor(scene, device, {})));
            }
    }

    void likelyScenesCoverEachModeAndTheSlices() {
        const Device device = deviceSupplyFor({})();
        std::set<std::string> foreseen;
        for (const RenderScene& scene : likelyNextScenes(opened({cubes_})))
            foreseen.merge(textsOf(programsLackedFor(standInFor(scene), device, {})));
        for (const char* mode : {"composite", "mip", "minip", "average", "iso", "cinematic"})
            for (const Pane pane : {Pane::Volume, Pane::Coronal}) {
                const RenderScene scene = sceneIn(opened({cubes_}, {{"mode", mode}}), pane).uncleaned;
                QVERIFY2(std::ranges::includes(foreseen, textsOf(programsLackedFor(standInFor(scene), device, {}))),
                         mode);
            }
    }

    void programCompiledInTheBackgroundIsLackedNoMore() {
        const Device device = deviceSupplyFor({})();
        const std::vector<ProgramSource> programs = programsLackedFor({}, device, {});
        QCOMPARE(programs.size(), 1U);
        CompilerPool compilers;
        compilers.compileInBackground(device.info(), programs[0]);
        QVERIFY(programsLackedFor({}, device, {}).empty());

        compilers.compile(device.info(), {.text = "no program"}); // which is for the device to report
        compilers.stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, compilers.compile(device.info(), {.text = "another"}));
    }

    void viewGoesOnWhileAnotherWaitsForItsKernels() {
        Project project = opened({cubes_});
        CompilerGate gate;
        RenderThread thread(gate.options());
        const auto release = qScopeGuard([&] { gate.open(); });
        FramePacer slice(thread, 0, true), volume(thread, 1, true);
        slice.setScene(sceneIn(project, Pane::Axial));
        slice.setFullSize({32, 32});
        QVERIFY(eventually([&] { return slice.isSettled(); }));

        gate.isShut = true;
        const QSignalSpy stalls(&volume, &FramePacer::stalled);
        volume.setScene(sceneIn(project, Pane::Volume));
        volume.setFullSize({32, 32});
        QVERIFY(eventually([&] { return !stalls.isEmpty(); }));
        slice.setScene(sceneIn(project, Pane::Coronal));
        QVERIFY(eventually([&] { return slice.isSettled(); }));
        QVERIFY(volume.isBehind() && !volume.isSettled());

        gate.open();
        QVERIFY(eventually([&] { return volume.isSettled(); }));
        const QFuture<BuildCount> builds = thread.withRenderer<BuildCount>(
            [](ViewRenderer& renderer, const Progress&) { return renderer.device().builds(); });
        QCOMPARE(builds.result().fromSource, 0);
    }

    void placeholderStandsInUntilTheFirstFrame() {
        CompilerGate gate{.isShut = true};
        DrivenWindow window({.files = {cubes_}, .compute = gate.options()});
        const auto release = qScopeGuard([&] { gate.open(); });
        const QSignalSpy frames(&window.viewport(), &Viewport::frameShown);
        const QImage& placeholder = window.viewport().placeholder().picture();
        QVERIFY(eventually([&] { return !placeholder.isNull(); }));
        QVERIFY(placeholder.pixel(placeholder.rect().center()) != placeholder.pixel(0, 0));
        const QImage first = placeholder;
        window.trigger("turnLeft");
        QVERIFY(eventually([&] { return placeholder != first; }));
        QVERIFY(frames.isEmpty() && !window.views().isSettled());

        gate.open();
        QVERIFY(window.shows(cubes_));
        QVERIFY(placeholder.isNull());
    }

    void projectionOnTheHostIsTheDevicesButForEdges() {
        const Device device = deviceSupplyFor({})();
        Project project = opened({cubes_}, {{"mode", "mip"}, {"range", "0,250"}});
        project.views.camera = turned(project.views.camera, {20, 10});
        project.views.slices.crosshair = project.layers[0].placed().worldFromVoxel * glm::dvec4(27, 15, 27, 1);
        project.cuts.cropFrom.z = 0.5;
        project.rendering.background = {0, 0, 1, 1};
        const glm::ivec2 size(120, 90);
        // A mirrored picture would exceed these.
        const std::map<Pane, double> limits{
            {Pane::Volume, 0.1}, {Pane::Axial, 0.03}, {Pane::Coronal, 0.06}, {Pane::Sagittal, 0.03}};
        for (const auto& [pane, limit] : limits) {
            const QImage rough = imageOf(projectOnHost(sceneIn(project, pane).uncleaned, size).value());
            const QImage exact = renderedOn(device, project, size, pane);
            const double unlike = shareOfUnlikePixels(rough, exact);
            QVERIFY2(unlike < limit, qPrintable(QString::number(unlike)));
        }
    }

    void viewsGoOnDuringAnExport() {
        const Scratch folder;
        DrivenWindow window({.files = {cubes_}});
        QVERIFY(window.shows(cubes_));
        window.trigger("exportMovie");
        const auto* dialog = window.awaitDialog<ExportDialog>();
        dialog->findChild<QSpinBox*>("frames")->setValue(10'000);
        dialog->findChild<QAbstractButton*>("save")->click();
        window.chooseFile(folder.path("turn.png"));
        QVERIFY(eventually([&] { return !QDir(folder.path()).isEmpty(); }));
        const QImage before = window.viewport().grabFramebuffer();
        window.trigger("turnLeft");
        QVERIFY(window.settles());
        QVERIFY(window.viewport().grabFramebuffer() != before);
        QVERIFY(!window.close()); // it asks about the export that is still being written
    }
};

ADD_SUITE(waiting, runWindowTests<WaitingTest>);

} // namespace voxray::waiting_test

#include "waiting_test.moc"
