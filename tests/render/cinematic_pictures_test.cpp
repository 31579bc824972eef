#include "render/cinematic/preview.hpp"
#include "render/defaults/layers.hpp"
#include "render/movie.hpp"
#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

namespace voxray::cinematic_pictures_test {

constexpr glm::ivec2 size{75, 53};
constexpr glm::dvec3 origin{0};

Scene stillLife(int samples) {
    Scene scene = closeUp(litScene({ballAndWall({0.9, 0.7, 0.5})}, Mode::Cinematic, {}), {0, 0, 0}, 25);
    scene.camera.isOrthographic = false;
    scene.camera.azimuthDegrees = 20;
    scene.photography.samples = samples;
    return scene;
}

/// The frames that a window would show, in their order.
std::vector<Picture> refinedFrames(Renderer& renderer, const Scene& scene) {
    std::vector<Picture> frames;
    for (Refinement step{.isFinished = false}; !step.isFinished;) {
        step = renderer.refine(scene, size, !frames.empty());
        if (step.frame != nullptr) frames.push_back(pictureOf(*step.frame));
    }
    return frames;
}

/// In an even light that is only once scattered to speak of, so that matter shows its own colour.
glm::dvec4 colourAt(Scene scene, glm::dvec3 point) {
    static Renderer renderer(testDevice());
    scene.mode = Mode::Cinematic;
    scene.isShaded = true;
    scene.lighting.rig = skyAlone(1);
    scene.photography = {.samples = 64, .tone = Tone::Linear};
    return drawn(renderer, closeUp(scene, point, 0.2), {3, 3}).middle();
}

class CinematicPicturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void sameSceneAndSamplesGiveTheSamePictureWhateverCameBefore() {
        const Scene scene = stillLife(21);
        const Picture first = drawn(scene, size);
        Renderer used(testDevice());
        for (const int before : {5, 40}) {
            drawn(used, stillLife(before), size / 2);
            Scene other = scene;
            other.photography.samples = before;
            drawn(used, other, size);
            QVERIFY(drawn(used, scene, size).colours == first.colours);
        }
    }

    void tileHasThePixelsOfTheWhole() {
        Scene scene = stillLife(0);
        scene.photography.apertureDegrees = 4;
        Renderer renderer(testDevice());
        const Picture whole = drawn(renderer, scene, {50, 120});
        const PixelRect part{{7, 45}, {19, 22}};
        const Picture tile = drawn(renderer, scene, whole.size, part);
        for (int y = 0; y < part.size.y; ++y)
            for (int x = 0; x < part.size.x; ++x)
                QCOMPARE(tile.at(x, y), whole.at(part.origin.x + x, part.origin.y + y));
    }

    void everyTracerAgrees() {
        Scene scene = stillLife(16);
        scene.photography.apertureDegrees = 2;
        const Picture plain = drawn(scene, size, {Tracer::Buffer});
        for (const Tracer tracer : tracersOf(testDevice())) VERIFY_ALIKE(drawn(scene, size, {tracer}), plain, 42);
    }

    void refiningBeginsWithThePreviewAndEndsWithTheExport() {
        const Scene scene = stillLife(0);
        Renderer renderer(testDevice());
        const std::vector<Picture> frames = refinedFrames(renderer, scene);
        QVERIFY(frames.size() > 3);
        QVERIFY(frames.front().colours == drawn(previewOf(scene), size).colours);
        QVERIFY(frames.back().colours == drawn(scene, size).colours);
        // No frame is a flash of noise: each is nearer to the last than the preview was.
        for (std::size_t index = 1; index + 1 < frames.size(); ++index)
            VERIFY_ALIKE(frames[index], frames.back(), decibelsBetween(frames.front(), frames.back()));
    }

    void exposureKeepsThePathsAndTheCameraDoesNot() {
        Scene scene = stillLife(16);
        Renderer renderer(testDevice());
        refinedFrames(renderer, scene);
        Scene changed = scene;
        changed.photography.exposureStops = 1;
        QVERIFY(shareTheirPaths(scene, changed));
        const std::vector<Picture> frames = refinedFrames(renderer, changed);
        QCOMPARE(frames.size(), 1U);
        QVERIFY(frames.front().colours == drawn(changed, size).colours);

        changed.camera.azimuthDegrees += 1;
        QVERIFY(!shareTheirPaths(scene, changed));
        QCOMPARE(renderer.refine(changed, size, false).samples, 0);
    }

