#include "app/project/movie.hpp"
#include "app/project/slice_planes.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <numbers>

namespace voxray::panes_test {

constexpr glm::dvec3 origin{0}, slope{1, 2, 3};

/// The grey at which the ramp's value shows.
double greyAt(glm::dvec3 point) {
    return 0.5 + glm::dot(slope, point) / 200;
}

/// Trilinear sampling is exact for it, on any grid.
Project rampProject(const glm::dmat3& axes = glm::dmat3(1)) {
    Project project =
        projectWith({.payload = valuesOf(sampled(centredGrid(glm::ivec3(32), axes),
                                                 [](glm::dvec3 point) { return glm::dot(slope, point); })),
                     .appearance = {.transfer = fog(red, 0.03), .window = {{-100, 100}}}});
    project.views.slices = {.crosshair = {1.3, -2.2, 3.4}, .halfHeight = 6};
    return project;
}

/// Slices, cuts, and the movies that move them.
class PanesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void slicesShowTheValuesThereTheWayRadiologistsDo() {
        const Project project = rampProject({0.9, 0.2, 0, -0.1, 1.1, 0, 0.3, 0, -1.5});
        const glm::dvec3 at = project.views.slices.crosshair;
        const std::pair<Pane, std::function<glm::dvec3(double, double)>> panes[] = {
            {Pane::Axial, [=](double right, double up) { return glm::dvec3(right, -up, at.z); }},
            {Pane::Coronal, [=](double right, double up) { return glm::dvec3(right, at.y, up); }},
            {Pane::Sagittal, [=](double right, double up) { return glm::dvec3(at.x, right, up); }}};
        for (const auto& [pane, pointOf] : panes) {
            const Picture picture = drawn(sceneOfPane(project, pane), {9, 7});
            for (int y = 0; y < 7; ++y)
                for (int x = 0; x < 9; ++x) {
                    const glm::dvec2 place = picture.placeOf(x, y) * 6.0;
                    VERIFY_NEAR(picture.at(x, y).g, greyAt(pointOf(place.x, place.y)), 0.0005);
                }
        }
    }

    void obliqueSliceLiesInItsPlane() {
        Project project = rampProject();
        project.views.slices = {.halfHeight = 6, .tiltDegrees = {0, 30, 0}};
        const Picture picture = drawn(sceneOfPane(project, Pane::Axial), {3, 3});
        VERIFY_NEAR(picture.at(2, 1).g, greyAt(4.0 * glm::dvec3(std::numbers::sqrt3 / 2, 0, -0.5)), 0.0005);
    }

    void neurologicalSlicesHaveThePatientsLeftOnTheLeft() {
        Project project = rampProject();
        project.views.slices = {.halfHeight = 6, .areNeurological = true};
        // The upper left pixel of nine lies 4 from the middle each way.
        for (const auto& [pane, point] :
             {std::pair(Pane::Axial, glm::dvec3(4, -4, 0)), {Pane::Coronal, {4, 0, 4}}, {Pane::Sagittal, {0, -4, 4}}})
            VERIFY_NEAR(drawn(sceneOfPane(project, pane), {3, 3}).at(0, 0).g, greyAt(point), 0.0005);
    }

    // The slices are tilted by 30° and follow each other along z, so a step crosses several rows of pixels.
    void tiltedGantryShowsItsOwnSlicesOneByOne() {
        const glm::dvec3 down(0, std::numbers::sqrt3 / 2, -0.5), normal(0, 0.5, std::numbers::sqrt3 / 2);
        Project project = rampProject({glm::dvec3(0.5, 0, 0), 0.5 * down, glm::dvec3(0, 0, 3)});
        project.views.slices = {.crosshair = {0, 0, 1.5}, .halfHeight = 6, .areAsAcquired = true};
        const glm::dvec3 middle = normal * glm::dot(project.views.slices.crosshair, normal);
        VERIFY_NEAR(drawn(sceneOfPane(project, Pane::Axial), {3, 3}).at(2, 2).g,
                    greyAt(middle + 4.0 * (down + glm::dvec3(1, 0, 0))), 0.0005);
        const SliceStack stack = sliceStackOf(project, Pane::Axial);
        QCOMPARE(stack.count, 32);
        VERIFY_NEAR(stack.place, 16, 1e-9);
        VERIFY_NEAR(glm::distance(sliceStepOf(project, Pane::Axial), -normal * 3.0 * normal.z), 0, 1e-9);
        VERIFY_NEAR(glm::dot(onAcquiredSlice(project, {1, 0, 5.2}) - glm::dvec3(0, 0, 4.5), normal), 0, 1e-9);
    }

