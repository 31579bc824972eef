#include "app/project/defaults/framing.hpp"
#include "app/project/painting/label_edits.hpp"
#include "app/project/view_renderer.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::strokes_test {

/// Faint fog, and labels to paint in it. It is long enough for rays to leap as far as they can.
Project fogWithLabels() {
    const auto ramp = [](glm::dvec3 world) { return world.x; };
    Project project = projectWith({.payload = valuesOf(sampled(centredGrid({300, 70, 41}), ramp)),
                                   .source = std::make_shared<const Source>(),
                                   .appearance = {.transfer = fog(red, 0.001)}});
    addLayers(project, {blankLabelsOn(project, project.layers[0])});
    return project;
}

Project painted(Project project, glm::dvec3 from, glm::dvec3 to, bool erases) {
    const Layer layer = project.layers[1];
    LabelWork work(project, layer, versionOf(layer, testDevice), {.isIn3d = true, .brushDiameter = 14}, testDevice);
    paintStroke(work, from, to, {}, erases);
    setVersion(project, layer.id, work.version);
    return project;
}

class StrokesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStrokeIsUploadedAloneAndLooksAsInAFreshRenderer_data() {
        QTest::addColumn<Mode>("mode");
        QTest::addColumn<bool>("castsShadows");
        QTest::newRow("composite") << Mode::Composite << false;
        QTest::newRow("shadows") << Mode::Composite << true;
        QTest::newRow("maximum") << Mode::Maximum << false;
    }

    void aStrokeIsUploadedAloneAndLooksAsInAFreshRenderer() {
        QFETCH(Mode, mode);
        QFETCH(bool, castsShadows);
        std::vector<Project> history{fogWithLabels()};
        history[0].rendering.mode = mode;
        history[0].rendering.isShaded = history[0].rendering.lighting.castsShadows = castsShadows;
        history[0].views.camera = framingVisible(history[0], 3);
        std::mt19937 random(11);
        std::uniform_real_distribution<double> any(-1, 1);
        for (int stroke = 0; stroke < 6; ++stroke) {
            const glm::dvec3 from{150 * any(random), 35 * any(random), 20 * any(random)};
            history.push_back(painted(history.back(), from, from + glm::dvec3(20, 0, 0), false));
            if (stroke % 2 == 1) history.push_back(painted(history.back(), from, from, true));
        }
        history.push_back(history[2]);

        const auto shownBy = [](Renderer& one, const Project& project) {
            return drawn(one, sceneOfPane(project), {150, 50});
        };
        Renderer renderer(testDevice());
        Picture last = shownBy(renderer, history[0]);
        const int uploads = renderer.setUpCount();
        for (const Project& project : std::span(history).subspan(1)) {
            Renderer fresh(testDevice());
            const Picture shown = shownBy(renderer, project);
            VERIFY_ALIKE(shown, shownBy(fresh, project), 80);
            QVERIFY(decibelsBetween(std::exchange(last, shown), shown) < 60);
        }
        QCOMPARE(renderer.setUpCount(), uploads);
    }
};

ADD_SUITE(strokes, runTests<StrokesTest>);

} // namespace voxray::strokes_test

#include "strokes_test.moc"
