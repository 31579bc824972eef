// What a renderer keeps between frames: all that the next needs, and no more however long it is used.
#include "render/cleaning/cleaning.hpp"
#include "render/defaults/layers.hpp"
#include "render/raycaster/passes.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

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
            Scene scene = tracedScene({solidOf(ballAt({0, 0, 0}, 9), red)}, {}, 1);
            scene.mode = mode;
            scene.lighting.castsShadows = true;
            if (mode != Mode::Maximum) addLasso(scene, {{0, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
            opened.emplace_back(scene.layers[0].field->volume.source);
            drawn(renderer, scene, size);
            QCOMPARE(aliveAmong(opened), 1);
        }
    }

    void editsLeaveFewLooksBehind() {
        Renderer renderer(testDevice());
        Scene scene = sceneWith(layerOf(ballAt({0, 0, 0}, 9)->volume, LayerKind::Labels, 0));
        std::vector<std::weak_ptr<const void>> edits;
        for (int edit = 0; edit < 30; ++edit) {
            scene.layers[0].labels = std::make_shared<const std::vector<Label>>(*scene.layers[0].labels);
            edits.emplace_back(scene.layers[0].labels);
            drawn(renderer, scene, size);
        }
        QVERIFY(aliveAmong(edits) <= 5);
    }

    void strokesLeaveFewCopiesBehind() {
        DeviceCache cache(testDevice(), tracersOf(testDevice()));
        Scene scene = sceneWith(solidOf(ballAt({0, 0, 0}, 9), red));
        std::vector<std::weak_ptr<const void>> copies;
        for (int stroke = 0; stroke < 10; ++stroke) {
            addLasso(scene, {{-0.1 * stroke, -9}, {9, -9}, {9, 9}, {0, 9}}, true);
            copies.emplace_back(passesOf(scene, cache, {}).front().slots.front().field->field().volume.source);
        }
        QVERIFY(aliveAmong(copies) <= 3);
    }

    void manyLayersOfOneFieldKeepTheirPaths() {
        std::vector<Layer> layers(6, foggyBox(glm::ivec3(8), 1, red, 0.1));
        for (std::size_t index = 0; index < layers.size(); ++index) layers[index].density += static_cast<double>(index);
        const Scene scene = tracedScene(layers, {}, 8);
        Renderer renderer(testDevice());
        drawn(renderer, scene, size);
        QCOMPARE(renderer.refine(scene, size, false).samples, 8);
    }
};

ADD_SUITE(cache, runTests<CacheTest>);

} // namespace voxray::cache_test

#include "cache_test.moc"
