// Meshes, points and lines among volumes, against closed forms.
#include "app/project/layers/geometry.hpp"
#include "compute/geometry/rasters.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::geometry_layers_test {

constexpr glm::dvec3 origin{0};

Layer layerOf(const Geometry& geometry, glm::dvec3 colour, double opacity = 1) {
    Layer layer = geometryLayerOf(std::make_shared<const Geometry>(geometry), footprintOf(geometry));
    layer.appearance.tint = colour;
    layer.appearance.opacity = opacity;
    return layer;
}

/// A square that faces the anterior eye.
Geometry sheetAt(double y, double half = 15) {
    return {.positions = {{-half, y, -half}, {half, y, -half}, {half, y, half}, {-half, y, half}},
            .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

Geometry sphereMesh(glm::dvec3 centre, double radius, unsigned rings = 40) {
    Geometry mesh;
    for (unsigned ring = 0; ring <= rings; ++ring) {
        for (unsigned turn = 0; turn < rings; ++turn) {
            const double down = glm::pi<double>() * ring / rings, round = glm::two_pi<double>() * turn / rings;
            mesh.positions.emplace_back(centre + radius * glm::dvec3(std::sin(down) * std::cos(round),
                                                                     std::sin(down) * std::sin(round), std::cos(down)));
            const unsigned here = ring * rings + turn, next = ring * rings + (turn + 1) % rings;
            if (ring < rings)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{here, here + rings, next}, {next, here + rings, next + rings}});
        }
    }
    return mesh;
}

Layer ballLayer(glm::dvec3 centre, double radius, glm::dvec3 colour) {
    Layer layer = layerOf({.kind = Geometry::Kind::Points, .positions = {centre}, .balls = {0}}, colour);
    layer.appearance.radius = radius;
    return layer;
}

/// From -20 to 20 along each axis.
Layer redFog(double opacity) {
    return foggyBox(glm::ivec3(40), 1, red, opacity);
}

double coveredArea(const Picture& picture, double halfHeight) {
    double pixels = 0;
    for (const glm::dvec4& colour : picture.colours) pixels += colour.a;
    return pixels * std::pow(2 * halfHeight / picture.size.y, 2);
}

Project shadowing(Project project) {
    project.rendering.lighting.castsShadows = true;
    project.rendering.lighting.occludesSky = false;
    return project;
}

class GeometryTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void aSheetIsDimmedByJustTheFogBeforeIt() {
        for (const double y : {-30.0, -13.3, 0.0, 7.25, 19.0, 35.0}) {
            const double clear = std::pow(0.96, std::clamp(y + 20, 0.0, 40.0));
            const glm::dvec4 colour = seenAt(projectOfLayers({redFog(0.04), layerOf(sheetAt(y), green)}), {3, 0, -2});
            VERIFY_COLOUR(colour, glm::dvec3(1 - clear, clear, 0), 0.004);
            VERIFY_NEAR(colour.a, 1, 1e-3);
        }
    }

    void fogLiesBetweenTranslucentSheets() {
        const Project project =
            projectOfLayers({redFog(0.03), layerOf(sheetAt(6), blue, 0.5), layerOf(sheetAt(-11), green, 0.25)});
        const double first = std::pow(0.97, 9), second = first * 0.75 * std::pow(0.97, 17),
                     last = second * 0.5 * std::pow(0.97, 14), greens = first * 0.25, blues = second * 0.5;
        VERIFY_COLOUR(seenAt(project, {3, 0, -2}), glm::dvec3(1 - last - greens - blues, greens, blues), 0.005);
    }

    void theEdgeBetweenTrianglesIsNeitherAGapNorDoubled() {
        const Picture picture = drawn(closeUp(projectWith(layerOf(sheetAt(0), green, 0.5)), origin, 10), {41, 41});
        for (const glm::dvec4& colour : picture.colours) VERIFY_NEAR(colour.a, 0.5, 1e-3);
    }

    void anIsosurfaceAndASheetHideEachOther() {
        const Layer ball = bodyOf(glm::ivec3(32), red, [](glm::dvec3 point) { return glm::length(point) - 10; });
        const Project project = projectOfLayers({ball, layerOf(sheetAt(-6), green)}, Mode::Isosurface);
        // The ball comes through the sheet within a radius of 8.
        VERIFY_COLOUR(seenAt(project, {7.5, 0, 0}), red, 0.01);
        VERIFY_COLOUR(seenAt(project, {8.5, 0, 0}), green, 0.01);
    }

    void raysMeetTheNearestOfManyBalls() {
        std::mt19937 random(20);
        std::uniform_real_distribution<float> place(-20, 20), size(0.2F, 1.5F);
        Geometry balls{.kind = Geometry::Kind::Points};
        for (unsigned index = 0; index < 700; ++index) {
            for (glm::vec3& centre = balls.positions.emplace_back(); const int axis : {0, 1, 2})
                centre[axis] = place(random);
            balls.radii.push_back(size(random));
            balls.balls.push_back(index);
        }
        Project project = closeUp(projectWith(layerOf(balls, red)), origin, 22);
        project.layers[0].appearance.radius = 0;
        const Picture picture = drawn(project, {67, 67});
        for (int pixel = 0; pixel < 67 * 67; ++pixel) {
            const glm::dvec2 ray = picture.placeOf(pixel % 67, pixel / 67) * 22.0;
            double nearest = INFINITY;
            bool grazes = false;
            for (const unsigned ball : balls.balls) {
                const glm::dvec3 centre = balls.positions[ball];
                const double room =
                    std::pow(balls.radii[ball], 2) - std::pow(glm::distance(ray, {centre.x, centre.z}), 2);
                grazes |= std::abs(room) < 1e-3;
                if (room > 0) nearest = std::min(nearest, centre.y - std::sqrt(room));
            }
            if (grazes) continue;
            QCOMPARE(picture.colours[pixel].a > 0, std::isfinite(nearest));
            if (std::isfinite(nearest))
                VERIFY_NEAR(picture.depths[pixel], project.views.camera.distance + nearest, 0.01);
        }
    }

    void linesAreTubesColouredByTheirDirection() {
        Layer lines = layerOf({.kind = Geometry::Kind::Lines,
                               .positions = {{-10, 0, 6}, {10, 0, 6}, {0, 0, -12}, {0, 0, 0}},
                               .segments = {{0, 1}, {2, 3}}},
                              white);
        lines.appearance.radius = 1.5;
        const Project project = projectWith(lines);
        VERIFY_COLOUR(seenAt(project, {4, 0, 6.5}), red, 0.01);
        VERIFY_COLOUR(seenAt(project, {1, 0, -5}), blue, 0.01);
        VERIFY_NEAR(coveredArea(drawn(closeUp(project, origin, 15), {301, 301}), 15),
                    3 * (20 + 12) + 2 * glm::pi<double>() * 1.5 * 1.5, 2);
    }

    void verticesGiveTheirColoursOrThoseOfAVolume() {
        Geometry sheet = sheetAt(0);
        sheet.colours = {{255, 0, 0}, {0, 0, 255}, {0, 0, 255}, {255, 0, 0}};
        VERIFY_COLOUR(seenAt(projectWith(layerOf(sheet, white)), {7.5, 0, 4}), glm::dvec3(0.25, 0, 0.75), 0.01);

        Layer map = solidOf(sampled(centredGrid(glm::ivec3(32)), [](glm::dvec3 point) { return point.x > 0; }), green);
        map.isVisible = false;
        map.appearance.hidesBelowThreshold = true;
        Project project = projectOfLayers({map, layerOf(sphereMesh(origin, 12), red)});
        project.layers[1].appearance.colouredBy = project.layers[0].id;
        VERIFY_COLOUR(seenAt(project, {6, 0, 1}), green, 0.01);
        VERIFY_COLOUR(seenAt(project, {-6, 0, 1}), red, 0.01);
    }

    void placementMovesGeometry() {
        Layer ball = ballLayer({3, 0, 0}, 2, green);
        ball.placement = {.scale = 2, .shift = {1, 0, 5}};
        const Picture picture = drawn(closeUp(projectWith(ball), origin, 15), {150, 150});
        VERIFY_NEAR(coveredArea(picture, 15), glm::pi<double>() * 16, 1);
        VERIFY_COLOUR(seenAt(projectWith(ball), {10.8, 0, 5}), green, 0.01);
        VERIFY_COLOUR(seenAt(projectWith(ball), {2.8, 0, 5}), origin, 0.01);
    }

    void cutsOpenAMeshUnlessItIsSpared() {
        Project project = projectOfLayers({redFog(0), layerOf(sphereMesh(origin, 12), green)});
        project.cuts = {.planes = {{origin, {0, -1, 0}}}, .showData = false};
        Renderer renderer(testDevice());
        VERIFY_COLOUR(renderer.pick(sceneOfPane(project), {0, 0}).value(), glm::dvec3(0, 12, 0), 0.1);
        project.layers[1].isCut = false;
        VERIFY_COLOUR(renderer.pick(sceneOfPane(project), {0, 0}).value(), glm::dvec3(0, -12, 0), 0.1);
    }

    void aCutBallHasAFlatFace() {
        Project project = litProject({redFog(0), ballLayer(origin, 12, green)}, Mode::Composite, {});
        project.cuts = {.planes = {{{0, -3, 0}, {0, -1, 0}}}, .showData = false};
        VERIFY_NEAR(Renderer(testDevice()).pick(sceneOfPane(project), {0.1, 0}).value().y, -3, 0.1);
        VERIFY_COLOUR(seenAt(project, {-7, 0, 7}), seenAt(project, {7, 0, -7}), 0.01);
    }

    void slicesShowContours() {
        Project project = projectOfLayers({redFog(0), layerOf(sphereMesh({0, 0, -6}, 10, 120), green)});
        project.views.slices.crosshair = origin;
        const View view = viewOf(project, Pane::Axial);
        const Picture picture = drawn(sceneOfPane(project, Pane::Axial), {201, 201});
        const double pixel = 2 * view.camera.halfHeightAtTarget() / 201;
        for (int index = 0; index < 201 * 201; ++index) {
            const double off = std::abs(glm::length(picture.placeOf(index % 201, index / 201)) * 100.5 - 8 / pixel);
            if (off < 0.3 || off > 2) QCOMPARE(picture.colours[index].g > picture.colours[index].r + 0.5, off < 0.3);
        }
    }

    void theSweptSurfaceLiesAtItsDepth() {
        Project project = projectWith(redFog(0.04));
        project.views.layout = Layout::Curved;
        project.views.curved.sweep = {.points = {{-16, 5, 0}, {16, 5, 0}}, .reach = {-9, 9}};
        VERIFY_NEAR(seenAt(project, {1, 0, 2}).g, std::pow(0.96, 25) * 0.45 * 0xe0 / 255, 0.003);
        QCOMPARE(seenAt(project, {1, 0, 10}).g, 0);
        QVERIFY(sceneOfPane(project) == sceneOfPane(project));
    }

    void shadowsFallBetweenGeometryAndVolumes() {
        const Layer wall = bodyOf({80, 44, 80}, glm::dvec3(0.6), [](glm::dvec3 point) { return wallAt - point.y; }),
                    sheet = layerOf(sheetAt(wallAt, 40), glm::dvec3(0.6)),
                    mesh = layerOf(sphereMesh(ballCentre, ballRadius), white),
                    solid = bodyOf({80, 44, 80}, white,
                                   [](glm::dvec3 point) { return glm::distance(point, ballCentre) - ballRadius; });
        const LightRig rig = keyAlone(-33, 35, 3, 3);
        const glm::dvec3 toLight = directionAt(-33, 35);
        for (const std::vector<Layer>& layers :
             {std::vector{wall, mesh}, {solid, sheet}, {sheet, ballLayer(ballCentre, ballRadius, white)}}) {
            const Shadow traced = shadowOnWall(tracedProject(layers, rig, 16), [](glm::dvec4 colour) {
                return glm::convertSRGBToLinear(glm::dvec3(colour)).g;
            });
            VERIFY_COLOUR(traced.centre, centreOfBallsShadow(toLight), 1.5);
            VERIFY_NEAR(traced.area / areaOfBallsShadow(toLight), 1, 0.1);
            const Shadow cast = shadowOnWall(shadowing(litProject(layers, Mode::Composite, keyAlone(-33, 35, 3))),
                                             [](glm::dvec4 colour) { return colour.g * colour.g; });
            VERIFY_COLOUR(cast.centre, centreOfBallsShadow(toLight), 1.5);
            // The light volumes, whose cells are 1 wide here, blur its edge.
            VERIFY_NEAR(ballRadius * std::sqrt(cast.area / areaOfBallsShadow(toLight)), ballRadius, 1.5);
        }
    }

    void pathsPassATranslucentSheetAsOftenAsItIsClear() {
        const Project project = tracedProject({layerOf(sheetAt(0), white, 0.3)}, skyAlone(1), 256);
        VERIFY_NEAR(meanLightOf(drawn(closeUp(project, origin, 10), {16, 16})).a, 0.3, 0.01);
    }

    void tracersAndBricksGiveOnePicture() {
        const Layer cloud{.payload = valuesOf(sampled(centredGrid(glm::ivec3(96), glm::dmat3(0.5)),
                                                      [](glm::dvec3 point) { return 1 - glm::length(point) / 22; })),
                          .appearance = {.transfer = TransferFunction({{0, red, 0}, {1, white, 0.1}})}};
        Project project =
            litProject({cloud, layerOf(sphereMesh({4, -3, 2}, 11), blue, 0.4), ballLayer({-8, 2, -5}, 6, green)},
                       Mode::Composite, {});
        project.views.camera.isOrthographic = false;
        const Picture plain = drawn(project, {75, 53}, {.tracer = Tracer::Buffer, .skipsEmptySpace = false});
        VERIFY_ALIKE(drawn(project, {75, 53}), plain, 45);
        Renderer cramped(Device(fastestDevice(), {.memoryLimit = 2'000'000}));
        VERIFY_ALIKE(drawn(cramped, project, {75, 53}), plain, 40);
    }
};

ADD_SUITE(geometry_layers, runTests<GeometryTest>);

} // namespace voxray::geometry_layers_test

#include "geometry_layers_test.moc"
