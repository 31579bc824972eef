// Volumes that are too large for the memory limit, against the same volumes drawn whole.
#include "app/project/defaults/layers.hpp"
#include "app/project/views.hpp"
#include "compute/pyramid/building.hpp"
#include "compute/volume/boxes.hpp"
#include "render/progressive_renderer.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

#include <mutex>

namespace voxray::bricks_test {

constexpr glm::ivec2 size{93, 71};
/// It holds about a sixth of `ripples`, so a picture takes several passes.
constexpr std::size_t tinyLimit = 200'000;

Device deviceWith(std::size_t limit) {
    return Device(fastestDevice(), {.memoryLimit = limit});
}

VolumeInfo slantedBox(ElementType type = ElementType::UInt16) {
    VolumeInfo grid = centredGrid({131, 110, 90}, {1, 0.1, 0, 0, 1.1, 0, 0.2, 0, 1.4});
    grid.type = type;
    return grid;
}

/// From 0 to 100, with detail in every voxel, empty corners, and material on the faces.
double ripplesAt(glm::dvec3 point) {
    const double waves = std::sin(point.x / 7) * std::cos(point.y / 5) + std::sin(point.z / 9 + point.x / 11);
    return std::max(0.0, 100 - glm::dot(point, point) / 55) *
           (0.5 + 0.22 * waves + 0.05 * std::sin(2 * (point.x + point.y - point.z)));
}

const std::shared_ptr<const Field>& ripples() {
    static const auto field = sampled(slantedBox(), ripplesAt);
    return field;
}

Layer rippledLayer(const std::shared_ptr<const Field>& field = ripples()) {
    const TransferFunction ramp({{15, {0.8, 0.2, 0.1}, 0}, {40, {0.9, 0.7, 0.5}, 0.05}, {90, {1, 1, 1}, 0.6}});
    return {.payload = valuesOf(field),
            .appearance = {.transfer = ramp, .isoValue = 35, .greyRange = {{0, 100}}, .window = {{0, 100}}}};
}

Project framedProjectOf(const std::vector<Layer>& layers, Mode mode = Mode::Composite) {
    Project project = projectOfLayers(layers, mode);
    project.views.camera = framingWhole({.azimuthDegrees = 33, .elevationDegrees = 21}, extentOf(project), 1.4);
    project.rendering.isShaded = true;
    project.views.slices = framingSlices(project);
    return project;
}

Project changed(Project project, const std::function<void(Project&)>& change) {
    change(project);
    return project;
}

/// Streams a field, and counts how often each of its voxels is read once its pyramid is there.
class WatchedSource final : public VoxelSource {
public:
    explicit WatchedSource(Volume whole) : whole_(std::move(whole)), reads_(whole_.info.voxelCount()) {}

    Array read(const VoxelBox& box) const override {
        const std::lock_guard lock(mutex_);
        for (std::size_t index = 0; index < voxelsIn(box); ++index)
            ++reads_[indexIn(whole_.info.size, box.origin + cellIn(box.size, index))];
        return whole_.source->read(box);
    }
    bool isStreamed() const override { return true; }
    std::shared_ptr<const Pyramid> pyramid(FieldIndex field, Interpolation downsampling,
                                           const Progress& progress) const override {
        return std::make_shared<const Pyramid>(pyramidInMemory({whole_, field}, downsampling, 4096, 1 << 24, progress));
    }

    int readsOf(glm::ivec3 voxel) const { return reads_[indexIn(whole_.info.size, voxel)]; }

private:
    Volume whole_;
    mutable std::mutex mutex_;
    mutable std::vector<int> reads_;
};

class BricksTest : public QObject {
    Q_OBJECT

