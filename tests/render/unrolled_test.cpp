#include "app/project/views.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <numbers>

namespace voxray::unrolled_test {

constexpr double radius = 20, quarterTurn = std::numbers::pi / 2;

/// Half a circle about the z axis, through the front, drawn from the body's left to its right.
Sweep arch() {
    Sweep sweep{.reach = {-6, 10}};
    for (int point = 0; point <= 40; ++point) {
        const double angle = quarterTurn * (1 - point / 20.0);
        sweep.points.emplace_back(radius * std::sin(angle), -radius * std::cos(angle), 0);
    }
    return sweep;
}

Project projectOfArch(const ValueAt& valueAt, ValueRange window) {
    Project project = projectWith(
        {.payload = valuesOf(sampled(centredGrid({60, 60, 30}), valueAt)), .appearance = {.window = window}});
    project.views.curved.sweep = arch();
    return project;
}

class UnrolledTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCylinderUnrollsWithoutStretchingAndFacesTheFront() {
        const Project angles = projectOfArch([](glm::dvec3 world) { return std::atan2(world.x, -world.y); }, {-2, 2});
        const Project heights = projectOfArch([](glm::dvec3 world) { return world.z; }, {-10, 10});
        VERIFY_NEAR(unrollingOf(arch())->size.x, 2 * quarterTurn * radius, 0.01);
        const glm::ivec2 size(63, 29);
        const double shape = 63.0 / 29, halfHeight = cameraOfPane(angles, Pane::Unrolled, shape).halfHeightAtTarget();
        for (const Tracer tracer : tracersOf(testDevice())) {
            if (tracer == Tracer::Portable || tracer == Tracer::Avx2) continue;
            const Picture across = drawn(sceneOfPane(angles, Pane::Unrolled, shape), size, {tracer});
            const Picture upwards = drawn(sceneOfPane(heights, Pane::Unrolled, shape), size, {tracer});
            for (int y = 0; y < size.y; ++y)
                for (int x = 0; x < size.x; ++x) {
                    const glm::dvec2 flat = across.placeOf(x, y) * halfHeight;
                    const bool isOnSurface = std::abs(flat.x) < quarterTurn * radius && std::abs(flat.y) < 8;
                    QCOMPARE(across.at(x, y).a, isOnSurface ? 1 : 0);
                    if (!isOnSurface) continue;
                    VERIFY_NEAR(4 * across.at(x, y).g - 2, flat.x / radius, 0.003);
                    VERIFY_NEAR(20 * upwards.at(x, y).g - 10, flat.y + 2, 0.02);
                }
        }
    }

    void aSlabReachesAlongTheNormal() {
        Project project = projectOfArch([](glm::dvec3 world) { return std::hypot(world.x, world.y); }, {10, 30});
        project.views.curved.thickness = 8;
        for (const auto& [mode, expected] : {std::pair(Mode::Maximum, 24), {Mode::Minimum, 16}, {Mode::Average, 20}}) {
            project.views.curved.slabMode = mode;
            const Picture picture = drawn(sceneOfPane(project, Pane::Unrolled, 9), {9, 1});
            for (const int x : {3, 4, 5}) VERIFY_NEAR(10 + 20 * picture.at(x, 0).g, expected, 0.3); // half a step
        }
    }

    void aTileEqualsItsPartOfThePicture() {
        const RenderScene scene = sceneOfPane(
            projectOfArch([](glm::dvec3 world) { return world.x + world.z; }, {-30, 30}), Pane::Unrolled, 3);
        Renderer renderer(testDevice());
        const Picture whole = drawn(renderer, scene, {60, 20}),
                      tile = drawn(renderer, scene, {60, 20}, PixelRect{{17, 6}, {9, 7}});
        for (int at = 0; at < 63; ++at) VERIFY_COLOUR(tile.at(at % 9, at / 9), whole.at(17 + at % 9, 6 + at / 9), 1e-3);
    }

    void theCurvePassesThroughItsPointsAndASpineStandsUpright() {
        const Sweep spine{{{0, 5, -40}, {0, -3, -12}, {0, -3, -12}, {0, 6, 20}, {0, 0, 45}}, {1, 0, 0}, {-10, 10}};
        const Unrolling flat = *unrollingOf(spine);
        for (const glm::dvec3& point : spine.points) {
            const auto apart = [&](glm::dvec3 along) { return glm::distance(along, point); };
            VERIFY_NEAR(apart(std::ranges::min(flat.curve, {}, apart)), 0, 0.1);
        }
        QCOMPARE(flat.size.x, 20);
        VERIFY_NEAR(glm::distance(flat.pointAt({0, 0}), {-10, 0, 45}), 0, 1e-9);
        Workspace workspace(testDevice(), Precision::Single);
        const Mesh mesh = tessellated(workspace, flat.surface, {3, 11});
        for (int y = 0; y < 11; ++y)
            VERIFY_NEAR(glm::distance(mesh.vertices[3 * y + 2], flat.pointAt({1, y / 10.0})), 0, 0.01);
        QVERIFY(!unrollingOf({{{0, 0, 0}, {0, 0, 5}}}));
    }
};

ADD_SUITE(unrolled, runTests<UnrolledTest>);

} // namespace voxray::unrolled_test

#include "unrolled_test.moc"
