#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

namespace voxray::shade_test {

constexpr glm::ivec2 size{75, 53};

Project shadedScene(const std::vector<Layer>& layers, Mode mode, const LightRig& rig = {}) {
    Project project = litProject(layers, mode, rig);
    project.rendering.lighting.castsShadows = project.rendering.lighting.occludesSky = true;
    return project;
}

Shadow shadowOf(Project project) {
    project.rendering.lighting.occludesSky = false;
    // Shades go with the root of the light.
    return shadowOnWall(project, [](glm::dvec4 colour) { return colour.g * colour.g; });
}

double shareLeftAt(Project project, glm::dvec3 point) {
    const double shaded = seenAt(project, point).g;
    project.rendering.lighting.castsShadows = project.rendering.lighting.occludesSky = false;
    return shaded / seenAt(project, point).g;
}

class ShadeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void shadowFallsWhereGeometryPutsIt() {
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            for (const glm::dvec2 angles : {glm::dvec2(-33, 35), {-50, -5}, {20, 45}}) {
                const Shadow shadow =
                    shadowOf(shadedScene({ballAndWall(white)}, mode, keyAlone(angles.x, angles.y, 3)));
                const glm::dvec3 toLight = directionAt(angles.x, angles.y);
                VERIFY_COLOUR(shadow.centre, centreOfBallsShadow(toLight), 2);
                VERIFY_NEAR(ballRadius * std::sqrt(shadow.area / areaOfBallsShadow(toLight)), ballRadius, 1);
            }
        }
    }

    void oneLayerCastsItsShadowOnAnother() {
        Layer ball = bodyOf(glm::ivec3(16), white, [](glm::dvec3 point) { return glm::length(point) - ballRadius; });
        ball.placement.shift = ballCentre;
        const Layer wall = bodyOf({80, 44, 80}, white, [](glm::dvec3 point) { return wallAt - point.y; });
        Project project = shadedScene({wall, ball}, Mode::Composite, keyAlone(-33, 35, 3));
        VERIFY_COLOUR(shadowOf(project).centre, centreOfBallsShadow(directionAt(-33, 35)), 2);
        project.layers[1].isVisible = false;
        QCOMPARE(shadowOf(project).area, 0);
    }

    void whatIsCutAwayCastsNoShadow() {
        Project project = shadedScene({ballAndWall(white)}, Mode::Composite, keyAlone(-33, 35, 3));
        project.cuts.planes = {{{0, 0, 0}, {0, -1, 0}}};
        QCOMPARE(shadowOf(project).area, 0);
    }

    void widerLightCastsASofterShadow() {
        const auto softShareOf = [](double widthDegrees) {
            return shadowOf(shadedScene({ballAndWall(white)}, Mode::Composite, keyAlone(-40, 35, widthDegrees)))
                .softShare;
        };
        QVERIFY(softShareOf(20) > 1.5 * softShareOf(2));
    }

    void openSurfaceDoesNotShadeItself() {
        const Layer ball = bodyOf(glm::ivec3(60), white, [](glm::dvec3 point) { return glm::length(point) - 25; });
        for (const Mode mode : {Mode::Composite, Mode::Isosurface})
            for (const glm::dvec3 point : {glm::dvec3(0), {-12, 0, 12}, {-18, 0, 0}, {5, 0, 16}})
                VERIFY_NEAR(shareLeftAt(shadedScene({ball}, mode), point), 1, 0.08);
    }

    void deeperHoleIsDarker() {
        double before = 1;
        for (const double depth : {3.0, 8.0, 20.0}) {
            const Layer block = bodyOf(glm::ivec3(60), white, [=](glm::dvec3 point) {
                return std::max(-point.y, std::min(6 - std::hypot(point.x, point.z), depth - point.y));
            });
            Project project = shadedScene({block}, Mode::Isosurface);
            project.rendering.lighting.castsShadows = false;
            const double share = shareLeftAt(project, {0, 0, 0});
            QVERIFY2(share < before - 0.02, qPrintable(QString::number(share)));
            before = share;
        }
        VERIFY_NEAR(before, 0, 0.6);
    }

    void lightIsKeptUntilWhatItDependsOnChanges() {
        Project project = shadedScene({ballAndWall(white)}, Mode::Composite);
        Renderer renderer(testDevice());
        const auto workAfterDrawing = [&] {
            const bool isFresh = drawn(renderer, project, size).colours == drawn(project, size).colours;
            return isFresh ? renderer.lightVolumeUpdates() : LightVolumeUpdates{};
        };
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{1, 1, 1}));
        project.views.camera = zoomed(project.views.camera, 2, {0.3, 0.1});
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{1, 1, 1}));
        project.views.camera.azimuthDegrees = 30; // the key goes along
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{1, 1, 2}));
        project.rendering.lighting.isFixed = true;
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{1, 1, 3}));
        project.views.camera.azimuthDegrees = -20;
        project.rendering.lighting.rig.keyPower = 0.5;
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{1, 1, 3}));
        project.layers[0].appearance.density = 0.1;
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{2, 2, 4}));
        project.cuts.cropTo.x = 0.5;
        QCOMPARE(workAfterDrawing(), (LightVolumeUpdates{3, 3, 5}));
    }

    void fixingTheLightLeavesItWhereItIs() {
        Project project = shadedScene({ballAndWall(white)}, Mode::Composite);
        project.views.camera = turned(project.views.camera, {40, -25});
        const Picture before = drawn(project, size);
        project.rendering.lighting = withFixing(project.rendering.lighting, project.views.camera, true);
        QVERIFY(project.rendering.lighting.isFixed);
        VERIFY_ALIKE(drawn(project, size), before, 40);
    }

    void everyTracerAgrees() {
        Project project = shadedScene({ballAndWall(white)}, Mode::Composite);
        project.views.camera = turned(project.views.camera, {20, 10});
        const Picture plain = drawn(project, size, {Tracer::Buffer});
        for (const Tracer tracer : tracersOf(testDevice())) VERIFY_ALIKE(drawn(project, size, {tracer}), plain, 40);
    }
};

ADD_SUITE(shade, runTests<ShadeTest>);

} // namespace voxray::shade_test

#include "shade_test.moc"