    const std::vector<Tracer> tracers_ = tracersOf(testDevice());
    // A texture unit's weights have only 8 bits.
    const Tracer exact_ = *std::ranges::find_if(tracers_, [](Tracer tracer) { return tracer != Tracer::Image; });
    Renderer whole_{testDevice(), {exact_}}, bricked_{deviceWith(tinyLimit)};

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void bricksGiveTheSamePicture_data() {
        QTest::addColumn<RenderScene>("scene");
        const Project plain = framedProjectOf({rippledLayer()});
        QTest::newRow("composite") << sceneOfPane(plain);
        QTest::newRow("mip") << sceneOfPane(framedProjectOf({rippledLayer()}, Mode::Maximum));
        QTest::newRow("minip") << sceneOfPane(
            changed(framedProjectOf({rippledLayer()}, Mode::Minimum), [](Project& project) {
                project.cuts = {.cropFrom = glm::dvec3(0.25), .cropTo = glm::dvec3(0.75)};
            }));
        QTest::newRow("average") << sceneOfPane(framedProjectOf({rippledLayer()}, Mode::Average));
        QTest::newRow("isosurface") << sceneOfPane(framedProjectOf({rippledLayer()}, Mode::Isosurface));
        QTest::newRow("from inside") << sceneOfPane(
            changed(plain, [](Project& project) { project.views.camera.distance = 20; }));
        QTest::newRow("long steps") << sceneOfPane(
            changed(plain, [](Project& project) { project.rendering.stepInVoxels = 5; }));
        QTest::newRow("cuts") << sceneOfPane(changed(plain, [](Project& project) {
            project.cuts = {.cropFrom = {0.2, 0, 0}, .planes = {{{0, -5, 3}, {0.3, -1, 0.4}}}};
        }));
        const Project tilted = changed(plain, [](Project& project) { project.views.slices.tiltDegrees = {10, 25, 0}; });
        QTest::newRow("slice") << sceneOfPane(tilted, Pane::Coronal);
        QTest::newRow("slab") << sceneOfPane(
            changed(tilted, [](Project& project) { project.views.slices.thickness = 12; }), Pane::Axial);
        QTest::newRow("unrolled") << sceneOfPane(changed(plain,
                                                         [](Project& project) {
                                                             project.views.curved.sweep = {
                                                                 .points = {{-40, 10, 0}, {0, -30, 0}, {40, 10, 0}},
                                                                 .reach = {-30, 30}};
                                                         }),
                                                 Pane::Unrolled);
        QTest::newRow("shadows") << sceneOfPane(changed(plain, [](Project& project) {
            project.rendering.lighting.castsShadows = project.rendering.lighting.occludesSky = true;
        }));
        QTest::newRow("gaps") << sceneOfPane(
            framedProjectOf({rippledLayer(sampled(slantedBox(ElementType::Float32), [](glm::dvec3 point) {
                return std::abs(point.x + point.z) < 6 ? NAN : ripplesAt(point);
            }))}));

        const Volume regions = volumeOfWorld(slantedBox(ElementType::UInt8), [](glm::dvec3 point) {
            return ripplesAt(point + 9.0) > 55 ? 1 + (point.x > 0) + 2 * (point.z > 0) : 0;
        });
        std::vector<Layer> both{rippledLayer(), layerOf(regions, labelsKind, 0)};
        both[1].appearance.hasBlocks = true; // smooth normals reach further than a brick's apron
        QTest::newRow("labels in values") << sceneOfPane(framedProjectOf(both));
        QTest::newRow("labels on a slice") << sceneOfPane(framedProjectOf(both), Pane::Axial);

        VolumeInfo coloured = slantedBox(ElementType::UInt8);
        coloured.channels = 3;
        const Volume colours = madeVolume(coloured, [](glm::ivec3 voxel, FieldIndex field) {
            return 2 * ripplesAt(glm::dvec3(voxel - 50 - 8 * field.channel));
        });
        QTest::newRow("colour") << sceneOfPane(framedProjectOf({layerOf(colours, colourKind, 0)}));
        QTest::newRow("channels") << sceneOfPane(framedProjectOf(layersOf(colours), Mode::Maximum));
    }
    void bricksGiveTheSamePicture() {
        QFETCH(RenderScene, scene);
        QCOMPARE(whole_.overviewOf(scene), 0);
        QVERIFY(bricked_.overviewOf(scene) > 0);
        VERIFY_ALIKE(drawn(whole_, scene, size), drawn(bricked_, scene, size), 60);
    }

    void everyTracerReadsBricks() {
        const Project project = framedProjectOf({rippledLayer()});
        for (const Tracer tracer : tracers_) {
            Renderer forced(deviceWith(tinyLimit), {tracer});
            VERIFY_ALIKE(drawn(whole_, project, size), drawn(forced, project, size), 60);
        }
    }

    void pathsThroughBricksAgreeWithinTheirNoise() {
        Project project = framedProjectOf({rippledLayer()}, Mode::Cinematic);
        project.rendering.cinematic = {.samples = 256, .denoises = false, .tone = Tone::Linear};
        const glm::ivec2 small(40, 30);
        const Picture truth = drawn(whole_, project, small);
        project.rendering.cinematic.samples = 8;
        Renderer roomier(deviceWith(5 * tinyLimit));
        QVERIFY(roomier.overviewOf(sceneOfPane(project)) > 0);
        const Picture noisy = drawn(roomier, project, small);
        VERIFY_ALIKE(truth, noisy, decibelsBetween(truth, drawn(whole_, project, small)) - 1);
        VERIFY_COLOUR(meanLightOf(noisy) / meanLightOf(truth), white, 0.05);
    }

    void aSmallLargestAllocationMeansBricks() {
        DeviceInfo cramped = fastestDevice();
        cramped.maxAllocationBytes = 1 << 20;
        Renderer renderer((Device(cramped)));
        const Project project = framedProjectOf({rippledLayer()});
        QVERIFY(renderer.overviewOf(sceneOfPane(project)) > 0);
        VERIFY_ALIKE(drawn(whole_, project, size), drawn(renderer, project, size), 60);
    }

