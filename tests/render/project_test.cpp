#include "app/project/defaults/presets.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

namespace voxray::project_test {

/// Where a point shows, from the picture's middle, in half heights.
glm::dvec2 projected(const Camera& camera, glm::dvec3 point) {
    const glm::dvec3 inView = glm::inverse(camera.worldFromView()) * glm::dvec4(point, 1);
    const double halfAngle = glm::radians(15.0);
    return glm::dvec2(inView) /
           (camera.isOrthographic ? camera.distance * std::sin(halfAngle) : -inView.z * std::tan(halfAngle));
}

std::shared_ptr<const Field> ball(const std::function<double(double radius)>& profile, glm::dvec3 centre = {}) {
    return sampled(centredGrid(glm::ivec3(48)),
                   [&](glm::dvec3 point) { return profile(glm::distance(point, centre)); });
}

class ProjectTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theWorldDoesNotFollowTheOrderOfLayers() {
        Project project = projectOfLayers({foggyBox({8, 8, 8}, 1, red, 0.1), foggyBox({4, 4, 4}, 5, blue, 0.1)});
        std::ranges::reverse(project.layers);
        project.cuts.cropTo.x = 0.75;
        QCOMPARE(glm::length(sliceStepOf(project, Pane::Axial)), 1.0);
        QCOMPARE(cuttingPlanesOf(project).at(0).point.x, 2.0);
    }

    void aViewDrawsOnlyItsOwnLayers() {
        const Project project = projectOfLayers({foggyBox({8, 8, 8}, 1, red, 0.1), foggyBox({4, 4, 4}, 5, blue, 0.1)});
        View view = viewOf(project, Pane::Volume);
        view.layers = {project.layers[1].id};
        const RenderScene scene = sceneOf(project, view).uncleaned;
        QVERIFY(!scene.layers.at(0).isVisible && scene.layers.at(1).isVisible);
    }

    void anEditThatAViewDoesNotReadLeavesItsSceneEqual() {
        const Project project = projectWith(foggyBox({8, 8, 8}, 1, red, 0.1));
        const auto changes = [&](Pane pane, const std::function<void(Project&)>& change) {
            Project changed = project;
            change(changed);
            return sceneOf(changed, viewOf(changed, pane)) != sceneOf(project, viewOf(project, pane));
        };
        const auto turn = [](Project& own) { own.views.camera.azimuthDegrees = 30; };
        const auto scroll = [](Project& own) { own.views.slices.crosshair.z = 1; };
        const auto rename = [](Project& own) { own.layers[0].name = "Other"; };
        QVERIFY(changes(Pane::Volume, turn) && !changes(Pane::Axial, turn));
        QVERIFY(changes(Pane::Axial, scroll) && !changes(Pane::Volume, scroll));
        QVERIFY(!changes(Pane::Volume, rename) && !changes(Pane::Axial, rename));
    }

    void azimuthMovesTheEyeRightAndElevationUp() {
        const glm::dvec3 eye = Camera{.distance = 2, .azimuthDegrees = 90, .elevationDegrees = 30}.worldFromView()[3];
        VERIFY_NEAR(glm::distance(eye, {std::sqrt(3.0), 0, 1}), 0, 1e-12);
    }

    void zoomKeepsThePointUnderTheCursor() {
        for (const bool isOrthographic : {false, true}) {
            const Camera camera{{1, 2, 3}, 40, Side::Left, 20, -50, isOrthographic};
            const glm::dvec2 cursor(0.7, -0.4);
            const glm::dvec3 point = pointInTargetPlane(camera, cursor);
            VERIFY_NEAR(glm::distance(projected(camera, point), cursor), 0, 1e-12);
            const glm::dvec3 deeper = pointAtDepth(camera, cursor, 55);
            VERIFY_NEAR(glm::distance(projected(camera, deeper), cursor), 0, 1e-12);
            VERIFY_NEAR(glm::distance(*placeOf(camera, deeper), cursor), 0, 1e-12);
            VERIFY_NEAR(glm::distance(projected(zoomed(camera, 3, cursor), point), cursor), 0, 1e-12);
            VERIFY_NEAR(glm::distance(projected(panned(camera, {0.1, 0.2}), point), {0.8, -0.2}), 0, 1e-12);
        }
    }

