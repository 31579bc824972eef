#include "tests/render/stage.hpp"
#include "tests/suite.hpp"

namespace voxray::cinematic_optics_test {

constexpr glm::dvec3 origin{0};

glm::dvec3 colourOfAlbedo(glm::dvec3 albedo) {
    return glm::convertLinearToSRGB(albedo);
}

glm::dvec4 meanLightAround(const Project& project, glm::dvec3 point, double halfHeight = 1) {
    static Renderer renderer(testDevice());
    return meanLightOf(drawn(renderer, closeUp(project, point, halfHeight), {16, 16}));
}

/// Hollows of all sizes, in which light must bounce many times.
Layer sponge(glm::dvec3 colour) {
    return bodyOf(glm::ivec3(40), colour, [](glm::dvec3 point) {
        const glm::dvec3 waves = glm::sin(point * 0.45);
        return std::max(glm::length(point) - 17, 2 * (waves.x + waves.y + waves.z));
    });
}

double errorBetween(const Picture& one, const Picture& other) {
    return std::pow(10, -decibelsBetween(one, other) / 20);
}

class CinematicOpticsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { qInfo("on %s", testDevice().info().name.c_str()); }

    // The sky is half as bright as the screen can show, so light that is gained shows as well as light that is lost.
    void whiteFurnaceStaysWhite() {
        const Layer cloud = foggyBox(glm::ivec3(20), 1, white, 0.3);
        for (const std::vector<Layer>& layers : {std::vector{cloud}, {sponge(white)}, {cloud, sponge(white)}}) {
            for (const bool denoises : {false, true}) {
                Project project = tracedProject(layers, skyAlone(0.5), 8);
                project.rendering.lighting.rig.gloss = 1;
                project.rendering.cinematic.denoises = denoises;
                const Picture picture = drawn(project, {40, 40});
                QVERIFY(picture.middle().a > 0.9);
                for (const glm::dvec4& colour : picture.colours)
                    VERIFY_COLOUR(colour, colourOfAlbedo(white / 2.0) * colour.a, 0.01);
            }
        }
    }

    void slabTransmitsAsBeerLambertSays() {
        for (const bool denoises : {false, true}) {
            for (const double opacity : {0.004, 0.05, 0.2}) {
                for (const double azimuthDegrees : {0.0, 50.0}) {
                    Project project = tracedProject({foggyBox({60, 10, 20}, 1, white, opacity)}, {}, 256);
                    project.rendering.cinematic.denoises = denoises;
                    project.views.camera.azimuthDegrees = azimuthDegrees;
                    project.rendering.stepInVoxels = denoises ? 0.5 : 1.7;
                    const double depth = 10 / std::cos(glm::radians(azimuthDegrees));
                    VERIFY_NEAR(1 - meanLightAround(project, origin).a, std::pow(1 - opacity, depth), 0.004);
                }
            }
        }
    }

    void unevenSlabTransmitsByItsIntegral() {
        const auto ramp = sampled(centredGrid({8, 41, 8}), [](glm::dvec3 point) { return point.y; });
        const Layer peak{.payload = valuesOf(ramp),
                         .appearance = {.transfer = TransferFunction({{-3, red, 0}, {0, red, 0.4}, {3, red, 0}})}};
        // The mean of -log(1 - opacity) for opacities from 0 to 0.4, over six voxels.
        const double depth = 6 * (1 + 0.6 * std::log(0.6) / 0.4);
        for (const bool denoises : {false, true}) {
            Project project = tracedProject({peak}, {}, 256);
            project.rendering.cinematic.denoises = denoises;
            VERIFY_NEAR(1 - meanLightAround(project, origin).a, std::exp(-depth), 0.006);
        }
    }

    void lightIsDimmedOnItsWayInAsBeerLambertSays() {
        // The black fog is between the wall and the light, and not between the wall and the eye.
        const Layer wall = bodyOf({20, 12, 20}, white, [](glm::dvec3 point) { return -point.y; });
        Project project =
            tracedProject({wall, foggyBox({10, 40, 30}, 1, origin, 0.06, {12, -21, 0})}, keyAlone(45, 0, 2), 256);
        const double through = std::pow(0.94, 10 * std::sqrt(2.0));
        VERIFY_NEAR(meanLightAround(project, origin).r, std::sqrt(0.5) * through, 0.015);
    }

    void matteWallFollowsLambertUnderAnyLight() {
        const glm::dvec3 albedo(0.8, 0.5, 0.1);
        const Layer wall = bodyOf({30, 12, 30}, colourOfAlbedo(albedo), [](glm::dvec3 point) { return -point.y; });
        for (const auto& [azimuthDegrees, widthDegrees] : {std::pair(0.0, 1.0), {60.0, 10.0}, {-20.0, 100.0}}) {
            const Project project = tracedProject({wall}, keyAlone(azimuthDegrees, 0, widthDegrees, 0.9), 128);
            VERIFY_COLOUR(meanLightAround(project, origin), albedo * 0.9 * std::cos(glm::radians(azimuthDegrees)),
                          0.02);
        }
    }

