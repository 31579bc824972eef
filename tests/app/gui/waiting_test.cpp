#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/display/precompiler.hpp"
#include "app/project/compiling/compiler_pool.hpp"
#include "app/project/compiling/likely_scenes.hpp"
#include "app/project/compiling/scene_programs.hpp"
#include "compute/volume/computed_source.hpp"
#include "render/coarse_copies.hpp"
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
    std::atomic<int> arrivals = 0;

    ComputeOptions options(const Allowance& allowance = {}) {
        const auto arrive = [this] {
            ++arrivals;
            isShut.wait(true);
        };
        return {.allowance = allowance, .beforeCompiling = arrive, .compilers = makeCompilerPool()};
    }
    void open() {
        isShut = false;
        isShut.notify_all();
    }
};

/// Too little for `largeCubes`.
const Allowance scantMemory{1 << 20, 0};

/// `twoCubes`, four times as wide.
QByteArray largeCubes() {
    const QByteArray small = twoCubes();
    QByteArray voxels;
    for (int index = 0; index < 128 * 128 * 128; ++index)
        voxels.append(small[index / 4 % 32 + index / 512 % 32 * 32 + index / 65536 * 1024]);
    return voxels;
}

ViewScene sceneIn(const Project& project, Pane pane) {
    return sceneOf(project, viewOf(project, pane));
}

std::set<std::string> textsOf(const std::vector<ProgramSource>& programs) {
    std::set<std::string> texts;
    for (const ProgramSource& program : programs) texts.insert(program.text);
    return texts;
}

std::set<std::string> foreseenFor(const ViewScene& scene, const Device& device) {
    return textsOf(programsLackedForView(standInFor(scene, device), device, {}));
}