    void everyEditStartsAnew() {
        const std::vector<std::function<void(Scene&)>> edits{
            [](Scene& scene) { scene.lighting.rig.skyColour = red; },
            [](Scene& scene) { scene.lighting.isFixed = true; },
            [](Scene& scene) { scene.layers[0].density = 0.01; },
            [](Scene& scene) {
                scene.layers[0].transfer = TransferFunction({{0.3, green, 0}, {0.5, blue, 1}});
            },
            [](Scene& scene) { scene.cuts.cropTo.x = 0.6; },
            [](Scene& scene) { scene.isShaded = false; },
            [](Scene& scene) { scene.photography.apertureDegrees = 9; },
            [](Scene& scene) { scene.photography.focus = ballCentre; }};
        Scene scene = stillLife(2);
        Renderer renderer(testDevice());
        Picture before = drawn(renderer, scene, size);
        for (const auto& edit : edits) {
            edit(scene);
            const Picture after = drawn(renderer, scene, size);
            QVERIFY(after.colours != before.colours && after.colours == drawn(scene, size).colours);
            before = after;
        }
    }

    void denoiserHalvesTheSquaredErrorEvenWhereNoiseIsLow() {
        const auto tracedWith = [](int samples, bool denoises) {
            Scene scene = stillLife(samples);
            scene.photography.denoises = denoises;
            return drawn(scene, 2 * size);
        };
        const Picture clean = tracedWith(512, false);
        VERIFY_ALIKE(tracedWith(16, true), clean, decibelsBetween(tracedWith(16, false), clean) + 3);
    }

    void denoiserKeepsAnEdgeBetweenColours() {
        const auto halves = sampled(centredGrid(glm::ivec3(40)), [](glm::dvec3 point) { return point.x; });
        Scene scene =
            closeUp(litScene({{.field = halves, .transfer = TransferFunction({{-0.1, red, 1}, {0.1, green, 1}})}},
                             Mode::Cinematic, {}),
                    origin, 16);
        scene.photography.samples = 4;
        const Picture picture = drawn(scene, {16, 16});
        const auto sheenless = [](glm::dvec4 colour) { return colour.r - colour.g; };
        QVERIFY(sheenless(picture.at(7, 8)) > 0.8 * sheenless(picture.at(2, 8)) && sheenless(picture.at(2, 8)) > 0.4);
        QVERIFY(sheenless(picture.at(8, 8)) < 0.8 * sheenless(picture.at(13, 8)));
    }

    void noisierSceneGetsMoreSamples() {
        Renderer renderer(testDevice());
        Scene cloud = litScene({foggyBox(glm::ivec3(20), 1, white, 0.2)}, Mode::Cinematic, skyAlone(1));
        const int even = renderer.samplesFor(cloud, size);
        cloud.lighting.rig = keyAlone(60, 0, 5, 3);
        QVERIFY(renderer.samplesFor(cloud, size) > even);
    }

    void automaticFocusIsOnWhatShowsInTheMiddle() {
        Scene scene = closeUp(stillLife(32), ballCentre, 7);
        scene.layers = {bodyOf(glm::ivec3(60), white, [](glm::dvec3 point) {
            return glm::distance(point, {0, -22, 0}) - 3;
        })};
        scene.camera.target = {0, -22, 0};
        const Picture sharp = drawn(scene, size);
        scene.photography.apertureDegrees = 6;
        VERIFY_ALIKE(drawn(scene, size), sharp, 28);
        scene.photography.focus = origin;
        QVERIFY(decibelsBetween(drawn(scene, size), sharp) < 20);
    }

    void noiseStandsStillInAMovie() {
        Scene scene = stillLife(16);
        scene.photography.denoises = false;
        const int frames = 3600;
        const Picture one = drawn(sceneOfFrame(scene, MovieKind::Turntable, 0, frames), size);
        const Picture next = drawn(sceneOfFrame(scene, MovieKind::Turntable, 1, frames), size);
        // Two independent pictures would be further apart than either is from a clean one.
        VERIFY_ALIKE(one, next, decibelsBetween(one, drawn(stillLife(512), size)) + 3);
    }

    void keyframesMoveTheLightAndTheLens() {
        Scene scene = stillLife(1), last = scene;
        scene.lighting.rig.azimuthDegrees = 170;
        last.lighting.rig.azimuthDegrees = -150;
        last.photography = {.exposureStops = 2, .apertureDegrees = 6, .focus = ballCentre};
        scene.keyframes = {scene, last};
        const Scene halfway = sceneOfFrame(scene, MovieKind::Keyframes, 1, 3);
        VERIFY_NEAR(halfway.lighting.rig.azimuthDegrees, -170, 1e-9);
        QCOMPARE(halfway.photography,
                 (Photography{.samples = 1, .exposureStops = 1, .apertureDegrees = 3, .focus = ballCentre}));
    }

