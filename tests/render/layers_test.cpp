#include "app/project/defaults/layers.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/views.hpp"
#include "render/scene/colour_map.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

namespace voxray::layers_test {

constexpr glm::dvec3 origin{0};

/// 16³ bytes for each channel and timepoint, which are counted together.
Volume stackOf(int channels, int timepoints, const std::function<int(glm::ivec3 voxel, int field)>& valueAt) {
    VolumeInfo info = centredGrid(glm::ivec3(16));
    info.type = ElementType::UInt8;
    info.channels = channels;
    info.timepoints = timepoints;
    return madeVolume(info, [&](glm::ivec3 voxel, FieldIndex field) {
        return valueAt(voxel, field.timepoint * channels + field.channel);
    });
}

/// Labels 1 and 900 side by side along x, and 5 in one corner: their mean must never show.
Layer atlas() {
    const Volume volume =
        sampled(centredGrid(glm::ivec3(16)), [](glm::dvec3 point) {
            return point.x + point.y + point.z < -21 ? 5 : glm::length(point) > 7 ? 0 : point.x < 0 ? 1 : 900;
        })->volume;
    Layer layer = layerOf(volume, labelsKind, 0);
    setLabels(layer, {{0, "", origin, false}, {1, "", red}, {5, "", green}, {900, "", blue}});
    return layer;
}

Layer colourCube() {
    Volume volume = stackOf(3, 1, [](glm::ivec3 voxel, int channel) {
        return (voxel.x < 8 ? glm::ivec3(255, 102, 0) : glm::ivec3(51, 0, 204))[channel];
    });
    volume.info.isColour = true;
    Layer layer = layersOf(volume).at(0);
    layer.appearance.transfer = fog(glm::dvec3(1), 0.9);
    return layer;
}

class LayersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    void opticalDepthsAddWhateverTheGrids() {
        const Project project =
            projectOfLayers({foggyBox({8, 20, 8}, 1, red, 0.02), foggyBox({4, 5, 4}, 2.5, red, 0.1)});
        VERIFY_NEAR(seenAt(project, origin).a, 1 - std::pow(0.98, 20) * std::pow(0.9, 5), 0.002);
    }

    void layerBetweenTwoPartsOfAnotherShowsBetweenThem() {
        const auto walls = sampled(centredGrid({8, 40, 8}), [](glm::dvec3 point) { return std::abs(point.y) > 10; });
        const Layer outer{.payload = valuesOf(walls),
                          .appearance = {.transfer = TransferFunction({{0, red, 0}, {1, red, 0.05}})}};
        const Layer inner = foggyBox({5, 5, 5}, 2, green, 0.2);
        const double pastWall = std::pow(0.95, 10), pastInner = std::pow(0.8, 5);
        const glm::dvec3 expected =
            red * (1 - pastWall) * (1 + pastWall * pastInner) + green * pastWall * (1 - pastInner);
        VERIFY_COLOUR(seenAt(projectOfLayers({outer, inner}), origin), expected, 0.004);
        VERIFY_COLOUR(seenAt(projectOfLayers({inner, outer}), origin), expected, 0.004);
    }

    void nearerSurfaceHidesTheFartherFromEitherSide() {
        for (const Mode mode : {Mode::Composite, Mode::Isosurface}) {
            Project project =
                projectOfLayers({solidOf(ballAt({0, -8, 0}, 5), red), solidOf(ballAt({0, 8, 0}, 5), green)}, mode);
            VERIFY_COLOUR(seenAt(project, origin), red, 0.001);
            project.views.camera.side = Side::Posterior;
            VERIFY_COLOUR(seenAt(project, origin), green, 0.001);
            project.layers[1].isVisible = false;
            VERIFY_COLOUR(seenAt(project, origin), red, 0.001);
        }
    }

    void redAndGreenInOnePlaceAreYellow() {
        for (const Mode mode : {Mode::Composite, Mode::Maximum}) {
            const auto ball = ballAt(origin, 6);
            VERIFY_COLOUR(seenAt(projectOfLayers({solidOf(ball, red), solidOf(ball, green)}, mode), origin),
                          red + green, 0.002);
        }
    }

    void eachOfSixteenChannelsShowsInItsOwnColour() {
        const Volume stack =
            stackOf(16, 1, [](glm::ivec3 voxel, int channel) { return voxel.x / 4 + voxel.z / 4 * 4 == channel; });
        std::vector<Layer> layers = layersOf(stack);
        QCOMPARE(layers.size(), 16U);
        for (Layer& layer : layers) layer = solidOf(layer.field(), layer.appearance.tint);
        for (const Mode mode : {Mode::Composite, Mode::Maximum})
            for (int row = 0; row < 4; ++row)
                for (int column = 0; column < 4; ++column)
                    VERIFY_COLOUR(seenAt(projectOfLayers(layers, mode), {column * 4 - 6, 0, row * 4 - 6}),
                                  layers[4 * row + column].appearance.tint, 0.002);
        layers.push_back(layers.front());
        VERIFY_ERROR("at most 16 layers", seenAt(projectOfLayers(layers), origin));
    }