    void theNearSideFollowsADragEvenUpsideDown() {
        for (const double elevation : {0.0, 60.0, 170.0}) {
            const Camera camera{.distance = 10, .elevationDegrees = elevation};
            const glm::dvec3 near = glm::dvec3(camera.worldFromView()[3]) / 10.0;
            QVERIFY(projected(turned(camera, {5, 0}), near).x > 0);
            QVERIFY(projected(turned(camera, {0, 5}), near).y > 0);
        }
    }

    void transferFunctionIsLinearBetweenPointsAndConstantBeyond() {
        const TransferFunction transfer({{30, {0, 0, 1}, 0.8}, {10, {1, 0, 0}, 0}});
        QCOMPARE(transfer.at(15).opacity, 0.2);
        QCOMPARE(transfer.at(15).colour.r, 0.75);
        QCOMPARE(transfer.at(1e300).opacity, 0.8);
        QCOMPARE(transfer.at(-1e300).colour.r, 1.0);
        QCOMPARE(transfer.withThreshold(100).at(105).opacity, 0.2);
        VERIFY_ERROR("point 2", TransferFunction({{0, {0, 0, 0}, 0}, {1, {255, 0, 0}, 1}}));
        VERIFY_ERROR("at least one", TransferFunction(std::vector<TransferPoint>{}));
    }

    void presetFollowsTheKindOfData() {
        const auto presetOf = [](const std::shared_ptr<const Field>& field) { return presetFor(*field); };
        QCOMPARE(presetOf(ball([](double r) { return r < 8 ? 900 : r < 20 ? 40 : -1000; })), "ct-bone");
        QCOMPARE(presetOf(ball([](double r) { return r < 18 ? 150 - r : 3; })), "solid");
        QCOMPARE(presetOf(ball([](double r) { return std::exp(-r * r / 120); })), "glow");
        const auto orbital = [](glm::dvec3 point) { return point.x * std::exp(-glm::dot(point, point) / 60); };
        QCOMPARE(presetOf(sampled(centredGrid(glm::ivec3(48)), orbital)), "signed");
    }

    void ctPresetsSuitAScanThatLacksItsRescale() {
        for (const double offset : {0, 1024}) {
            const auto field = ball([&](double r) { return offset + (r < 8 ? 900 : r < 20 ? 40 : -1000); });
            const Layer layer = withPreset({.payload = valuesOf(field)}, "ct-bone");
            QCOMPARE(layer.appearance.transfer.threshold(), offset + 150);
            QCOMPARE(layer.appearance.window.value().high, offset + 1350);
        }
    }

    void defaultAppearanceShowsForegroundAndHidesBackgroundAtAnyScale() {
        for (const auto& [background, foreground] :
             {std::pair(0.0, 1e-9), std::pair(5e4, 5.1e4), std::pair(-90.0, -2.0)}) {
            const double outside = background, inside = foreground;
            const auto field = ball([&](double r) {
                return r < 1 ? inside + 1e3 * (inside - outside) : r < 15 ? inside : outside;
            });
            const TransferFunction transfer =
                withPreset({.payload = valuesOf(field)}, presetFor(*field)).appearance.transfer;
            QCOMPARE(transfer.at(outside).opacity, 0.0);
            QVERIFY(transfer.at(inside).opacity > 0.1);
        }
    }

    void framingFillsThePictureWithWhatShows() {
        const glm::dvec3 centre(12, -9, 10);
        const auto field = ball([](double r) { return r < 8 ? 1 : 0; }, centre);
        Project project = projectWith(withPreset({.payload = valuesOf(field)}, "solid"));
        for (const bool isOrthographic : {false, true}) {
            project.views.camera = {.azimuthDegrees = 35, .elevationDegrees = 15, .isOrthographic = isOrthographic};
            const Camera camera = framingVisible(project, 1.5);
            const glm::dvec3 up = camera.worldFromView()[1];
            VERIFY_NEAR(glm::length(projected(camera, centre)), 0, 0.05);
            VERIFY_NEAR(projected(camera, centre + 8.0 * up).y, 0.85, 0.1);
        }
    }
};

ADD_SUITE(project, runTests<ProjectTest>);

} // namespace voxray::project_test

#include "project_test.moc"