    void acquiredSagittalSlicesShowInTheSagittalPaneUpright() {
        const glm::dmat3 turn = rotationOf({10, -5, 20});
        Project project = rampProject(turn * glm::dmat3(0, 1, 0, 0, 0, -1, -2, 0, 0));
        project.views.slices.areAsAcquired = true;
        const glm::dmat3 view(cameraOfPane(project, Pane::Sagittal).worldFromView());
        VERIFY_NEAR(glm::distance(view[2], turn[0]), 0, 1e-9);
        VERIFY_NEAR(glm::distance(view[1], turn[2]), 0, 1e-9);
        VERIFY_NEAR(glm::distance(sliceStackOf(project, Pane::Sagittal).step, -2.0 * turn[0]), 0, 1e-9);
    }

    void slabShowsTheHighestLowestOrMeanAcrossIt() {
        Project project = rampProject();
        project.views.slices.thickness = 10;
        project.rendering.stepInVoxels = 0.1;
        for (const auto& [mode, offset] :
             {std::pair(Mode::Maximum, 5), std::pair(Mode::Minimum, -5), std::pair(Mode::Average, 0)}) {
            project.views.slices.slabMode = mode;
            VERIFY_NEAR(drawn(sceneOfPane(project, Pane::Axial), {1, 1}).middle().g, greyAt({0, 0, 3.4 + offset}),
                        0.002);
        }
    }

    void cutsLeaveExactlyTheirLengthOfFog() {
        Project project = rampProject();
        project.cuts = {.cropFrom = {0.25, 0, 0},
                        .cropTo = {1, 0.75, 1},
                        .planes = {{{0, -3.3, 0}, {1, -1, 0}}},
                        .showData = false};
        VERIFY_NEAR(seenAt(project, origin).a, 1 - std::pow(0.97, 8 + 3.3), 0.001);
        VERIFY_NEAR(seenAt(project, {-7.9, 0, 0}).a, 1 - std::pow(0.97, 8 + 3.3 + 7.9), 0.001);
        QCOMPARE(seenAt(project, {-8.1, 0, 0}).a, 0.0);
        project.layers[0].isCut = false;
        VERIFY_NEAR(seenAt(project, origin).a, 1 - std::pow(0.97, 32), 0.001);
    }

