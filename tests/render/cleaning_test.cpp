#include "compute/volume/regions.hpp"
#include "render/cleaning/cleaner.hpp"
#include "render/cleaning/layer_mesh.hpp"
#include "render/defaults/layers.hpp"
#include "tests/compute/meshes.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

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
    return {.field = sampled(info, threeCubes),
            .transfer = TransferFunction({{-100, red, 0}, {0, red, 1}}),
            .isoValue = -350};
}

std::array<bool, 3> cubesSeenIn(const Scene& scene) {
    const auto shows = [&](double x) { return seenAt(scene, {x, 0, 0}).r > 0.5; };
    return {shows(-10), shows(5), shows(15)};
}

class CleaningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aLassoHidesTheVoxelsThatShowWithinIt() {
        for (const bool isOrthographic : {false, true}) {
            Layer layer{.field = sampled(centredGrid({31, 27, 23}, slantedGrid()), [](glm::dvec3) { return 1; })};
            layer.placement = {.turnDegrees = {10, 20, 30}, .shift = {3, 0, -2}};
            Scene scene = sceneWith(layer);
            scene.camera = {
                .distance = 60, .azimuthDegrees = 40, .elevationDegrees = -25, .isOrthographic = isOrthographic};
            // An L, whose end runs on past its start.
            addLasso(scene,
                     {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0}, {0, 0}, {0, 0.5}, {-0.5, 0.5}, {-0.5, -0.5}, {0.2, -0.5}},
                     isOrthographic);
            const VolumeField shown = shownOf(scene.layers[0], 0, std::nullopt, testDevice);
            const std::vector<Complex> found = valuesOf(shown.volume);
            int inside = 0, at = 0;
            volumeOfWorld(layer.placed(), [&](glm::dvec3 world) {
                const glm::dvec2 place = *placeOf(scene.camera, world),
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

    void hiddenPiecesAreGoneInEveryMode() {
        for (const Mode mode : {Mode::Composite, Mode::Isosurface, Mode::Maximum, Mode::Average}) {
            Scene scene = sceneWith(cubesLayer(), mode);
            Layer& layer = scene.layers[0];
            layer.greyRange = {-1000, -900};
            QCOMPARE(cubesSeenIn(scene), (std::array{true, true, true}));
            addCleanup(layer, Sieve{matterOf(layer, mode), 216});
            QCOMPARE(cubesSeenIn(scene), (std::array{true, true, false}));
            addCleanup(layer, Sieve{matterOf(layer, mode)});
            QCOMPARE(cubesSeenIn(scene), (std::array{true, false, false}));
            layer.cleanups = {Sieve{matterOf(layer, mode), 217}};
            QCOMPARE(cubesSeenIn(scene), (std::array{true, false, false}));
        }
    }

    void aSeriesThatBeginsBlankGetsItsLookFromLater() {
        const Volume cubes = cubesLayer(ElementType::Float32).field->volume;
        const Layer series = layerOf(resultOf("stack_time(0 * a, a)", {cubes}), LayerKind::Values, 0);
        QVERIFY(series.transfer == layerOf(cubes, LayerKind::Values, 0).transfer);
    }

    void aSieveSeesWhatALassoHasLeft() {
        Scene scene = sceneWith(cubesLayer());
        const double edge = -5 / scene.camera.halfHeightAtTarget(); // leaves one slice of 144 voxels
        addLasso(scene, {{-9, -9}, {edge, -9}, {edge, 9}, {-9, 9}}, true);
        addCleanup(scene.layers[0], Sieve{matterOf(scene.layers[0], scene.mode)});
        QCOMPARE(cubesSeenIn(scene), (std::array{false, true, false}));
        QCOMPARE(seenAt(scene, {-4.5, 0, 0}).a, 0);
    }

    void whereEveryValueShowsHiddenVoxelsAreGaps() {
        Scene scene = sceneWith(cubesLayer());
        scene.layers[0].transfer = fog(red, 0.5);
        addLasso(scene, {{0, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
        QCOMPARE(cubesSeenIn(scene), (std::array{true, false, false}));
    }

    void ofLabelsOnlyTheVisibleOnesAreSieved() {
        Layer layer = layerOf(cubesLayer().field->volume, LayerKind::Labels, 0);
        std::vector<Label> labels = *layer.labels; // −1000, 0, 300, 500, 700
        labels[0].isVisible = labels[2].isVisible = false;
        layer.labels = std::make_shared<const std::vector<Label>>(labels);
        addCleanup(layer, Sieve{matterOf(layer, Mode::Composite)});
        const std::vector<RegionStatistics> counted =
            statisticsOfLabels(shownOf(layer, 0, unseenValueOf(layer, {}), testDevice), 5, {});
        QCOMPARE((std::array{counted[1].voxels, counted[2].voxels, counted[3].voxels, counted[4].voxels}),
                 (std::array{8.0, 1728.0, 216.0, 0.0}));
    }

    // Marching cubes bevels a cube of n voxels a side, at its edges and its corners.
    void aMeshIsOfWhatTheSceneShows() {
        Scene scene = sceneWith(cubesLayer(), Mode::Isosurface);
        Layer& layer = scene.layers[0];
        layer.placement.scale = 2;
        addCleanup(layer, Sieve{matterOf(layer, scene.mode)});
        const double bevelled = 12 * 12 * 12 - 12 * 11 / 8.0 - 8 * (1 / 8.0 - 1 / 48.0);
        const Mesh whole = meshOf(scene, layer, testDevice);
        QVERIFY(isClosed(whole));
        VERIFY_NEAR(volumeWithin(whole), 8 * bevelled, 1e-3);
        scene.cuts.planes = {{{0, 0, 0}, {0, 0, 3}}};
        VERIFY_NEAR(volumeWithin(meshOf(scene, layer, testDevice)), 4 * bevelled, 0.01 * bevelled * 4);
        layer.isoValue = 900;
        VERIFY_ERROR("no surface", meshOf(scene, layer, testDevice));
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
        const LayerKind kind = result.info.type == ElementType::UInt8 ? LayerKind::Labels : LayerKind::Values;
        Renderer renderer(copying_, {.tracer = isInBuffer ? Tracer::Buffer : Tracer::Image});

        const Traffic before = copying_.traffic();
        const Picture picture = drawn(renderer, sceneWith(layerOf(result, kind, 0)), {24, 24});
        // The summary's cells and sample go to and fro, and they do not grow with the volume.
        QVERIFY(copying_.traffic().up - before.up + copying_.traffic().down - before.down < info.voxelCount() / 3);
        const Volume onHost = volumeInMemory(result.info, result.source->read({.size = info.size}));
        const Picture expected = drawn(renderer, sceneWith(layerOf(onHost, kind, 0)), {24, 24});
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
