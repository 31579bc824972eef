#include "app/project/defaults/layers.hpp"
#include "app/project/movie.hpp"
#include "render/cinematic/preview.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

namespace voxray::cinematic_pictures_test {

constexpr glm::ivec2 size{75, 53};
constexpr glm::dvec3 origin{0};

Project stillLife(int samples) {
    Project project = closeUp(litProject({ballAndWall({0.9, 0.7, 0.5})}, Mode::Cinematic, {}), {0, 0, 0}, 25);
    project.views.camera.isOrthographic = false;
    project.views.camera.azimuthDegrees = 20;
    project.rendering.cinematic.samples = samples;
    return project;
}

/// The frames that a window would show, in their order.
std::vector<Picture> refinedFrames(Renderer& renderer, const Project& project) {
    std::vector<Picture> frames;
    for (Refinement step{.isFinished = false}; !step.isFinished;) {
        step = renderer.refine(sceneOfPane(project), size, !frames.empty());
        if (step.frame != nullptr) frames.push_back(pictureOf(*step.frame));
    }
    return frames;
}

/// In an even light that is only once scattered to speak of, so that matter shows its own colour.
glm::dvec4 colourAt(Project project, glm::dvec3 point) {
    static Renderer renderer(testDevice());
    project.rendering.mode = Mode::Cinematic;
    project.rendering.isShaded = true;
    project.rendering.lighting.rig = skyAlone(1);
    project.rendering.cinematic = {.samples = 64, .tone = Tone::Linear};
    return drawn(renderer, closeUp(project, point, 0.2), {3, 3}).middle();
}

class CinematicPicturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void sameSceneAndSamplesGiveTheSamePictureWhateverCameBefore() {
        const Project project = stillLife(21);
        const Picture first = drawn(project, size);
        Renderer used(testDevice());
        for (const int before : {5, 40}) {
            drawn(used, stillLife(before), size / 2);
            Project other = project;
            other.rendering.cinematic.samples = before;
            drawn(used, other, size);
            QVERIFY(drawn(used, project, size).colours == first.colours);
        }
    }

    void tileHasThePixelsOfTheWhole() {
        Project project = stillLife(0);
        project.rendering.cinematic.apertureDegrees = 4;
        Renderer renderer(testDevice());
        const Picture whole = drawn(renderer, project, {50, 120});
        const PixelRect part{{7, 45}, {19, 22}};
        const Picture tile = drawn(renderer, project, whole.size, part);
        for (int y = 0; y < part.size.y; ++y)
            for (int x = 0; x < part.size.x; ++x)
                QCOMPARE(tile.at(x, y), whole.at(part.origin.x + x, part.origin.y + y));
    }

    void everyTracerAgrees() {
        Project project = stillLife(16);
        project.rendering.cinematic.apertureDegrees = 2;
        const Picture plain = drawn(project, size, {Tracer::Buffer});
        for (const Tracer tracer : tracersOf(testDevice())) VERIFY_ALIKE(drawn(project, size, {tracer}), plain, 42);
    }

    void refiningBeginsWithThePreviewAndEndsWithTheExport() {
        const Project project = stillLife(0);
        Renderer renderer(testDevice());
        const std::vector<Picture> frames = refinedFrames(renderer, project);
        QVERIFY(frames.size() > 3);
        QVERIFY(frames.front().colours == drawn(previewOf(sceneOfPane(project)), size).colours);
        QVERIFY(frames.back().colours == drawn(project, size).colours);
        // No frame is a flash of noise: each is nearer to the last than the preview was.
        for (std::size_t index = 1; index + 1 < frames.size(); ++index)
            VERIFY_ALIKE(frames[index], frames.back(), decibelsBetween(frames.front(), frames.back()));
    }

    void exposureKeepsThePathsAndTheCameraDoesNot() {
        Project project = stillLife(16);
        Renderer renderer(testDevice());
        refinedFrames(renderer, project);
        Project changed = project;
        changed.rendering.cinematic.exposureStops = 1;
        QVERIFY(shareTheirPaths(sceneOfPane(project), sceneOfPane(changed)));
        const std::vector<Picture> frames = refinedFrames(renderer, changed);
        QCOMPARE(frames.size(), 1U);
        QVERIFY(frames.front().colours == drawn(changed, size).colours);

        changed.views.camera.azimuthDegrees += 1;
        QVERIFY(!shareTheirPaths(sceneOfPane(project), sceneOfPane(changed)));
        QCOMPARE(renderer.refine(sceneOfPane(changed), size, false).samples, 0);
    }