BuildCount buildsOn(RenderThread& thread) {
    BuildCount builds;
    thread.inTurn([&](ViewRenderer& renderer) { builds = renderer.device().builds(); });
    return builds;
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
    const QString large_ = folder_.write("large_128x128x128_uint8.raw", largeCubes());
    std::optional<Scratch> cache_;

    static Project opened(const QStringList& files, const QMap<QString, QString>& settings = {},
                          const Allowance& allowance = {}) {
        return openProject({.paths = files, .input = {.allowance = allowance}, .view = viewOf(settings)}, {}).project;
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
            for (ViewScene& scene : likelyNextScenes(opened(files))) {
                const std::set<std::string> foreseen = foreseenFor(scene, device);
                QVERIFY(!foreseen.empty());
                scene.uncleaned.cinematic.samples = 1;
                QVERIFY(foreseen == textsOf(programsLackedForView(scene, device, {})));
            }
    }

    void likelyScenesCoverEachModeAndTheSlices() {
        const Device device = deviceSupplyFor({})();
        std::set<std::string> foreseen;
        for (const ViewScene& scene : likelyNextScenes(opened({cubes_}))) foreseen.merge(foreseenFor(scene, device));
        for (const char* mode : {"composite", "mip", "minip", "average", "iso", "cinematic"})
            for (const Pane pane : {Pane::Volume, Pane::Coronal}) {
                const ViewScene scene = sceneIn(opened({cubes_}, {{"mode", mode}}), pane);
                QVERIFY2(std::ranges::includes(foreseen, foreseenFor(scene, device)), mode);
            }
    }

    void programCompiledInTheBackgroundIsLackedNoMore() {
        const Device device = deviceSupplyFor({})();
        const std::vector<ProgramSource> programs = programsLackedForPicture({}, device, {});
        QCOMPARE(programs.size(), 1U);
        CompilerPool compilers;
        compilers.compileInBackground(device.info(), programs[0]);
        QVERIFY(programsLackedForPicture({}, device, {}).empty());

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
        QCOMPARE(buildsOn(thread).fromSource, 0);
    }

    void kernelsOfBricksAndCleanupsAreForeseen() {
        Project cleaned = opened({cubes_});
        cleaned.layers[0].cleanups = {componentFilterFor(cleaned.layers[0], Mode::Composite, 0)};
        for (const Project& project : {opened({large_}, {}, scantMemory), cleaned}) {
            CompilerGate gate;
            RenderThread thread(gate.options(scantMemory));
            const QFuture<void> compiling = thread.precompiler().prepare(sceneIn(project, Pane::Volume));
            QVERIFY(eventually([&] { return compiling.isFinished(); }));
            QVERIFY(gate.arrivals.exchange(0) > 0);

            FramePacer volume(thread, 0, true);
            const QSignalSpy failures(&volume, &FramePacer::failed);
            volume.setScene(sceneIn(project, Pane::Volume));
            volume.setFullSize({256, 256});
            QVERIFY(eventually([&] { return volume.isSettled(); }));
            QVERIFY(failures.isEmpty());
            QCOMPARE(gate.arrivals, 0);
        }
    }

    void workThatLacksAnUnforeseenKernelMakesWay() {
        Project project = opened({large_});
        CompilerGate gate;
        RenderThread thread(gate.options({.memoryBytes = 3 << 20}));
        const auto release = qScopeGuard([&] { gate.open(); });
        FramePacer slice(thread, 0, true), volume(thread, 1, true);
        slice.setScene(sceneIn(project, Pane::Axial));
        slice.setFullSize({32, 32});
        QVERIFY(eventually([&] { return slice.isSettled(); }));
        thread.precompiler().prepare(sceneIn(project, Pane::Volume)).waitForFinished();

        gate.isShut = true;
        gate.arrivals = 0;
        const ViewScene average = sceneIn(opened({cubes_}, {{"mode", "average"}}), Pane::Volume);
        const QFuture<QImage> picture = thread.withRenderer<QImage>([&](ViewRenderer& renderer, const Progress&) {
            return imageOf(renderer.picture(average.uncleaned, {8, 8}));
        });
        const QSignalSpy failures(&volume, &FramePacer::failed);
        // It seems to be of the kind that was prepared, but takes bricks.
        const QString longer = folder_.write("longer_128x128x256_uint8.raw", largeCubes().repeated(2));
        volume.setScene(sceneIn(opened({longer}), Pane::Volume));
        volume.setFullSize({256, 256});
        QVERIFY(eventually([&] { return gate.arrivals == 2; }));
        slice.setScene(sceneIn(project, Pane::Coronal));
        QVERIFY(eventually([&] { return slice.isSettled(); }));
        QVERIFY(!picture.isFinished() && !volume.isSettled());

        gate.open();
        QVERIFY(eventually([&] { return volume.isSettled() && picture.isFinished(); }));
        QVERIFY(failures.isEmpty() && !picture.result().isNull());
        QCOMPARE(buildsOn(thread).fromSource, 0);
    }

    void placeholderShowsStreamedAndCleanedScenes() {
        Project streamed = opened({large_}, {{"mode", "mip"}, {"range", "0,250"}}, scantMemory);
        QVERIFY(streamed.layers[0].field()->pyramid);
        Project lassoed = opened({large_}, {{"mode", "mip"}, {"range", "0,250"}}), filtered = lassoed;
        addLasso(lassoed, {{0, -2}, {2, -2}, {2, 2}, {0, 2}}, true);
        filtered.layers[0].cleanups = {ComponentFilter{{{50, 255}}, 0}};
        const Device device = deviceSupplyFor({})();
        const glm::ivec2 size(120, 90);
        const QImage uncleaned = renderedOn(device, streamed, size);
        RenderThread thread({.compilers = makeCompilerPool()});
        for (const Project* project : {&streamed, &lassoed, &filtered}) {
            Placeholder placeholder(Pane::Volume, thread);
            placeholder.ask(*project, size);
            QVERIFY(eventually([&] { return !placeholder.picture().isNull(); }));
            const double unlike = shareOfUnlikePixels(placeholder.picture(), renderedOn(device, *project, size));
            QVERIFY2(unlike < 0.1, qPrintable(QString::number(unlike)));
            if (project != &streamed) QVERIFY(unlike < shareOfUnlikePixels(placeholder.picture(), uncleaned) / 1.5);
        }
    }

    void coarseCopyOfAHugeFieldLiesWhereThatDoes() {
        // Each voxel is its slice's number, less its row's.
        std::atomic<int> slicesRead = 0;
        const Volume huge =
            computedVolume({.type = ElementType::Int16, .size = {200, 300, 6000}}, [&](const VoxelBox& box) {
                slicesRead += box.size.z;
                Array voxels(ElementType::Int16, shapeOf(box));
                const HostEdit<std::int16_t> values = voxels.edit<std::int16_t>();
                for (int row = 0; row < box.size.y * box.size.z; ++row)
                    std::ranges::fill(values.span().subspan(std::size_t{1} * row * box.size.x, box.size.x),
                                      box.origin.z + row / box.size.y - box.origin.y - row % box.size.y);
                return voxels;
            });
        const RenderScene scene{.layers = {{.field = std::make_shared<const Field>(Field{.volume = huge})}}};
        CoarseCopies copies;
        const RenderLayer coarse = copies.substitutedIn(scene).layers[0];
        QVERIFY(slicesRead < 300);
        for (const glm::dvec3 voxel : {glm::dvec3(0), glm::dvec3(7, 100, 31), glm::dvec3(coarse.placed().size - 1)}) {
            const glm::dvec3 point = coarse.worldFromVoxel * glm::dvec4(voxel, 1);
            QVERIFY(std::abs(valueAt(coarse.field->volume, {}, voxel).value() - (point.z - point.y)) <= 1);
        }
        QVERIFY(copies.substitutedIn(scene).layers[0] == coarse);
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

    void viewsGoOnDuringAnExport_data() {
        QTest::addColumn<int>("megabytes");
        QTest::newRow("small") << 100;
        QTest::newRow("too large to hold twice") << 4;
        QTest::newRow("streamed") << 1;
    }

    void viewsGoOnDuringAnExport() {
        QFETCH(int, megabytes);
        const Scratch folder;
        DrivenWindow window(
            {.files = {large_}, .compute = {.allowance = {static_cast<std::size_t>(megabytes) << 20, 0}}});
        QVERIFY(window.shows(large_));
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
