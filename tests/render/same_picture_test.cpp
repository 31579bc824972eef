#include "render/raycaster/device_classification.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::same_picture_test {

constexpr glm::ivec2 size{93, 71};
constexpr Mode allModes[] = {Mode::Composite, Mode::Maximum, Mode::Minimum, Mode::Average, Mode::Isosurface};

/// Blobs from 0 to 100 with much space between them; some are cut by the volume's faces.
std::shared_ptr<const Field> blobs(unsigned seed, ElementType type = ElementType::UInt16) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> place(-28, 28), radius(2, 12);
    std::vector<glm::dvec4> all(14);
    for (glm::dvec4& blob : all) blob = {place(random), place(random), place(random), radius(random)};
    VolumeInfo grid = centredGrid({61, 50, 43}, {1, 0.1, 0, 0, 1.1, 0, 0.2, 0, 1.4});
    grid.type = type;
    grid.rescale = {sizeInBytes(type) == 1 ? 0.5 : 0.01, type == ElementType::Int16 ? 50.0 : 0.0};
    return sampled(grid, [&](glm::dvec3 point) {
        double value = 0;
        for (const glm::dvec4& blob : all)
            value = std::max(value, 100 - 100 * std::pow(glm::distance(point, glm::dvec3(blob)) / blob.w, 2));
        return value;
    });
}

Project sceneOf(const std::shared_ptr<const Field>& field, Mode mode) {
    const TransferFunction ramp({{15, {0.8, 0.2, 0.1}, 0}, {40, {0.9, 0.7, 0.5}, 0.2}, {90, {1, 1, 1}, 0.8}});
    Project project = projectWith(
        {.payload = valuesOf(field), .appearance = {.transfer = ramp, .isoValue = 35, .greyRange = {{0, 100}}}}, mode);
    project.views.camera = framingWhole({.azimuthDegrees = 33, .elevationDegrees = 21}, extentOf(project), 1.4);
    project.rendering.isShaded = true;
    return project;
}

TransferFunction randomTransfer(std::mt19937& random) {
    std::uniform_real_distribution<double> unit;
    std::vector<TransferPoint> points(8);
    for (TransferPoint& point : points)
        point = {110 * unit(random) - 5, {unit(random), unit(random), 1}, random() % 3 == 0 ? unit(random) : 0};
    points.push_back({50, {1, 0, 0}, 0.5});
    return TransferFunction(points);
}

class SamePictureTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void everyTracerAgrees_data() {
        QTest::addColumn<Tracer>("tracer");
        for (const Tracer tracer : {Tracer::Image, Tracer::Portable, Tracer::Avx2, Tracer::Avx512})
            QTest::newRow(std::string(nameOf(tracer)).c_str()) << tracer;
    }
    void everyTracerAgrees() {
        QFETCH(Tracer, tracer);
        if (std::ranges::count(tracersOf(testDevice()), tracer) == 0) QSKIP("this device cannot run that tracer");
        Renderer plain(testDevice(), {Tracer::Buffer}), forced(testDevice(), {tracer});
        std::vector<Project> scenes;
        for (const Mode mode : allModes) scenes.push_back(sceneOf(blobs(1), mode));
        for (const ElementType type : {ElementType::UInt8, ElementType::Int16, ElementType::Float32})
            scenes.push_back(sceneOf(blobs(2, type), Mode::Composite));
        for (const Project& project : scenes) {
            // A texture unit's weights have 8 bits, which can move a pixel across a surface's outline.
            const double least = tracer != Tracer::Image ? 70 : project.rendering.mode == Mode::Isosurface ? 30 : 48;
            VERIFY_ALIKE(drawn(plain, project, size), drawn(forced, project, size), least);
            QCOMPARE(forced.tracer(), tracer);
        }
    }

    void skippingChangesNoPixel() {
        Renderer skipping(testDevice()), plodding(testDevice(), {.skipsEmptySpace = false});
        std::mt19937 random(7);
        std::uniform_real_distribution<double> unit;
        int compared = 0;
        for (unsigned round = 0; round < 40; ++round) {
            Project project = sceneOf(blobs(round / 10), allModes[round % 2 == 0 ? 0 : round / 2 % 5]);
            project.layers[0].appearance.transfer = randomTransfer(random);
            project.layers[0].appearance.isoValue = 5 + 60 * unit(random);
            project.layers[0].appearance.greyRange = {{20 * unit(random), 90}};
            project.rendering.stepInVoxels = 0.2 + 2 * unit(random);
            project.views.camera.azimuthDegrees = round % 7 == 0 ? 90 : 360 * unit(random);
            project.views.camera.elevationDegrees = round % 7 == 0 ? 0 : 360 * unit(random);
            project.views.camera.isOrthographic = round % 3 == 0;
            if (round % 6 == 4) project.views.camera.distance = 20; // inside
            const double decibels = decibelsBetween(drawn(skipping, project, size), drawn(plodding, project, size));
            if (std::isnan(decibels)) continue; // the random look shows nothing
            QVERIFY2(decibels >= 90, qPrintable(QString("round %1 agrees to %2 dB").arg(round).arg(decibels)));
            ++compared;
        }
        QVERIFY(compared >= 35);
    }

    void distanceMapHoldsTheDistanceToTheNearestVisibleBlock() {
        std::mt19937 random(3);
        for (const glm::ivec3 blocks : {glm::ivec3(150, 5, 3), {3, 90, 4}, {18, 2, 90}, {40, 21, 19}}) {
            std::vector<glm::ivec3> lit(3);
            for (glm::ivec3& block : lit) block = glm::ivec3(random() >> 1, random() >> 1, random() >> 1) % blocks;
            // A voxel in the middle of a block shows in no other.
            const auto specks = [&](glm::dvec3 voxel) {
                return std::ranges::count(lit, (voxel - 2.0) / 4.0, [](glm::ivec3 one) { return glm::dvec3(one); });
            };
            const DeviceField field(testDevice(), sampled({.type = ElementType::UInt8, .size = 4 * blocks}, specks),
                                    tracersOf(testDevice()), {});
            DeviceClassification classification(field, {.transfer = TransferFunction({{0.4, red, 0}, {1, red, 1}})}, 0);
            const std::span<const std::uint8_t> map =
                classification.distanceMap(testDevice(), field).read<std::uint8_t>();
            for (int row = 0; row < blocks.y * blocks.z; ++row) {
                for (int x = 0; x < blocks.x; ++x) {
                    int nearest = kernel::maxBlockDistance;
                    for (const glm::ivec3 block : lit) {
                        const glm::ivec3 away = glm::abs(block - glm::ivec3(x, row % blocks.y, row / blocks.y));
                        nearest = std::min(nearest, std::max({away.x, away.y, away.z}));
                    }
                    QCOMPARE(map[row * field.grid().paddedBlocksX + x], nearest);
                }
            }
        }
    }

    void skippingFollowsAnEditedTransferFunction() {
        Project project = sceneOf(blobs(3), Mode::Composite);
        Renderer renderer(testDevice());
        const TransferFunction given = project.layers[0].appearance.transfer;
        // Enough edits that old maps are reused, and returns to looks that are still cached.
        for (const double threshold : {80.0, 5.0, -20.0, 60.0, 70.0, 10.0, 75.0, 10.0, 0.0, 70.0, 80.0, 0.0}) {
            project.layers[0].appearance.transfer = given.withThreshold(threshold);
            VERIFY_ALIKE(drawn(renderer, project, 2 * size), drawn(project, 2 * size, {.skipsEmptySpace = false}), 90);
        }
    }

    void aThinShellShowsNoRingsFromSharedLight() {
        const auto shell = [](glm::dvec3 point) { return 100 * std::exp(-std::pow(glm::length(point) - 24, 2) / 2); };
        const Project project = sceneOf(sampled(centredGrid(glm::ivec3(60)), shell), Mode::Composite);
        VERIFY_ALIKE(drawn(project, size), drawn(project, size, {.lightsEverySample = true}), 45);
    }

    void sharedLightIsNearlyLightingEverySample() {
        Project project = sceneOf(blobs(4), Mode::Composite);
        for (const double density : {0.002, 0.006, 0.05, 1.0, 5.0}) {
            project.layers[0].appearance.density = density;
            VERIFY_ALIKE(drawn(project, size), drawn(project, size, {.lightsEverySample = true}), 40);
        }
    }

    void faintMaterialNeedsOneSampleAVoxelEvenIfItIsNoise() {
        std::mt19937 random(3);
        std::uniform_real_distribution<double> any(0, 100);
        Project project =
            sceneOf(sampled(centredGrid(glm::ivec3(96)), [&](glm::dvec3) { return any(random); }), Mode::Composite);
        project.rendering.isShaded = false;
        project.layers[0].appearance.transfer =
            TransferFunction({{30, red, 0}, {40, red, 0.0104}, {60, green, 0.0104}, {70, blue, 0.0104}});
        const double decibels =
            decibelsBetween(drawn(project, size), drawn(project, size, {.lightsEverySample = true}));
        QVERIFY2(decibels > 40 && decibels < 70, qPrintable(QString::number(decibels)));
    }

    void aTileIsAPartOfTheWhole() {
        const Project project = sceneOf(blobs(5), Mode::Composite);
        Renderer renderer(testDevice());
        const Picture whole = drawn(renderer, project, size),
                      tile = drawn(renderer, project, size, {{{17, 9}, {50, 45}}});
        Picture cut{tile.size, {}, {}};
        for (int y = 0; y < 45; ++y)
            for (int x = 0; x < 50; ++x) cut.colours.push_back(whole.at(x + 17, y + 9));
        VERIFY_ALIKE(tile, cut, 90);
    }

    void placeAndUnitOfTheWorldDoNotMatter() {
        const Project usual = sceneOf(blobs(6), Mode::Composite);
        for (const double unit : {1e-9, 1e6}) {
            Volume volume = usual.layers[0].field()->volume;
            for (int axis = 0; axis < 3; ++axis) volume.info.worldFromVoxel[axis] *= unit;
            volume.info.worldFromVoxel[3] = {3e7 * unit, -1e7 * unit, 0, 1};
            VERIFY_ALIKE(drawn(sceneOf(fieldOf(volume), Mode::Composite), size), drawn(usual, size), 60);
        }
    }

    void aVolumePastTheImageSizeIsReadFromABuffer() {
        const int length = static_cast<int>(testDevice().info().maxImage3d[0]) + 1;
        const VolumeInfo grid = centredGrid({length, 3, 3}, {1.0 / length, 0, 0, 0, 0.3, 0, 0, 0, 0.3});
        const Layer layer{.payload = valuesOf(sampled(grid, [](glm::dvec3 point) { return point.x; })),
                          .appearance = {.greyRange = {{-0.5, 0.5}}}};
        Renderer renderer(testDevice(), {Tracer::Image});
        const Picture picture = drawn(renderer, projectWith(layer, Mode::Maximum), {21, 21});
        QCOMPARE(renderer.tracer(), Tracer::Buffer);
        for (int x = 5; x < 16; ++x)
            VERIFY_NEAR(picture.at(x, 10).r, 0.5 + picture.placeOf(x, 10).x * grid.boundingRadius(), 0.002);
    }

    void volumesOfOneVoxelAcrossAreDrawn() {
        for (const glm::ivec3 extent : {glm::ivec3(1), glm::ivec3(1, 5, 5), glm::ivec3(5, 1, 5), glm::ivec3(5, 5, 1)}) {
            const Layer layer{.payload = valuesOf(sampled(centredGrid(extent), [](glm::dvec3) { return 3; })),
                              .appearance = {.transfer = TransferFunction({{0, {1, 1, 1}, 0.25}})}};
            Project project = projectWith(layer);
            project.rendering.isShaded = true;
            VERIFY_NEAR(drawn(project, {1, 1}).middle().a, 1 - std::pow(0.75, extent.y), 0.002);
        }
    }

    void aCancelledPictureLeavesTheRendererUsable() {
        const Project project = sceneOf(blobs(8), Mode::Composite);
        Renderer renderer(testDevice());
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 renderer.picture(sceneOfPane(project), size, [](double) { throw Cancelled(); }));
        VERIFY_ALIKE(drawn(renderer, project, size), drawn(project, size), 90);
        VERIFY_ERROR("16384", renderer.picture(sceneOfPane(project), {16385, 1}));
    }
};

ADD_SUITE(same_picture, runTests<SamePictureTest>);

} // namespace voxray::same_picture_test

#include "same_picture_test.moc"
