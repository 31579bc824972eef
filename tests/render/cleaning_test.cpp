#include "app/project/cleaning/cleaner.hpp"
#include "app/project/defaults/layers.hpp"
#include "app/project/operations/mesh.hpp"
#include "app/project/view_renderer.hpp"
#include "compute/objects/shapes.hpp"
#include "tests/compute/meshes.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <atomic>

namespace voxray::cleaning_test {

bool isInBox(glm::dvec3 point, glm::dvec3 centre, double half) {
    return glm::all(glm::lessThan(glm::abs(point - centre), glm::dvec3(half)));
}

/// Cubes of 12³, 6³ and 2³ voxels, side by side along x.
double threeCubes(glm::dvec3 world) {
    return isInBox(world, {-10, 0, 0}, 6)  ? 300
           : isInBox(world, {5, 0, 0}, 3)  ? 500
           : isInBox(world, {15, 0, 0}, 1) ? 700
                                           : -1000;
}

Layer cubesLayer(ElementType type = ElementType::Int16) {
    VolumeInfo info = centredGrid({40, 20, 20});
    info.type = type;
    return {.payload = valuesOf(sampled(info, threeCubes)),
            .appearance = {.transfer = TransferFunction({{-100, red, 0}, {0, red, 1}}), .isoValue = -350}};
}

std::array<bool, 3> cubesSeenIn(const Project& project) {
    const auto shows = [&](double x) { return seenAt(project, {x, 0, 0}).r > 0.5; };
    return {shows(-10), shows(5), shows(15)};
}

/// A rippled ball over several tiles, the last of which are not whole.
Layer ripplesLayer(ElementType type, int timepoints = 1) {
    VolumeInfo info = centredGrid({75, 41, 67});
    info.type = type;
    info.timepoints = timepoints;
    const Volume volume = madeVolume(info, [](glm::ivec3 voxel, FieldIndex field) {
        const bool isInBall = glm::distance(glm::dvec3(voxel), {37, 20, 33}) < 36 - 9 * field.timepoint;
        return isInBall ? std::round(70 + 50 * std::sin(voxel.x * 0.3) * std::cos(voxel.z * 0.2 + voxel.y * 0.1)) : 0;
    });
    return {.payload = valuesOf(fieldOf(volume)),
            .appearance = {.transfer = TransferFunction({{60, red, 0}, {120, white, 0.5}}), .greyRange = {{0, 120}}}};
}

/// Every step, then undo down to none, redo, and another step in place of the last. They differ in what shows.
std::vector<Project> historyOf(Project project) {
    std::vector<Project> states{project};
    for (const double x : {-0.4, -0.1, 0.2}) {
        addLasso(project, {{x, x}, {x + 0.3, x}, {x, x + 0.4}}, true);
        states.push_back(project);
    }
    addCleanup(project.layers[0], ComponentFilter{{{100, 120}}, 0});
    states.push_back(project);
    addLasso(project, {{-0.5, -0.5}, {0.5, -0.4}, {0, 0.5}}, false);
    states.push_back(project);
    for (const int state : {4, 3, 2, 1, 0, 1, 2, 5, 1}) states.push_back(project = states[state]);
    addLasso(project, {{0, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
    states.push_back(project);
    return states;
}

/// Counts its reads.
struct StreamedSource final : VoxelSource {
    explicit StreamedSource(Volume whole) : volume(std::move(whole)) {}

    Array read(const VoxelBox& box) const override {
        ++reads;
        return volume.source->read(box);
    }
    bool isStreamed() const override { return true; }

    Volume volume;
    mutable std::atomic<int> reads = 0;
};

class CleaningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLassoHidesTheVoxelsThatShowWithinIt() {
        for (const bool isOrthographic : {false, true}) {
            Layer layer{.payload =
                            valuesOf(sampled(centredGrid({31, 27, 23}, slantedGrid()), [](glm::dvec3) { return 1; }))};
            layer.placement = {.turnDegrees = {10, 20, 30}, .shift = {3, 0, -2}};
            Project project = projectWith(layer);
            project.views.camera = {
                .distance = 60, .azimuthDegrees = 40, .elevationDegrees = -25, .isOrthographic = isOrthographic};
            // An L, whose end runs on past its start.
            addLasso(project,
                     {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0}, {0, 0}, {0, 0.5}, {-0.5, 0.5}, {-0.5, -0.5}, {0.2, -0.5}},
                     isOrthographic);
            const VolumeField shown = shownOf(project.layers[0], 0, std::nullopt, testDevice);
            const std::vector<Complex> found = valuesOf(shown.volume);
            int inside = 0, at = 0;
            volumeOfWorld(layer.placed(), [&](glm::dvec3 world) {
                const glm::dvec2 place = *placeOf(project.views.camera, world),
                                 offLine = glm::abs(place - glm::round(2.0 * place) / 2.0);
                const bool isInside =
                    std::max(std::abs(place.x), std::abs(place.y)) < 0.5 && std::min(place.x, place.y) < 0;
                inside += isInside ? 1 : 0;
                if (std::isnan(found[at++].real()) != (isInside == isOrthographic) &&
                    std::min(offLine.x, offLine.y) > 1e-3)
                    inside = -1'000'000;
                return 0;
            });
            QVERIFY(inside > 1000);
        }
    }

    void hiddenComponentsAreGoneInEveryMode() {
        for (const Mode mode : {Mode::Composite, Mode::Isosurface, Mode::Maximum, Mode::Average}) {
            Project project = projectWith(cubesLayer(), mode);
            Layer& layer = project.layers[0];
            layer.appearance.greyRange = {-1000, -900};
            QCOMPARE(cubesSeenIn(project), (std::array{true, true, true}));
            addCleanup(layer, componentFilterFor(layer, mode, 216));
            QCOMPARE(cubesSeenIn(project), (std::array{true, true, false}));
            addCleanup(layer, componentFilterFor(layer, mode, 0));
            QCOMPARE(cubesSeenIn(project), (std::array{true, false, false}));
            layer.cleanups = {componentFilterFor(layer, mode, 217)};
            QCOMPARE(cubesSeenIn(project), (std::array{true, false, false}));
        }
    }

    void aSeriesThatBeginsBlankGetsItsAppearanceFromLater() {
        const Volume cubes = cubesLayer(ElementType::Float32).field()->volume;
        const Layer series = layerOf(resultOf("stack_time(0 * a, a)", {cubes}), valuesKind, 0);
        QVERIFY(series.appearance.transfer == layerOf(cubes, valuesKind, 0).appearance.transfer);
    }

    void aSieveSeesWhatALassoHasLeft() {
        Project project = projectWith(cubesLayer());
        const double edge = -5 / project.views.camera.halfHeightAtTarget(); // leaves one slice of 144 voxels
        addLasso(project, {{-9, -9}, {edge, -9}, {edge, 9}, {-9, 9}}, true);
        addCleanup(project.layers[0], componentFilterFor(project.layers[0], project.rendering.mode, 0));
        QCOMPARE(cubesSeenIn(project), (std::array{false, true, false}));
        QCOMPARE(seenAt(project, {-4.5, 0, 0}).a, 0);
    }

    void whereEveryValueShowsHiddenVoxelsAreGaps() {
        Project project = projectWith(cubesLayer());
        project.layers[0].appearance.transfer = fog(red, 0.5);
        addLasso(project, {{0, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
        QCOMPARE(cubesSeenIn(project), (std::array{true, false, false}));
    }

    void ofLabelsOnlyTheVisibleOnesFormComponents() {
        Layer layer = layerOf(cubesLayer().field()->volume, labelsKind, 0);
        std::vector<Label> labels = *layer.labels(); // −1000, 0, 300, 500, 700
        labels[0].isVisible = labels[2].isVisible = false;
        setLabels(layer, labels);
        addCleanup(layer, componentFilterFor(layer, Mode::Composite, 0));
        std::vector<double> counted;
        for (const ObjectShape& shape : shapesOfLabels(shownOf(layer, 0, unseenValueOf(layer, {}), testDevice), 5, 0))
            counted.push_back(shape.voxels);
        QCOMPARE(counted, (std::vector{8.0, 1728.0, 216.0}));
    }

    // Marching cubes bevels a cube of n voxels a side, at its edges and its corners.
    void aMeshIsOfWhatTheSceneShows() {
        Project project = projectWith(cubesLayer(), Mode::Isosurface);
        Layer& layer = project.layers[0];
        layer.placement.scale = 2;
        addCleanup(layer, componentFilterFor(layer, project.rendering.mode, 0));
        const double bevelled = 12 * 12 * 12 - 12 * 11 / 8.0 - 8 * (1 / 8.0 - 1 / 48.0);
        const Mesh whole = meshOf(project, layer, testDevice);
        QVERIFY(isClosed(whole));
        VERIFY_NEAR(volumeWithin(whole), 8 * bevelled, 1e-3);
        project.cuts.planes = {{{0, 0, 0}, {0, 0, 3}}};
        VERIFY_NEAR(volumeWithin(meshOf(project, layer, testDevice)), 4 * bevelled, 0.01 * bevelled * 4);
        layer.appearance.isoValue = 900;
        VERIFY_ERROR("no surface", meshOf(project, layer, testDevice));
    }

    void eachFieldOfAStreamedVolumeIsReadOnce() {
        VolumeInfo info = centredGrid({70, 2, 2});
        info.channels = info.timepoints = 2;
        const auto valueOf = [](FieldIndex field) { return 1.0 + field.channel + 2 * field.timepoint; };
        const auto source = std::make_shared<const StreamedSource>(
            madeVolume(info, [&](glm::ivec3, FieldIndex field) { return valueOf(field); }));
        Project project = projectWith(solidOf(fieldOf({info, source}), red));
        Cleaner cleaner(testDevice());
        source->reads = 0;
        for (const double left : {0.3, 0.0}) {
            addLasso(project, {{left, -9}, {9, -9}, {9, 9}, {left, 9}}, true);
            cleaner.applied(sceneOf(project, viewOf(project, Pane::Volume)));
        }
        QCOMPARE(source->reads.load(), 1);

        const Volume all =
            cleaner.cleaned({info, source}, countedUpTo(2), countedUpTo(2), cleaningOf(project.layers[0]), -5);
        const auto expected = [&](glm::ivec3 voxel, FieldIndex field) { return voxel.x < 35 ? valueOf(field) : -5; };
        VERIFY_VALUES(all, valuesOf(madeVolume(info, expected)), 0);
        QCOMPARE(source->reads.load(), 1 + 4);
    }

    void afterStrokesUndoAndRedoThePictureIsAFreshRenderers_data() {
        QTest::addColumn<QString>("variant");
        QTest::addColumn<Tracer>("tracer");
        const std::vector<Tracer> tracers = tracersOf(testDevice());
        for (const Tracer tracer : tracers) QTest::newRow(std::string(nameOf(tracer)).c_str()) << "" << tracer;
        for (const char* variant : {"gaps", "shadows", "paths", "two views", "two layers", "series", "bricks"})
            QTest::newRow(variant) << variant << tracers.front();
    }

    void afterStrokesUndoAndRedoThePictureIsAFreshRenderers() {
        QFETCH(QString, variant);
        QFETCH(Tracer, tracer);
        Project start = projectWith(ripplesLayer(ElementType::Int16, variant == "series" ? 2 : 1));
        if (variant == "gaps") start.layers[0].appearance.transfer = fog(red, 0.02);
        if (variant == "shadows") start.rendering.isShaded = start.rendering.lighting.castsShadows = true;
        if (variant == "paths") start.rendering = {.mode = Mode::Cinematic, .cinematic = {.samples = 1}};
        if (variant == "two views") start.rendering.mode = Mode::Minimum; // whose fill is not the slices'
        if (variant == "two layers") {
            start = projectOfLayers({start.layers[0], start.layers[0]});
            start.layers[1].isCut = false;
            start.layers[1].appearance.density = 0.05;
        }
        const Device device = variant == "bricks" ? Device(fastestDevice(), {.memoryLimit = 200'000}) : testDevice();
        const Volume& original = start.layers[0].field()->volume;
        const std::vector<Complex> before = valuesOf(original);

        ViewRenderer renderer(device, {.tracer = tracer});
        const auto shownBy = [](ViewRenderer& one, const Project& project, Pane pane) {
            return drawn(one, one.cleaned(sceneOf(project, viewOf(project, pane))), {40, 40}).colours;
        };
        const auto isAsFresh = [&](const Project& project, Pane pane) {
            ViewRenderer fresh(device, {.tracer = tracer});
            return shownBy(renderer, project, pane) == shownBy(fresh, project, pane);
        };
        Project last = start;
        for (Project project : historyOf(start)) {
            if (variant == "series") project.views.timepoint = project.layers[0].cleanups.size() == 4 ? 1 : 0;
            QVERIFY(isAsFresh(project, Pane::Volume));
            if (variant == "two views") QVERIFY(isAsFresh(last, Pane::Coronal) && isAsFresh(project, Pane::Coronal));
            last = project;
        }
        QCOMPARE(renderer.overviewOf(sceneOfPane(last)) > 0, variant == "bricks");
        QVERIFY(shownBy(renderer, last, Pane::Volume) != shownBy(renderer, start, Pane::Volume));
        QVERIFY(valuesOf(original) == before);
    }

    void aResultBecomesALayerWithoutLeavingTheDevice_data() {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<bool>("isInBuffer");
        QTest::newRow("floats") << "a * 0.5" << false;
        QTest::newRow("floats in a buffer") << "a * 0.5" << true;
        QTest::newRow("signed integers") << "max(a, 0)" << false;
        QTest::newRow("complex") << "(a + 1000) * (3 + 4i)" << true;
        QTest::newRow("a mask") << "a > 0" << true;
    }

    void aResultBecomesALayerWithoutLeavingTheDevice() {
        QFETCH(QString, expression);
        QFETCH(bool, isInBuffer);
        VolumeInfo info = centredGrid({320, 200, 160}, glm::dmat3(0.125));
        info.type = ElementType::Int16;
        const Volume result =
            resultOf(expression.toStdString(), {sampled(info, threeCubes)->volume}, copying_.sibling());
        const LayerKind kind = result.info.type == ElementType::UInt8 ? labelsKind : valuesKind;
        Renderer renderer(copying_, {.tracer = isInBuffer ? Tracer::Buffer : Tracer::Image});

        const Traffic before = copying_.traffic();
        const Picture picture = drawn(renderer, projectWith(layerOf(result, kind, 0)), {24, 24});
        // The summary's cells and sample go to and fro, and they do not grow with the volume.
        QVERIFY(copying_.traffic().up - before.up + copying_.traffic().down - before.down < info.voxelCount() / 3);
        const Volume onHost = volumeInMemory(result.info, result.source->read({.size = info.size}));
        const Picture expected = drawn(renderer, projectWith(layerOf(onHost, kind, 0)), {24, 24});
        QVERIFY(std::ranges::any_of(picture.colours, [](glm::dvec4 colour) { return colour.a > 0.1; }));
        for (std::size_t pixel = 0; pixel < picture.colours.size(); ++pixel)
            VERIFY_COLOUR(picture.colours[pixel], expected.colours[pixel], 1e-3);
    }

private:
    Device copying_ = copyingDevice();
};

ADD_SUITE(cleaning, runTests<CleaningTest>);

} // namespace voxray::cleaning_test

#include "cleaning_test.moc"
