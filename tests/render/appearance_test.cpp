// One appearance in all views: overlays, signed maps, labels, and what is drawn through or over other layers.
#include "app/project/appearance.hpp"
#include "app/project/colour_scale.hpp"
#include "app/project/defaults/layers.hpp"
#include "app/project/defaults/overlays.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layer_order.hpp"
#include "render/scene/colour_map.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::appearance_test {

constexpr glm::dvec3 origin{0}, black{0}, warmAt{-8, 0, 0}, coolAt{8, 0, 0};
constexpr std::array everyMode{Mode::Composite, Mode::Maximum, Mode::Isosurface};

VolumeInfo anatomicalGrid(int side = 32, double edge = 1) {
    VolumeInfo grid = centredGrid(glm::ivec3(side), glm::dmat3(edge));
    grid.hasOrientation = true;
    return grid;
}

Layer plain(const VolumeInfo& grid, const ValueAt& valueAt) {
    return layerOf(sampled(grid, valueAt)->volume, valuesKind, 0);
}

/// An opaque ball, which is a grey of 0.4 on slices.
Layer head() {
    Layer layer = plain(anatomicalGrid(), [](glm::dvec3 point) { return glm::length(point) < 15 ? 40 : 0; });
    layer.appearance.window = {0, 100};
    return layer;
}

/// Noise of deviation 1, with a plateau at 6 and one at -4.
Layer zMap() {
    std::mt19937 random(7);
    std::normal_distribution<double> noise;
    return plain(anatomicalGrid(), [&](glm::dvec3 point) {
        return glm::distance(point, warmAt) < 4   ? 6
               : glm::distance(point, coolAt) < 4 ? -4
                                                  : std::clamp(noise(random), -2.5, 2.5);
    });
}

Layer overHead(const Layer& added) {
    std::vector layers{head()};
    layers.push_back(joining(layers, added));
    settleOverlays(layers, 1);
    return layers.back();
}

Layer labelBall(double radius, int side = 32) {
    VolumeInfo grid = centredGrid(glm::ivec3(side));
    grid.type = ElementType::UInt8;
    Layer layer = layerOf(sampled(grid, [=](glm::dvec3 point) { return glm::length(point) < radius ? 3 : 0; })->volume,
                          labelsKind, 0);
    setLabels(layer, {{0, "", black, false, true}, {3, "", green}});
    return layer;
}

/// The coronal slice's colour at a point.
glm::dvec4 onSliceAt(Project project, glm::dvec3 point) {
    project.views.slices = {.crosshair = point, .centre = point};
    return drawn(sceneOfPane(project, Pane::Coronal), {1, 1}).middle();
}

class AppearanceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aZMapHasTwoTailsAndHidesItsNoise() {
        const Layer map = overHead(zMap());
        QVERIFY(map.appearance.isSigned);
        QCOMPARE(windowOf(map).low, -windowOf(map).high);
        VERIFY_NEAR(map.appearance.isoValue, 3, 0.4);
        const Project project = projectOfLayers({head(), map});
        VERIFY_COLOUR(onSliceAt(project, {0, 0, 6}), glm::dvec3(0.4), 0.002);
        const glm::dvec4 warm = onSliceAt(project, warmAt), cool = onSliceAt(project, coolAt);
        QVERIFY(warm.r > warm.b + 0.5 && cool.b > cool.r + 0.5);
    }

    void aMapThatWasThresholdedShowsWhole() {
        for (const double outside : {0.0, std::nan("")})
            for (const double sign : {1, -1}) {
                const Project project = projectOfLayers(
                    {head(), overHead(plain(anatomicalGrid(), [=](glm::dvec3 point) {
                         return glm::distance(point, warmAt) < 5 ? sign * (8 - glm::distance(point, warmAt)) : outside;
                     }))});
                VERIFY_COLOUR(onSliceAt(project, coolAt), glm::dvec3(0.4), 0.002);
                const glm::dvec4 rim = onSliceAt(project, warmAt + glm::dvec3(4.5, 0.5, 0.5));
                QVERIFY(sign * (rim.r - rim.b) > 0.7);
            }
    }

    void aMapOfOneTailHidesItsNoise() {
        std::mt19937 random(5);
        std::normal_distribution<double> noise;
        const Layer map = overHead(plain(anatomicalGrid(), [&](glm::dvec3 point) {
            return glm::distance(point, warmAt) < 4 ? 7 : std::max(noise(random), 0.0);
        }));
        VERIFY_NEAR(map.appearance.isoValue, 3, 0.3);
    }

    void aSecondScanStaysGreyAndIsWholeWhereItIsAlone() {
        VolumeInfo grid = anatomicalGrid();
        grid.type = ElementType::Int16;
        Layer second =
            overHead(plain(grid, [](glm::dvec3 point) { return glm::length(point) < 15 ? 300 + point.x : 0; }));
        setRange(second, {0, 375});
        Project project = projectOfLayers({head(), second});
        VERIFY_COLOUR(onSliceAt(project, origin), glm::dvec3((0.4 + 0.8) / 2), 0.003);
        View alone = viewOf(project, Pane::Coronal);
        alone.layers = {project.layers[1].id};
        VERIFY_COLOUR(drawn(sceneOf(project, alone).uncleaned, {1, 1}).middle(), glm::dvec3(0.8), 0.003);
    }

    void aWarmMapHasACoolTwin() {
        Layer map = withColourMap(withSign(zMap()), hotColours);
        setRange(map, {3.5, 8});
        QCOMPARE(map.appearance.isoValue, 3.5);
        VERIFY_COLOUR(onSliceAt(projectWith(map), warmAt), colourOfHex(0xffff00), 0.003);
        VERIFY_COLOUR(onSliceAt(projectWith(map), coolAt), colourOfHex(0x0055ff), 0.003);
    }

    void noRangeMakesTheBackgroundShow() {
        for (Layer layer : {head(), withTint(withPreset(head(), "fluorescence"), green)}) {
            setRange(layer, {-200, 50});
            QCOMPARE(seenAt(projectWith(layer), {14.5, 0, 14.5}).a, 0.0);
        }
    }

    void aSeriesThatBrightensKeepsWithinItsRange() {
        VolumeInfo info = centredGrid(glm::ivec3(16));
        info.timepoints = 5;
        const Volume series =
            madeVolume(info, [](glm::ivec3 voxel, FieldIndex field) { return voxel.x * (1 + field.timepoint); });
        QCOMPARE(greyRangeOf(layersOf(series).front(), Mode::Maximum).high, 75.0);
    }

    void aSignedThresholdHoldsInEveryView() {
        for (const double threshold : {3.0, 5.0, 7.0}) {
            Layer map = withSign(zMap());
            setThreshold(map, threshold);
            for (const auto& [place, magnitude] : {std::pair(warmAt, 6.0), {coolAt, 4.0}, {origin, 2.5}}) {
                const bool shows = magnitude > threshold;
                QCOMPARE(onSliceAt(projectWith(map), place).a > 0.5, shows);
                for (const Mode mode : everyMode) QCOMPARE(seenAt(projectWith(map, mode), place).a > 0.5, shows);
            }
        }
    }

    void oneValueHasOneColourOverAnyScanAndOnItsBar() {
        Layer map = withSign(zMap());
        map.appearance.blend = LayerBlend::Over;
        setRange(map, {-8, 8});
        // 6 and -4 are knots of the map.
        for (const auto& [place, value, hex] : {std::tuple(warmAt, 6.0, 0xffb400), {coolAt, -4.0, 0x0a78ff}}) {
            for (const Project& project :
                 {projectWith(map, Mode::Maximum), projectOfLayers({head(), map}, Mode::Maximum),
                  projectOfLayers({map, head()}, Mode::Maximum)}) {
                VERIFY_COLOUR(onSliceAt(project, place), colourOfHex(hex), 0.003);
                VERIFY_COLOUR(seenAt(project, place), colourOfHex(hex), 0.003);
            }
            VERIFY_COLOUR(colourScaleOf(map, {Mode::Maximum, true}).value().colourAt(value), colourOfHex(hex), 1e-9);
        }
    }

    void aSignedProjectionShowsTheStrongerTail() {
        Layer map = withSign(zMap());
        setRange(map, {-8, 8});
        for (const Side side : {Side::Left, Side::Right}) {
            Project project = projectWith(map, Mode::Maximum);
            project.views.camera.side = side;
            VERIFY_COLOUR(seenAt(project, origin), colourOfHex(0xffb400), 0.003);
        }
    }

    void overlaysMixByOpacityAndChannelsAdd() {
        Layer other = withTint(plain(anatomicalGrid(), [](glm::dvec3 point) { return point.x > 0 ? 50 : 10; }), red);
        setRange(other, {0, 100});
        other.appearance.opacity = 0.5;
        const auto at = [&](double x) { return onSliceAt(projectOfLayers({head(), other}), {x, 0, 0}); };
        VERIFY_COLOUR(at(5), glm::dvec3(0.4 + 0.25, 0.4, 0.4), 0.002);
        other.appearance.blend = LayerBlend::Over;
        VERIFY_COLOUR(at(5), glm::dvec3(0.2 + 0.25, 0.2, 0.2), 0.002);
        setThreshold(other, 50); // itself shows
        VERIFY_COLOUR(at(5), glm::dvec3(0.2 + 0.25, 0.2, 0.2), 0.002);
        VERIFY_COLOUR(at(-5), glm::dvec3(0.4), 0.002);
    }

    void aThresholdOutsideTheRangeStillHolds() {
        Layer ramp = withTint(plain(anatomicalGrid(), [](glm::dvec3 point) { return point.x; }), red);
        setRange(ramp, {-2, 2});
        for (const double threshold : {-8.0, 8.0}) {
            setThreshold(ramp, threshold);
            QCOMPARE(seenAt(projectWith(ramp, Mode::Maximum), {threshold - 0.3, 0, 0}).a, 0.0);
            QCOMPARE(seenAt(projectWith(ramp, Mode::Maximum), {threshold + 0.3, 0, 0}).a, 1.0);
        }
    }

    void theLaterOverlayIsOnTop() {
        Layer first = withTint(head(), red), second = withTint(head(), blue);
        first.appearance.blend = second.appearance.blend = LayerBlend::Over;
        Project project = projectOfLayers({first, second});
        addKeyframe(project.keyframes, project);
        VERIFY_COLOUR(onSliceAt(project, origin), 0.4 * blue, 0.002);
        moveLayer(project, 0, 1);
        for (const Project& state : {project, stateOf(project.keyframes[0])})
            VERIFY_COLOUR(onSliceAt(state, origin), 0.4 * red, 0.002);
        QCOMPARE(&anchorOf(project), &project.layers[1]);
    }

    void aChannelHasOneContrast() {
        Layer channel =
            withTint(withPreset(plain(centredGrid(glm::ivec3(32)), [](glm::dvec3 point) { return 50 + 3.2 * point.x; }),
                                "fluorescence"),
                     green);
        setRange(channel, {0, 100});
        const ValueRange curve = channel.appearance.transfer.span();
        setRange(channel, {20, 70});
        VERIFY_NEAR(channel.appearance.transfer.span().low, 20 + curve.low / 2, 1e-9);
        VERIFY_NEAR(channel.appearance.transfer.span().high, 20 + curve.high / 2, 1e-9);
        for (const double gamma : {1.0, 0.5, 2.2}) {
            channel.appearance.gamma = gamma;
            VERIFY_NEAR(onSliceAt(projectWith(channel), origin).g, std::pow(0.6, gamma), 0.002);
            for (const Mode mode : {Mode::Maximum, Mode::Minimum, Mode::Average})
                VERIFY_NEAR(seenAt(projectWith(channel, mode), origin).g, std::pow(0.6, gamma), 0.002);
        }
    }

    void aCtsWindowLeavesItsBonesAlone() {
        Layer ct = plain(anatomicalGrid(), [](glm::dvec3 point) {
            return glm::length(point) < 5 ? 900 : glm::length(point) < 12 ? 30 : -1000;
        });
        const TransferFunction bones = ct.appearance.transfer;
        setCtWindow(ct, ctWindows().front());
        VERIFY_NEAR(onSliceAt(projectWith(ct), {8, 0, 0}).g, 30.0 / 80, 0.002);
        setRange(ct, {-100, 100});
        QVERIFY(ct.appearance.transfer == bones);
    }

    void nearestPixelsAreSquares() {
        Layer ramp =
            plain(centredGrid(glm::ivec3(16)), [](glm::dvec3 point) { return point.x + 2 * point.y + point.z; });
        ramp.appearance.window = {-10, 10};
        VERIFY_NEAR(onSliceAt(projectWith(ramp), {1.1, 0.8, -0.3}).g, 0.5 + 2.4 / 20, 0.001);
        ramp.appearance.isNearest = true;
        VERIFY_NEAR(onSliceAt(projectWith(ramp), {1.1, 0.8, -0.3}).g, 0.5 + (1.5 + 1 - 0.5) / 20, 0.001);
    }

    void aLayerShowsOnlyWhereItIsAskedTo() {
        for (const ShownIn where : {ShownIn::Slices, ShownIn::Volume}) {
            Layer layer = head();
            layer.shownIn = where;
            QCOMPARE(onSliceAt(projectWith(layer), origin).a > 0, where == ShownIn::Slices);
            QCOMPARE(seenAt(projectWith(layer), origin).a > 0, where == ShownIn::Volume);
        }
    }

    void aTranslucentIsosurfaceShowsWhatIsInside() {
        Layer shell = solidOf(ballAt(origin, 12), red);
        shell.appearance.opacity = 0.25;
        const Layer core = solidOf(ballAt(origin, 5), blue);
        for (const std::vector<Layer>& layers : {std::vector{shell, core}, {core, shell}})
            VERIFY_COLOUR(seenAt(projectOfLayers(layers, Mode::Isosurface), origin), 0.25 * red + 0.75 * blue, 0.002);
    }

    void outlinesLieOnTheBorderAndLeaveTheInsideClear() {
        Layer ball = labelBall(10);
        ball.appearance.isOutlined = true;
        Project project = projectWith(ball);
        project.views.slices = {.halfHeight = 16};
        const Picture picture = drawn(sceneOfPane(project, Pane::Coronal), {128, 128});
        int marked = 0;
        for (int y = 0; y < 128; ++y)
            for (int x = 0; x < 128; ++x) {
                if (picture.at(x, y).a == 0) continue;
                ++marked;
                VERIFY_COLOUR(picture.at(x, y), green, 0.001);
                VERIFY_NEAR(glm::length(picture.placeOf(x, y)) * 16, 10, 0.9);
            }
        VERIFY_NEAR(marked, 8 * 40, 60); // a staircase is as long as the square around it
    }

    void smoothLabelsAreRounderThanBlocksAndStayWithinHalfAVoxel() {
        Layer ball = labelBall(6, 16);
        const auto depthsOf = [&](bool hasBlocks) {
            ball.appearance.hasBlocks = hasBlocks;
            Project project = projectWith(ball, Mode::Isosurface);
            project.rendering.stepInVoxels = 0.02;
            const Picture picture = drawn(project, {96, 96});
            std::vector<glm::dvec3> points;
            for (int y = 0; y < 96; ++y)
                for (int x = 0; x < 96; ++x)
                    if (picture.at(x, y).a > 0)
                        points.push_back(
                            pointAtDepth(project.views.camera, picture.placeOf(x, y), picture.depthAt(x, y)));
            return points;
        };
        const auto roughnessOf = [](const std::vector<glm::dvec3>& points) {
            double squares = 0;
            for (const glm::dvec3& point : points) squares += std::pow(glm::length(point) - 6, 2);
            return std::sqrt(squares / static_cast<double>(points.size()));
        };
        const std::vector<glm::dvec3> smooth = depthsOf(false);
        QVERIFY(smooth.size() > 1000);
        QVERIFY(roughnessOf(smooth) < 0.8 * roughnessOf(depthsOf(true)));
        // Within half a voxel of each point, there are voxels of both kinds.
        for (const glm::dvec3& point : smooth) {
            int inside = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const glm::dvec3 near =
                    point + 0.53 * (2.0 * glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1.0);
                inside += glm::length(glm::floor(near) + 0.5) < 6 ? 1 : 0;
            }
            QVERIFY(inside > 0 && inside < 8);
        }
    }

    void aMaskInASolidScanShowsThrough() {
        std::vector layers{solidOf(ballAt(origin, 14), white), labelBall(4)};
        layers[0].appearance.transfer = TransferFunction({{0.49, red, 0}, {0.5, red, 1}});
        for (const Mode mode : {Mode::Composite, Mode::Isosurface})
            VERIFY_COLOUR(seenAt(projectOfLayers(layers, mode), origin), red, 0.01);
        settleOverlays(layers, 1);
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            QVERIFY(seenAt(projectOfLayers(layers, mode), origin).g > 0.35);
            VERIFY_COLOUR(seenAt(projectOfLayers(layers, mode), {9, 0, 0}), red, 0.01);
        }
    }

    void aLayerTakesTheColoursOfAnotherOnAnyGrid() {
        Layer ramp = withTint(
            plain(centredGrid(glm::ivec3(20), {0, 2, 0, -2, 0, 0, 0, 0, 1}), [](glm::dvec3 point) { return point.x; }),
            green);
        setRange(ramp, {-10, 10});
        setThreshold(ramp, 0);
        ramp.isVisible = false;
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            Project project = projectOfLayers({solidOf(ballAt(origin, 14), red), ramp}, mode);
            project.layers[0].appearance.colouredBy = project.layers[1].id;
            VERIFY_COLOUR(seenAt(project, {6, 0, 0}), 0.8 * green, 0.01);
            VERIFY_COLOUR(seenAt(project, {-6, 0, 0}), red, 0.01); // below its threshold
            VERIFY_COLOUR(seenAt(project, {2, 0, 12}), red, 0.01); // outside its grid
            QCOMPARE(colourScalesOf(project, viewOf(project, Pane::Volume)).at(0).first, &project.layers[1]);
        }
    }

    void silhouettesLieWhereOneSurfacePassesBeforeAnother() {
        Project project =
            projectOfLayers({foggyBox({8, 8, 8}, 1, white, 1, {0, -10, 0}), foggyBox({24, 4, 24}, 1, white, 1)});
        project.rendering.hasSilhouettes = true;
        project.views.camera.target = origin;
        const Picture picture = drawn(project, {101, 101});
        const double halfHeight = project.views.camera.halfHeightAtTarget(), pixel = 2 * halfHeight / 101;
        int dark = 0;
        for (int x = 0; x < 101; ++x) {
            if (picture.at(x, 50).a < 0.5 || picture.at(x, 50).g > 0.5) continue;
            ++dark;
            const double across = std::abs(picture.placeOf(x, 50).x) * halfHeight;
            VERIFY_NEAR(across, across < 8 ? 4 : 12, pixel);
        }
        QCOMPARE(dark, 4);
    }

    void defaultProjectionsDoNotBurnOut() {
        for (const int channels : {1, 4}) {
            VolumeInfo info = centredGrid({64, 64, 64});
            info.channels = channels;
            std::mt19937 random(3);
            std::gamma_distribution<double> glow(2, 100);
            Project project = projectOfLayers(
                layersOf(madeVolume(info, [&](glm::ivec3, FieldIndex) { return glow(random); })), Mode::Maximum);
            const Picture picture = drawn(project, {96, 96});
            const auto covered = std::ranges::count_if(picture.colours, [](glm::dvec4 colour) { return colour.a > 0; });
            const auto burnt = std::ranges::count_if(picture.colours, [](glm::dvec4 colour) {
                return std::max({colour.r, colour.g, colour.b}) > 0.995;
            });
            QVERIFY(burnt < covered / 100);
            QVERIFY(picture.middle().g > 0.1);
        }
    }

    void onlyAnatomyLooksLikeFlesh() {
        const auto ball = [](glm::dvec3 point) { return glm::length(point) < 12 ? 100 : 0; };
        const glm::dvec4 part = seenAt(projectWith(plain(centredGrid(glm::ivec3(32)), ball)), origin);
        const glm::dvec4 organ = seenAt(projectWith(plain(anatomicalGrid(), ball)), origin);
        QVERIFY(part.b >= part.r && organ.r > organ.b);
    }
};

ADD_SUITE(appearance, runTests<AppearanceTest>);

} // namespace voxray::appearance_test

#include "appearance_test.moc"