    void cutFaceShowsTheSliceThatLiesThere() {
        Project project = rampProject();
        project.layers[0].appearance.transfer = fog(red, 0.5);
        project.layers[0].appearance.isoValue = -1000;
        project.cuts.planes = {{{0, 2.7, 0}, {0, -1, 0.5}}};
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            project.rendering.mode = mode;
            VERIFY_COLOUR(seenAt(project, {5, 0, 4}), glm::dvec3(greyAt({5, 4.7, 4})), 0.002);
        }
    }

    void pickFindsTheSurfaceThatIsSeen() {
        const auto ball =
            sampled(centredGrid(glm::ivec3(48)), [](glm::dvec3 point) { return 15 - glm::length(point); });
        Project project = projectWith(
            {.payload = valuesOf(ball), .appearance = {.transfer = TransferFunction({{0, red, 0}, {0.01, red, 1}})}});
        project.views.camera = framingWhole({.azimuthDegrees = 50, .elevationDegrees = 20}, extentOf(project), 2);
        Renderer renderer(testDevice());
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            project.rendering.mode = mode;
            const std::optional<glm::dvec3> point = renderer.pick(sceneOfPane(project), {0.3, -0.4});
            QVERIFY(point.has_value());
            VERIFY_NEAR(glm::length(*point), 15, mode == Mode::Composite ? 0.6 : 0.05);
            QVERIFY(glm::dot(*point, glm::dvec3(project.views.camera.worldFromView()[2])) > 0);
            QVERIFY(!renderer.pick(sceneOfPane(project), {0.9, 0.9}).has_value());
        }
    }

    void antialiasingGivesAnEdgeItsShareOfAPixel() {
        Project project = rampProject();
        project.layers[0].appearance.transfer = fog(red, 1);
        project.rendering.background = {};
        project.views.camera = {.target = {15, 0, 0}, .distance = distanceToFit(2), .isOrthographic = true};
        const Array pixel = Renderer(testDevice()).picture(sceneOfPane(project), {1, 1}, {}, 4);
        QCOMPARE(pixel.read<std::uint8_t>()[0], 255);
        QCOMPARE(pixel.read<std::uint8_t>()[3], 191); // the face at x = 16 leaves three quarters
    }

    void sliceMovieVisitsEverySliceOnce() {
        const Project project = rampProject(glm::dmat3(2));
        QCOMPARE(naturalFrameCount(project, MovieKind::Slices, 30), 32);
        for (const int frame : {0, 1, 31})
            VERIFY_NEAR(projectAtFrame(project, MovieKind::Slices, frame, 32).views.slices.crosshair.z, 2 * frame - 31,
                        1e-9);
    }

    void keyframedMoviePassesThroughItsKeyframesTheShortWay() {
        Project from = rampProject(), to = from, project = from;
        from.views.camera = {.distance = 10, .azimuthDegrees = 170};
        to.views.camera = {.distance = 40, .azimuthDegrees = -150};
        to.cuts.cropTo.x = 0.5;
        VERIFY_ERROR("two keyframes", naturalFrameCount(project, MovieKind::Keyframes, 30));
        project.keyframes = keyframesOf({from, to, from});
        QVERIFY(projectAtFrame(project, MovieKind::Keyframes, 2, 5) == to);
        QVERIFY(projectAtFrame(project, MovieKind::Keyframes, 4, 5) == from);
        const Project halfway = projectAtFrame(project, MovieKind::Keyframes, 1, 5);
        QCOMPARE(halfway.views.camera.azimuthDegrees, 190.0);
        QCOMPARE(halfway.views.camera.distance, 20.0);
        QCOMPARE(halfway.cuts.cropTo.x, 0.75);
    }

    void eachMoveTakesItsKeyframesDuration() {
        Project near = rampProject(), far = near, project = near;
        near.views.camera.distance = 10;
        far.views.camera.distance = 40;
        project.keyframes = keyframesOf({near, far, near});
        project.keyframes[0].seconds = 0.6;
        project.keyframes[1].seconds = 3;
        QCOMPARE(naturalFrameCount(project, MovieKind::Keyframes, 10), 37);
        for (const auto& [frame, distance] : {std::pair(3, 20), {6, 40}, {21, 20}, {36, 10}})
            VERIFY_NEAR(projectAtFrame(project, MovieKind::Keyframes, frame, 37).views.camera.distance, distance, 1e-9);
    }

    void layerTurnsTheShortWayUnlessItIsMeantToSpin() {
        const auto halfwayBetween = [](double fromDegrees, double toDegrees) {
            Project project = rampProject(), start = project, end = project;
            start.layers[0].placement.turnDegrees.z = fromDegrees;
            end.layers[0].placement.turnDegrees.z = toDegrees;
            project.keyframes = keyframesOf({start, end});
            return projectAtFrame(project, MovieKind::Keyframes, 1, 3).layers[0].placement.turnDegrees.z;
        };
        VERIFY_NEAR(halfwayBetween(150, -170), 170, 1e-9);
        VERIFY_NEAR(halfwayBetween(0, 360), 180, 1e-9);
    }

    void unlikeTransferFunctionsFadeIntoEachOtherWithTheirJumps() {
        Project ramp = rampProject(), step = ramp, project = ramp;
        ramp.layers[0].appearance.transfer = TransferFunction({{0, red, 0}, {20, red, 0.4}});
        for (const double jumpAt : {10.0, 20.0}) {
            step.layers[0].appearance.transfer = TransferFunction({{-5, red, 0}, {jumpAt, red, 0}, {jumpAt, red, 1}});
            for (const std::vector<Project>& keyframes : {std::vector{ramp, step}, {step, ramp}}) {
                project.keyframes = keyframesOf(keyframes);
                const TransferFunction halfway =
                    projectAtFrame(project, MovieKind::Keyframes, 1, 3).layers[0].appearance.transfer;
                for (const double value : {5.0, 9.0, 11.0, 19.0})
                    VERIFY_NEAR(halfway.at(value).opacity, (0.02 * value + (value > jumpAt ? 1 : 0)) / 2, 1e-12);
            }
        }
    }
};

ADD_SUITE(panes, runTests<PanesTest>);

} // namespace voxray::panes_test

#include "panes_test.moc"