    void outlineAndOpacityAreThoseOfTheCompositeMode() {
        Layer layer = ballAndWall(white);
        layer.transfer = TransferFunction({{0.2, red, 0}, {1, blue, 0.1}});
        layer.placement.turnDegrees = {10, 20, 30};
        Layer edges = layer;
        edges.gradientOpacity = {{0, 0}, {0.25, 1}};
        for (const std::vector<Layer>& layers :
             {std::vector{layer}, {edges}, {layer, foggyBox({9, 7, 5}, 3, green, 0.1, {9, -9, 0})}}) {
            Scene scene = stillLife(8);
            scene.layers = layers;
            scene.cuts = {.cropTo = {0.7, 1, 1}, .planes = {{{0, 0, -8}, {0.3, 0.2, -1}}}, .showData = false};
            Picture traced = drawn(scene, 2 * size), composited = drawn(previewOf(scene), 2 * size);
            for (Picture* picture : {&traced, &composited})
                for (glm::dvec4& colour : picture->colours) colour = glm::dvec4(colour.a);
            VERIFY_ALIKE(traced, composited, 33);
        }
    }

    void cutFaceShowsTheSliceOrTheMatter() {
        Layer layer = bodyOf(glm::ivec3(30), red, [](glm::dvec3 point) { return glm::length(point) - 12; });
        layer.tint = white;
        layer.window = {0, 2};
        Scene scene = sceneWith(layer);
        scene.cuts.planes = {{origin, {0, -1, 0}}};
        VERIFY_COLOUR(colourAt(scene, origin), glm::dvec3(0.5), 0.03);
        scene.cuts.showData = false;
        VERIFY_COLOUR(colourAt(scene, origin), red, 0.03);
    }

    void labelsAndColoursShowAsTheyAre() {
        Layer atlas = layerOf(
            sampled(centredGrid(glm::ivec3(16)), [](glm::dvec3 point) { return point.z > 7   ? 0
                                                                               : point.x < 0 ? 1
                                                                                             : 9; })
                ->volume,
            LayerKind::Labels, 0);
        atlas.labels = std::make_shared<const std::vector<Label>>(
            std::vector<Label>{{0, "", origin, false}, {1, "", red}, {9, "", blue}});
        Layer painted = foggyBox(glm::ivec3(16), 1, white, 0.99, {20, 0, 0});
        painted.kind = LayerKind::Colour;
        for (int channel = 0; channel < 3; ++channel)
            painted.colours[channel] =
                sampled(centredGrid(glm::ivec3(16)), [=](glm::dvec3 point) { return (point.x < 0) == (channel == 1); });
        for (const Scene& scene : {sceneWith(atlas), sceneOfLayers({atlas, painted})}) {
            VERIFY_COLOUR(colourAt(scene, {-4, 0, 0}), red, 0.1);
            VERIFY_COLOUR(colourAt(scene, {4, 0, 0}), blue, 0.1);
        }
        VERIFY_COLOUR(colourAt(sceneOfLayers({atlas, painted}), {16, 0, 0}), green, 0.1);
    }

    void gapsInTheDataAreClear() {
        const auto holed =
            sampled(centredGrid(glm::ivec3(20)), [](glm::dvec3 point) { return point.x < 0 ? std::nan("") : 1; });
        const Scene scene = sceneWith({.field = holed, .transfer = fog(white, 0.9)});
        QCOMPARE(colourAt(scene, {-5, 0, 0}), glm::dvec4(0));
        VERIFY_COLOUR(colourAt(scene, {2, 0, 0}), white, 0.01);
    }

    void sceneWithNothingToSeeIsFinishedAndClear() {
        Scene scene = stillLife(0);
        scene.layers[0].transfer = fog(white, 0);
        for (const bool isVisible : {true, false}) {
            scene.layers[0].isVisible = isVisible;
            Renderer renderer(testDevice());
            QCOMPARE(std::ranges::count(refinedFrames(renderer, scene).back().colours, glm::dvec4(0)), size.x * size.y);
        }
    }
};

ADD_SUITE(cinematic_pictures, runTests<CinematicPicturesTest>);

} // namespace voxray::cinematic_pictures_test

#include "cinematic_pictures_test.moc"