    void everyEditStartsAnew() {
        const std::vector<std::function<void(Project&)>> edits{
            [](Project& project) { project.rendering.lighting.rig.skyColour = red; },
            [](Project& project) { project.rendering.lighting.isFixed = true; },
            [](Project& project) { project.layers[0].appearance.density = 0.01; },
            [](Project& project) {
                project.layers[0].appearance.transfer = TransferFunction({{0.3, green, 0}, {0.5, blue, 1}});
            },
            [](Project& project) { project.cuts.cropTo.x = 0.6; },
            [](Project& project) { project.rendering.isShaded = false; },
            [](Project& project) { project.rendering.cinematic.apertureDegrees = 9; },
            [](Project& project) { project.rendering.cinematic.focus = ballCentre; }};
        Project project = stillLife(2);
        Renderer renderer(testDevice());
        Picture before = drawn(renderer, project, size);
        for (const auto& edit : edits) {
            edit(project);
            const Picture after = drawn(renderer, project, size);
            QVERIFY(after.colours != before.colours && after.colours == drawn(project, size).colours);
            before = after;
        }
    }

    void denoiserHalvesTheSquaredErrorEvenWhereNoiseIsLow() {
        const auto tracedWith = [](int samples, bool denoises) {
            Project project = stillLife(samples);
            project.rendering.cinematic.denoises = denoises;
            return drawn(project, 2 * size);
        };
        const Picture clean = tracedWith(512, false);
        VERIFY_ALIKE(tracedWith(16, true), clean, decibelsBetween(tracedWith(16, false), clean) + 3);
    }

    void denoiserKeepsAnEdgeBetweenColours() {
        const auto halves = sampled(centredGrid(glm::ivec3(40)), [](glm::dvec3 point) { return point.x; });
        Project project =
            closeUp(litProject({{.payload = valuesOf(halves),
                                 .appearance = {.transfer = TransferFunction({{-0.1, red, 1}, {0.1, green, 1}})}}},
                               Mode::Cinematic, {}),
                    origin, 16);
        project.rendering.cinematic.samples = 4;
        const Picture picture = drawn(project, {16, 16});
        const auto sheenless = [](glm::dvec4 colour) { return colour.r - colour.g; };
        QVERIFY(sheenless(picture.at(7, 8)) > 0.8 * sheenless(picture.at(2, 8)) && sheenless(picture.at(2, 8)) > 0.4);
        QVERIFY(sheenless(picture.at(8, 8)) < 0.8 * sheenless(picture.at(13, 8)));
    }

    void noisierSceneGetsMoreSamples() {
        Renderer renderer(testDevice());
        Project cloud = litProject({foggyBox(glm::ivec3(20), 1, white, 0.2)}, Mode::Cinematic, skyAlone(1));
        const int even = renderer.samplesFor(sceneOfPane(cloud), size);
        cloud.rendering.lighting.rig = keyAlone(60, 0, 5, 3);
        QVERIFY(renderer.samplesFor(sceneOfPane(cloud), size) > even);
    }

    void automaticFocusIsOnWhatShowsInTheMiddle() {
        Project project = closeUp(stillLife(32), ballCentre, 7);
        project.layers = {bodyOf(glm::ivec3(60), white, [](glm::dvec3 point) {
            return glm::distance(point, {0, -22, 0}) - 3;
        })};
        project.views.camera.target = {0, -22, 0};
        const Picture sharp = drawn(project, size);
        project.rendering.cinematic.apertureDegrees = 6;
        VERIFY_ALIKE(drawn(project, size), sharp, 28);
        project.rendering.cinematic.focus = origin;
        QVERIFY(decibelsBetween(drawn(project, size), sharp) < 20);
    }

    void noiseStandsStillInAMovie() {
        Project project = stillLife(16);
        project.rendering.cinematic.denoises = false;
        const int frames = 3600;
        const Picture one = drawn(projectAtFrame(project, MovieKind::Turntable, 0, frames), size);
        const Picture next = drawn(projectAtFrame(project, MovieKind::Turntable, 1, frames), size);
        // Two independent pictures would be further apart than either is from a clean one.
        VERIFY_ALIKE(one, next, decibelsBetween(one, drawn(stillLife(512), size)) + 3);
    }

    void keyframesMoveTheLightAndTheLens() {
        Project project = stillLife(1), last = project;
        project.rendering.lighting.rig.azimuthDegrees = 170;
        last.rendering.lighting.rig.azimuthDegrees = -150;
        last.rendering.cinematic = {.exposureStops = 2, .apertureDegrees = 6, .focus = ballCentre};
        project.keyframes = keyframesOf({project, last});
        const Project halfway = projectAtFrame(project, MovieKind::Keyframes, 1, 3);
        VERIFY_NEAR(halfway.rendering.lighting.rig.azimuthDegrees, -170, 1e-9);
        QCOMPARE(halfway.rendering.cinematic,
                 (CinematicSettings{.samples = 1, .exposureStops = 1, .apertureDegrees = 3, .focus = ballCentre}));
    }