    // Under an even sky, a deep cloud sends 1 - sqrt(1 - albedo) H(1) straight back. H is from table XI of
    // Chandrasekhar's "Radiative Transfer". Single scattering alone would give half of that at 0.7.
    void deepCloudReflectsAsChandrasekharSays() {
        const glm::dvec3 albedo(0.7, 0.5, 0.2), h(1.4447, 1.2513, 1.0786);
        Project project = tracedProject({foggyBox(glm::ivec3(60), 1, colourOfAlbedo(albedo), 0.4)}, skyAlone(1), 512);
        project.rendering.isShaded = false;
        VERIFY_COLOUR(meanLightAround(project, origin), 1.0 - glm::sqrt(1.0 - albedo) * h, 0.006);
    }

    void shadowFallsWhereGeometryPutsIt() {
        const auto lightOfPixel = [](glm::dvec4 colour) { return glm::convertSRGBToLinear(glm::dvec3(colour)).g; };
        for (const glm::dvec2 angles : {glm::dvec2(-33, 35), {-50, -5}, {20, 45}}) {
            const Project project =
                tracedProject({ballAndWall(glm::dvec3(0.6))}, keyAlone(angles.x, angles.y, 3, 3), 32);
            const Shadow shadow = shadowOnWall(project, lightOfPixel);
            const glm::dvec3 toLight = directionAt(angles.x, angles.y);
            VERIFY_COLOUR(shadow.centre, centreOfBallsShadow(toLight), 1.5);
            VERIFY_NEAR(shadow.area / areaOfBallsShadow(toLight), 1, 0.1);
        }
    }

    void ballHidesItsShareOfAWideLight() {
        // From the middle of the shadow, both are discs about the wall's normal, whose light goes with their sines
        // squared.
        const double widthDegrees = 60, away = wallAt - ballCentre.y;
        const Layer ball =
            bodyOf(glm::ivec3(16), origin, [](glm::dvec3 point) { return glm::length(point) - ballRadius; });
        Project project = tracedProject({bodyOf({20, 12, 20}, white, [](glm::dvec3 point) { return -point.y; }), ball},
                                        keyAlone(0, 0, widthDegrees), 512);
        project.layers[1].placement.shift.y = -away;
        project.rendering.lighting.isFixed = true;
        project.views.camera.azimuthDegrees = 40;
        VERIFY_NEAR(meanLightAround(project, origin, 0.3).r,
                    1 - std::pow(ballRadius / away / std::sin(glm::radians(widthDegrees / 2)), 2), 0.035);
    }

    void errorFallsAtLeastWithTheRootOfTheSamples() {
        Renderer renderer(testDevice());
        const auto tracedWith = [&](int samples) {
            return drawn(renderer, closeUp(tracedProject({sponge({0.8, 0.7, 0.5})}, {}, samples), origin, 11),
                         {24, 24});
        };
        const std::array pictures{tracedWith(4), tracedWith(16), tracedWith(64), tracedWith(256), tracedWith(4096)};
        const auto errorOf = [&](int index) { return errorBetween(pictures[index], pictures.back()); };
        // So few pixels give each error only to some percent.
        for (int index = 0; index < 3; ++index) QVERIFY(errorOf(index) > 1.8 * errorOf(index + 1));
        QVERIFY(errorOf(0) > 8 * errorOf(3));
    }

    void eachStopDoublesTheLight() {
        Project project = tracedProject({foggyBox(glm::ivec3(20), 1, white, 0.5)}, skyAlone(0.1), 4);
        project.rendering.cinematic.exposureStops = 2.5;
        VERIFY_NEAR(meanLightAround(project, origin).g, 0.1 * std::pow(2, 2.5), 0.005);
    }

    void filmicTonesKeepTheOrderOfLightsThatAScreenCannotShow() {
        Project project = tracedProject({foggyBox(glm::ivec3(20), 1, white, 0.5)}, skyAlone(1), 4);
        project.rendering.cinematic.tone = Tone::Filmic;
        double before = 0;
        for (int stops = -6; stops <= 2; ++stops) {
            project.rendering.cinematic.exposureStops = stops;
            const double shown = meanLightAround(project, origin).g;
            QVERIFY(shown > 1.02 * before && shown < 0.998);
            before = shown;
        }
        QVERIFY(before > 0.95);
    }

    void lensSpreadsAnEdgeByItsDistanceFromTheFocus() {
        Layer half = foggyBox({400, 4, 100}, 0.1, white, 1, {20, 0, 0});
        half.appearance.transfer = fog(white, 0.99);
        Project project = closeUp(tracedProject({half}, skyAlone(1), 256), origin, 1);
        project.rendering.cinematic.apertureDegrees = 10;
        for (const double away : {0.0, 15.0, -30.0}) {
            project.rendering.cinematic.focus = glm::dvec3(0, away, 0);
            const Picture picture = drawn(project, {64, 16});
            // The light that a disc of that radius carries past an edge is 2 / (3 pi) of the radius wide.
            double spilt = 0;
            for (int y = 0; y < 16; ++y)
                for (int x = 0; x < 32; ++x) spilt += picture.at(x, y).a / 16 / 8;
            VERIFY_NEAR(spilt, std::abs(away) * std::tan(glm::radians(5.0)) * 2 / (3 * glm::pi<double>()), 0.012);
        }
    }
};

ADD_SUITE(cinematic_optics, runTests<CinematicOpticsTest>);

} // namespace voxray::cinematic_optics_test

#include "cinematic_optics_test.moc"
