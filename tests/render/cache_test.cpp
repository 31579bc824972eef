// What a renderer keeps between frames: all that the next needs, and no more however long it is used.
#include "app/project/cleaning/cleaning.hpp"
#include "app/project/defaults/layers.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "render/raycaster/passes.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

#include <atomic>

namespace voxray::cache_test {

constexpr glm::ivec2 size{16, 16};

std::ptrdiff_t aliveAmong(const std::vector<std::weak_ptr<const void>>& all) {
    return std::ranges::count(all, false, &std::weak_ptr<const void>::expired);
}

class CacheTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aVolumeGoesWithItsScene() {
        Renderer renderer(testDevice());
        std::vector<std::weak_ptr<const void>> opened;
        for (const Mode mode : {Mode::Cinematic, Mode::Composite, Mode::Maximum}) {
            Project project = tracedProject({solidOf(ballAt({0, 0, 0}, 9), red)}, {}, 1);
            project.rendering.mode = mode;
            project.rendering.lighting.castsShadows = true;
            if (mode != Mode::Maximum) addLasso(project, {{0, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
            opened.emplace_back(project.layers[0].field()->volume.source);
            drawn(renderer, project, size);
            QCOMPARE(aliveAmong(opened), 1);
        }
    }

    void editsLeaveFewClassificationsBehind() {
        Renderer renderer(testDevice());
        Project project = projectWith(layerOf(ballAt({0, 0, 0}, 9)->volume, labelsKind, 0));
        std::vector<std::weak_ptr<const void>> edits;
        for (int edit = 0; edit < 30; ++edit) {
            changeLabels(project.layers[0], [&](Label& label) { label.name = std::to_string(edit); });
            edits.emplace_back(project.layers[0].labels());
            drawn(renderer, project, size);
        }
        QVERIFY(aliveAmong(edits) <= 5);
    }

    void strokesLeaveFewCopiesBehind() {
        DeviceCache cache(testDevice(), tracersOf(testDevice()));
        Project project = projectWith(solidOf(ballAt({0, 0, 0}, 9), red));
        std::vector<std::weak_ptr<const void>> copies;
        for (int stroke = 0; stroke < 10; ++stroke) {
            addLasso(project, {{-0.1 * stroke, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
            copies.emplace_back(
                passesOf(sceneOfPane(project), cache, {}).front().slots.front().field->field().volume.source);
        }
        QVERIFY(aliveAmong(copies) <= 3);
    }

    void aStrokeReadsAndSendsOnlyTheTilesThatItChanges_data() {
        QTest::addColumn<Mode>("mode");
        QTest::addColumn<bool>("leavesGaps");
        QTest::addColumn<int>("uploads");
        QTest::newRow("one fill") << Mode::Composite << false << 1;
        QTest::newRow("another fill for the slices") << Mode::Minimum << false << 2;
        QTest::newRow("gaps, in another type") << Mode::Composite << true << 2;
    }

    void aStrokeReadsAndSendsOnlyTheTilesThatItChanges() {
        QFETCH(Mode, mode);
        QFETCH(bool, leavesGaps);
        QFETCH(int, uploads);
        VolumeInfo info = centredGrid({256, 32, 128});
        info.type = ElementType::UInt16;
        std::atomic<std::size_t> voxelsRead = 0;
        const Volume counted = computedVolume(info, [&, all = noise(info, 0, 9)](const VoxelBox& box) {
            voxelsRead += voxelsIn(box);
            return all.source->read(box);
        });
        Project project = projectWith(solidOf(fieldOf(counted), red), mode);
        if (leavesGaps) project.layers[0].appearance.transfer = fog(red, 0.5);

        const Device device = copyingDevice();
        DeviceCache cache(device, {Tracer::Buffer});
        Cleaner cleaner(device);
        const auto show = [&](const Project& shown) {
            for (const Pane pane : {Pane::Volume, Pane::Coronal})
                passesOf(cleaner.applied(sceneOf(shown, viewOf(shown, pane))), cache, {});
        };
        show(project);
        std::vector<Project> states;
        for (const double x : {-110, -80, -50, -20, 10, 40}) { // each within one of the 32 tiles
            const double unit = 1 / project.views.camera.halfHeightAtTarget();
            addLasso(project, {unit * glm::dvec2(x, 9), unit * glm::dvec2(x + 9, 9), unit * glm::dvec2(x, 20)}, true);
            states.push_back(project);
        }
        show(states[0]);
        for (const int state : {1, 2, 3, 4, 5, 4, 3, 2, 1, 0, 1, 2, 3}) {
            const std::size_t sentBefore = device.traffic().up, tile = std::size_t{32} * 32 * 32;
            voxelsRead = 0;
            show(states[state]);
            const std::size_t sent = device.traffic().up - sentBefore;
            QVERIFY(sent > 0 && sent <= tile * (sizeof(float) + sizeof(std::uint16_t)));
            QVERIFY(voxelsRead <= 6 * tile);
        }
        QCOMPARE(cache.uploads(), uploads);
    }

    void anUpdatedFieldHasTheBlockRangesOfANewOne() {
        using enum ElementType;
        for (const ElementType type : {UInt8, Int16, Int32, Float32}) {
            const VolumeInfo info{.type = type, .size = {70, 66, 35}};
            const Volume onHost = noise(info, 0, 50), other = noise(info, 50, 100, 2);
            for (const Device& device : {testDevice(), copyingDevice()}) {
                const auto original = fieldOf(resultOf("max(a, a)", {onHost}, device));
                const VoxelBox boxes[] = {{{32, 32, 32}, {1, 1, 1}}, {{60, 0, 0}, {10, 1, 1}}};
                const auto version = std::make_shared<Field>(*original);
                version->volume.source = EditedSource({original->volume}).edited(boxes, [&](const VoxelBox& tile) {
                    return other.source->read(tile);
                });
                for (const Tracer tracer : tracersOf(device)) {
                    DeviceField updated(device, original, {&tracer, 1}, {});
                    for (const std::shared_ptr<const Field>& next : {std::shared_ptr<const Field>(version), original}) {
                        if (!updated.canBecome(device, *next, {&tracer, 1})) {
                            QCOMPARE(type, Int32); // which the device has converted
                            break;
                        }
                        updated.become(device, next, changesBetween({updated.field().volume}, {next->volume}).value());
                        const DeviceField fresh(device, next, {&tracer, 1}, {});
                        QVERIFY(std::ranges::equal(updated.blockRanges().bytes(), fresh.blockRanges().bytes()));
                    }
                }
                VERIFY_VALUES(original->volume, valuesOf(onHost), 0);
            }
        }
    }

    void manyLayersOfOneFieldKeepTheirPaths() {
        std::vector<Layer> layers(6, foggyBox(glm::ivec3(8), 1, red, 0.1));
        for (std::size_t index = 0; index < layers.size(); ++index)
            layers[index].appearance.density += static_cast<double>(index);
        const Project project = tracedProject(layers, {}, 8);
        Renderer renderer(testDevice());
        drawn(renderer, project, size);
        QCOMPARE(renderer.refine(sceneOfPane(project), size, false).samples, 8);
    }
};

ADD_SUITE(cache, runTests<CacheTest>);

} // namespace voxray::cache_test

#include "cache_test.moc"