    void layerIsMirroredThenTurnedThenMoved() {
        Layer marked = solidOf(ballAt({10, 0, 4}, 3), red);
        marked.placement = {.mirror = {true, false, false}, .turnDegrees = {0, 90, 0}, .shift = {20, 0, 0}};
        // (10, 0, 4) is mirrored to (−10, 0, 4), and a quarter turn about y takes z to x and x to −z.
        VERIFY_COLOUR(seenAt(projectWith(marked), {24, 0, 10}), red, 0.001);
        QCOMPARE(seenAt(projectWith(marked), {24, 0, -10}).a, 0.0);
    }

    void labelsAreNeverBlendedAndCanBeHidden() {
        Layer layer = atlas();
        layer.appearance.density = 100;
        for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Isosurface}) {
            Project project = projectWith(layer, mode);
            VERIFY_COLOUR(seenAt(project, {-0.01, 0, 0}), red, 0.001);
            VERIFY_COLOUR(seenAt(project, {0.01, 0, 0}), blue, 0.001);
            std::vector<Label> labels = *layer.labels();
            labels[1].isVisible = false;
            setLabels(project.layers[0], labels);
            project.views.camera.side = Side::Right;
            VERIFY_COLOUR(seenAt(project, origin), blue, 0.001);
        }
    }

    void labelsPastSixteenBitsKeepTheirOwnColours() {
        const auto idAt = [](glm::dvec3 point) { return 1 + glm::dot(point + 20.0, {1, 41, 41 * 41}); };
        Layer layer = layerOf(sampled(centredGrid(glm::ivec3(41)), idAt)->volume, labelsKind, 0);
        layer.appearance.density = 100;
        // Their ids lie one apart, past 65,536. Those that have the same lower bits are hidden.
        const glm::dvec3 left(3, 0, 19), right(4, 0, 19);
        changeLabels(layer, [&](Label& label) {
            label.isVisible = label.value == idAt(left) || label.value == idAt(right);
            label.colour = label.value == idAt(left) ? red : blue;
        });
        for (const Mode mode : {Mode::Composite, Mode::Maximum}) {
            const Project project = projectWith(layer, mode);
            VERIFY_COLOUR(seenAt(project, left), red, 0.001);
            VERIFY_COLOUR(seenAt(project, right), blue, 0.001);
            QCOMPARE(seenAt(project, {5, 0, 19}).a, 0.0);
        }
    }

    void rgbVolumeShowsItsStoredColours() {
        for (const Mode mode : {Mode::Composite, Mode::Maximum}) {
            const Project project = projectWith(colourCube(), mode);
            VERIFY_COLOUR(seenAt(project, {-4, 0, 0}), glm::dvec3(1, 0.4, 0), 0.003);
            VERIFY_COLOUR(seenAt(project, {4, 0, 0}), glm::dvec3(0.2, 0, 0.8), 0.003);
        }
    }

    void rgbVolumeFollowsItsWindowWhetherOrNotItIsCut() {
        Project project = projectWith(colourCube());
        project.layers[0].appearance.window = {0, 510};
        for (const double top : {1.0, 0.9}) {
            project.cuts.cropTo.z = top;
            VERIFY_COLOUR(seenAt(project, {-4, 0, 0}), glm::dvec3(0.5, 0.2, 0), 0.003);
        }
    }

    void opacityFollowsTheGradientInWorldUnits() {
        // The gradient's length is x, and the ray runs along y through 20 shortest edges.
        const auto field = sampled(centredGrid({21, 20, 5}, {2, 0, 0, 0, 1, 0, 0, 0, 3}),
                                   [](glm::dvec3 point) { return point.x * point.x / 2; });
        const Project project =
            projectWith({.payload = valuesOf(field),
                         .appearance = {.transfer = fog(red, 0.05), .gradientOpacity = {{4, 0}, {12, 1}}}});
        for (const auto& [x, factor] : {std::pair(2, 0.0), std::pair(8, 0.5), std::pair(16, 1.0)})
            VERIFY_NEAR(seenAt(project, {x, 0, 0}).a, 1 - std::pow(1 - 0.05 * factor, 20), 0.015);
    }

    void eachTimepointIsShownOnTheFirstOnesScale() {
        const Volume series = stackOf(1, 3, [](glm::ivec3 voxel, int time) { return voxel.x < 8 ? 0 : 200 >> time; });
        Project project = projectWith(layersOf(series).at(0), Mode::Maximum);
        for (const int timepoint : {0, 2, 1}) {
            project.views.timepoint = timepoint;
            VERIFY_NEAR(seenAt(project, {4, 0, 0}).r, 1.0 / (1 << timepoint), 0.003);
        }
    }

    // Matplotlib's values.
    void viridisHasItsPublishedColours() {
        const auto viridis = std::ranges::find(colourMaps(), "viridis", &ColourMap::name);
        Layer layer = foggyBox({4, 4, 4}, 1, red, 1);
        layer.appearance.colourMap = static_cast<int>(viridis - colourMaps().begin());
        layer.appearance.greyRange = {0, 2};
        VERIFY_COLOUR(seenAt(projectWith(layer, Mode::Maximum), origin), glm::dvec3(0.128, 0.567, 0.551), 0.01);
    }

    void packedChannelsLookAsTheyDoApart() {
        for (const ElementType type : {ElementType::UInt8, ElementType::Int16}) {
            std::vector<Layer> layers;
            for (int channel = 0; channel < 6; ++channel) {
                VolumeInfo grid = centredGrid({23, 18, 13}, {1, 0, 0, 0, 1, 0, 0, 0, 2});
                grid.type = type;
                const glm::dvec3 centre(7 * std::cos(channel), 6 * std::sin(channel), 2 * channel - 5),
                    tint(channel & 1, channel >> 1 & 1, 0.5);
                layers.push_back(
                    {.payload = valuesOf(sampled(
                         grid,
                         [&](glm::dvec3 point) { return std::max(120 - 20 * glm::distance(point, centre), 0.0); })),
                     .appearance = {.transfer = TransferFunction({{10, tint, 0}, {120, tint, 0.3}}),
                                    .greyRange = {{0, 150}},
                                    .tint = tint}});
            }
            Project project = projectOfLayers(layers);
            project.views.camera = framingWhole({.azimuthDegrees = 33, .elevationDegrees = 21}, extentOf(project), 1.4);
            project.rendering.isShaded = true;
            project.cuts.planes = {{{0, -4, 0}, {0.2, -1, 0.3}}};
            Renderer packing(testDevice(), {Tracer::Image}), apart(testDevice(), {Tracer::Buffer, false});
            const auto compare = [&] {
                VERIFY_ALIKE(drawn(packing, project, {48, 40}), drawn(apart, project, {48, 40}), 45);
            };
            for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Minimum, Mode::Average}) {
                project.rendering.mode = mode;
                compare();
                std::rotate(project.layers.begin(), project.layers.begin() + 1, project.layers.end());
                compare();
                project.layers[1].appearance.transfer = fog(blue, 0.02);
                project.layers[1].appearance.greyRange = {-40, 60};
                compare();
            }
            QCOMPARE(packing.tracer(), Tracer::Image);
        }
    }

    void gapsLookTheSameInImagesAndBuffers() {
        const auto holed = sampled(centredGrid(glm::ivec3(24)), [](glm::dvec3 point) {
            return glm::length(point) > 10 || glm::distance(point, {3, -8, 2}) < 5 ? NAN : 50 + point.x;
        });
        const Layer layer{
            .payload = valuesOf(holed),
            .appearance = {.transfer = TransferFunction({{30, red, 0.05}, {70, green, 0.2}}), .greyRange = {{0, 70}}}};
        for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Average}) {
            Project project = projectWith(layer, mode);
            project.views.camera = framingWhole({.azimuthDegrees = 33, .elevationDegrees = 21}, extentOf(project), 1.4);
            project.rendering.isShaded = true;
            Renderer renderer(testDevice(), {Tracer::Image});
            VERIFY_ALIKE(drawn(renderer, project, {48, 40}), drawn(project, {48, 40}, {Tracer::Buffer, false}), 45);
            QCOMPARE(renderer.tracer(), Tracer::Image);
        }
    }

    void tracersAndSkippingAgreeOnAllKindsAtOnce() {
        Layer glass = withPreset({.payload = valuesOf(ballAt({2, 0, 1}, 14, ElementType::UInt8))}, "glass"),
              labels = atlas(), colours = colourCube();
        labels.placement = {.turnDegrees = {10, 20, 30}, .shift = {3, 1, -2}};
        colours.placement.shift = {-14, 6, 12};
        Project project = projectOfLayers({glass, labels, colours, solidOf(ballAt({9, 0, 9}, 5), red)});
        project.views.camera = framingWhole({.azimuthDegrees = 33, .elevationDegrees = 21}, extentOf(project), 1.4);
        project.rendering.isShaded = true;
        project.cuts.planes = {{{0, -3, 0}, {0.2, -1, 0.3}}};
        const Picture plain = drawn(project, {93, 71}, {.tracer = Tracer::Buffer, .skipsEmptySpace = false});
        for (const Tracer tracer : tracersOf(testDevice())) VERIFY_ALIKE(drawn(project, {93, 71}, {tracer}), plain, 45);
    }
};

ADD_SUITE(layers, runTests<LayersTest>);

} // namespace voxray::layers_test

#include "layers_test.moc"