    void hiddenBricksAreNeverReadAndEmptyOnesOnce() {
        VolumeInfo grid = centredGrid({160, 160, 160});
        grid.type = ElementType::UInt16;
        const auto source = std::make_shared<const WatchedSource>(
            volumeOfWorld(grid, [](glm::dvec3 point) { return point.y > 0 ? 1 : 0; }));
        Project project = projectWith(solidOf(fieldOf({grid, source}), white));
        for (const double azimuth : {0, 3, -3, 0}) {
            project.views.camera.azimuthDegrees = azimuth;
            VERIFY_COLOUR(drawn(bricked_, project, size).middle(), white, 0.01);
        }
        // They lie in no neighbour's apron.
        QCOMPARE(source->readsOf({84, 44, 84}), 1);
        QVERIFY(source->readsOf({84, 84, 84}) > 0);
        QCOMPARE(source->readsOf({84, 132, 84}), 0);
    }

    void aCoarsePictureComesFirstAndSharpensToTheExport() {
        Project project = framedProjectOf({rippledLayer()});
        project.rendering.isShaded = false;
        const glm::ivec2 large(280, 240);
        const Picture sharp = drawn(whole_, project, large);
        ProgressiveRenderer progressive;
        Refinement step = progressive.draft(bricked_, sceneOfPane(project), large, large);
        QVERIFY(step.lacksDetail && step.levelOfDetail > 1 && !step.isFinished);
        VERIFY_ALIKE(sharp, pictureOf(*step.frame), 15);
        Picture last;
        for (bool isContinued = false; !step.isFinished; isContinued = true) {
            step = progressive.refine(bricked_, sceneOfPane(project), large, isContinued);
            if (step.frame != nullptr) last = pictureOf(*step.frame);
            QCOMPARE(step.lacksDetail, !step.isFinished);
        }
        VERIFY_ALIKE(sharp, last, 60);
    }

    void aLevelLiesWhereItsVolumeDoes() {
        const glm::dvec3 centre(21, -9, 14);
        const auto ball = sampled(
            slantedBox(), [&](glm::dvec3 point) { return std::max(0.0, 100 - 4 * glm::distance(point, centre)); });
        const Project project = projectWith(rippledLayer(ball), Mode::Maximum);
        ProgressiveRenderer progressive;
        const Refinement draft = progressive.draft(bricked_, sceneOfPane(project), size, size);
        QVERIFY(draft.levelOfDetail >= 3); // so a level that began at the first voxel's centre would be 3.5 off
        VERIFY_NEAR(glm::distance(centroidOf(pictureOf(*draft.frame)) * project.views.camera.halfHeightAtTarget(),
                                  {centre.x, centre.z}),
                    0, 1);
    }

    void aPictureDrawnInTurnsIsNotSpoiledByTheFramesBetween() {
        const Project shadowed = changed(framedProjectOf({rippledLayer()}), [](Project& project) {
            project.rendering.lighting.castsShadows = project.rendering.lighting.occludesSky = true;
        });
        Project cinematic = framedProjectOf({rippledLayer()}, Mode::Cinematic);
        cinematic.rendering.cinematic = {.samples = 2, .denoises = false, .tone = Tone::Linear};
        Renderer lender(deviceWith(5 * tinyLimit));
        for (const Project& project : {shadowed, cinematic}) {
            RenderScene exported = sceneOfPane(project);
            exported.hasSilhouettes = true; // which must go on from one tile to the next
            RenderScene viewed = sceneOfPane(shadowed);
            ProgressiveRenderer view;
            const auto drawView = [&] {
                viewed.camera.azimuthDegrees += 50;
                view.draft(lender, viewed, size, size);
            };
            const Array alone = lender.picture(exported, size);
            drawView();
            const int setUps = lender.setUpCount();
            int turns = 0;
            Renderer borrower(lender, [&](const std::function<void()>& piece) {
                ++turns;
                drawView();
                piece();
            });
            QVERIFY(std::ranges::equal(borrower.picture(exported, size).bytes(), alone.bytes()));
            QVERIFY(turns > 2);
            QCOMPARE(borrower.setUpCount(), setUps); // it has no voxels of its own
        }
    }

    void viewsOfDifferentLayersKeepTheirBricks() {
        RenderScene one =
            sceneOfPane(framedProjectOf({rippledLayer(), rippledLayer(sampled(slantedBox(), ripplesAt))}));
        RenderScene other = one;
        one.layers[0].isVisible = other.layers[1].isVisible = false;
        Renderer renderer(deviceWith(5 * tinyLimit));
        const auto setUpsAfterARound = [&] {
            for (const RenderScene& scene : {one, other}) renderer.picture(scene, glm::ivec2(8));
            return renderer.setUpCount();
        };
        for (int round = 0; round < 2; ++round) setUpsAfterARound();
        QCOMPARE(setUpsAfterARound(), setUpsAfterARound());
    }

    void aCancelledPictureDoesNotSpoilTheNext() {
        const Project project = framedProjectOf({rippledLayer()});
        Frame frame;
        int reports = 0;
        const Progress cancel = [&](double) {
            if (++reports == 40) throw Cancelled();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, bricked_.draw(sceneOfPane(project), size, {.size = size}, frame, cancel));
        VERIFY_ALIKE(drawn(whole_, project, size), drawn(bricked_, project, size), 60);
    }
};

ADD_SUITE(bricks, runTests<BricksTest>);

} // namespace voxray::bricks_test

#include "bricks_test.moc"