    void outlineAndOpacityAreThoseOfTheCompositeMode() {
        Layer layer = ballAndWall(white);
        layer.appearance.transfer = TransferFunction({{0.2, red, 0}, {1, blue, 0.1}});
        layer.placement.turnDegrees = {10, 20, 30};
        Layer edges = layer;
        edges.appearance.gradientOpacity = {{0, 0}, {0.25, 1}};
        for (const std::vector<Layer>& layers :
             {std::vector{layer}, {edges}, {layer, foggyBox({9, 7, 5}, 3, green, 0.1, {9, -9, 0})}}) {
            Project project = stillLife(8);
            project.layers = layers;
            project.cuts = {.cropTo = {0.7, 1, 1}, .planes = {{{0, 0, -8}, {0.3, 0.2, -1}}}, .showData = false};
            Picture traced = drawn(project, 2 * size), composited = drawn(previewOf(sceneOfPane(project)), 2 * size);
            for (Picture* picture : {&traced, &composited})
                for (glm::dvec4& colour : picture->colours) colour = glm::dvec4(colour.a);
            VERIFY_ALIKE(traced, composited, 33);
        }
    }

    void cutFaceShowsTheSliceOrTheMedium() {
        Layer layer = bodyOf(glm::ivec3(30), red, [](glm::dvec3 point) { return glm::length(point) - 12; });
        layer.appearance.tint = white;
        layer.appearance.window = {0, 2};
        Project project = projectWith(layer);
        project.cuts.planes = {{origin, {0, -1, 0}}};
        VERIFY_COLOUR(colourAt(project, origin), glm::dvec3(0.5), 0.03);
        project.cuts.showData = false;
        VERIFY_COLOUR(colourAt(project, origin), red, 0.03);
    }

    void labelsAndColoursShowAsTheyAre() {
        Layer atlas = layerOf(
            sampled(centredGrid(glm::ivec3(16)), [](glm::dvec3 point) { return point.z > 7   ? 0
                                                                               : point.x < 0 ? 1
                                                                                             : 9; })
                ->volume,
            labelsKind, 0);
        setLabels(atlas, {{0, "", origin, false}, {1, "", red}, {9, "", blue}});
        VolumeInfo channels = centredGrid(glm::ivec3(16));
        channels.channels = 3;
        Layer painted = layerOf(
            madeVolume(channels, [](glm::ivec3 voxel,
                                    FieldIndex field) { return (voxel.x < 8) == (field.channel == 1) ? 1 : 0; }),
            colourKind, 0);
        painted.placement.shift = {20, 0, 0};
        painted.appearance = {.transfer = fog(white, 0.99)};
        for (const Project& project : {projectWith(atlas), projectOfLayers({atlas, painted})}) {
            VERIFY_COLOUR(colourAt(project, {-4, 0, 0}), red, 0.1);
            VERIFY_COLOUR(colourAt(project, {4, 0, 0}), blue, 0.1);
        }
        VERIFY_COLOUR(colourAt(projectOfLayers({atlas, painted}), {16, 0, 0}), green, 0.1);
    }

    void gapsInTheDataAreClear() {
        const auto holed =
            sampled(centredGrid(glm::ivec3(20)), [](glm::dvec3 point) { return point.x < 0 ? std::nan("") : 1; });
        const Project project = projectWith({.payload = valuesOf(holed), .appearance = {.transfer = fog(white, 0.9)}});
        QCOMPARE(colourAt(project, {-5, 0, 0}), glm::dvec4(0));
        VERIFY_COLOUR(colourAt(project, {2, 0, 0}), white, 0.01);
    }

    void sceneWithNothingToSeeIsFinishedAndClear() {
        Project project = stillLife(0);
        project.layers[0].appearance.transfer = fog(white, 0);
        for (const bool isVisible : {true, false}) {
            project.layers[0].isVisible = isVisible;
            Renderer renderer(testDevice());
            QCOMPARE(std::ranges::count(refinedFrames(renderer, project).back().colours, glm::dvec4(0)),
                     size.x * size.y);
        }
    }
};

ADD_SUITE(cinematic_pictures, runTests<CinematicPicturesTest>);

} // namespace voxray::cinematic_pictures_test

#include "cinematic_pictures_test.moc"
