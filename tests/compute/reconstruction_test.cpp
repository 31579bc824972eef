#include "compute/ct/centre.hpp"
#include "compute/ct/fdk.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/slice_source.hpp"
#include "tests/compute/phantom.hpp"
#include "tests/suite.hpp"

#include <numbers>
#include <set>

namespace voxray::reconstruction_test {

Volume reconstructed(const Scan& scan, Reconstruction how = {}, const Device& device = testDevice(),
                     FilterWindow window = FilterWindow::Ramp) {
    const Orbit orbit = orbitOf(scan.geometry, scan.detector());
    if (how.grid.voxelCount() == 1) how.grid = gridFor(orbit, glm::dvec3(1.3));
    return reconstructByFdk(device, scan, orbit, how, window);
}

Rig fullTurn() {
    return {.degrees = evenDegrees(120, 3)};
}

/// The scan with each line integral changed.
Scan distorted(const Rig& rig, const std::function<double(double integral, glm::ivec3 pixel)>& change,
               ElementType type = ElementType::Float32) {
    return {madeVolume(rig.pictures(type),
                       [&](glm::ivec3 pixel, FieldIndex) { return change(rig.integralAt(pixel), pixel); }),
            rig.geometry()};
}

/// In counts. The dead columns see nothing, but their readings lie a little above the dark level, as noise has it.
Scan withDeadColumns(const Rig& rig, const std::set<int>& dead, int viewWithoutBeam = -1) {
    Scan scan = distorted(rig, [&](double integral, glm::ivec3 pixel) {
        return 900 + (dead.contains(pixel.x) ? 0.1 : pixel.z == viewWithoutBeam ? 0 : 30'000 * std::exp(-integral));
    });
    for (int at = 0; at < rig.detector.x * rig.detector.y; ++at)
        scan.flat.push_back(dead.contains(at % rig.detector.x) ? 903 : 30'900);
    scan.dark.assign(scan.flat.size(), 900);
    return scan;
}

/// The mean length of the rays of a pixel of 1 mm, at that distance from the middle of a circle.
double chordOfPixel(double place, double radius) {
    const auto areaUpTo = [&](double end) {
        const double sine = std::clamp(end / radius, -1.0, 1.0);
        return radius * radius * (std::asin(sine) + sine * std::sqrt(1 - sine * sine));
    };
    return areaUpTo(place + 0.5) - areaUpTo(place - 0.5);
}

class ReconstructionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void ellipsoidsComeBack_data() {
        QTest::addColumn<Rig>("rig");
        QTest::addColumn<QString>("description");
        std::vector<double> uneven = evenDegrees(150, 2.4);
        for (double& angle : uneven) angle += 25 * std::sin(glm::radians(angle));
        std::ranges::shuffle(uneven, std::mt19937(3));
        const glm::dmat3 oblique = glm::rotate(glm::dmat4(1), 1.0, {1, -2, 0.5});
        QTest::newRow("full") << fullTurn() << "120 cone-beam views over 360°, as a full scan";
        QTest::newRow("a turn and a half") << Rig{.degrees = evenDegrees(181, 3)} << "full scan";
        QTest::newRow("uneven, in any order") << Rig{.degrees = uneven} << "full scan";
        QTest::newRow("short") << Rig{.degrees = evenDegrees(110, 2)} << "218°, with Parker";
        QTest::newRow("long, clockwise and oblique")
            << Rig{.degrees = evenDegrees(150, -2), .turn = oblique} << "Parker";
        QTest::newRow("displaced to the right") << Rig{{46, 40}, evenDegrees(180, 2), false, 13} << "displaced";
        QTest::newRow("displaced to the left, upside down")
            << Rig{{46, 40}, evenDegrees(180, -2), false, -13, 180} << "displaced";
        QTest::newRow("axis along the rows") << Rig{{40, 66}, evenDegrees(110, 2), false, 0, 90} << "Parker";
        QTest::newRow("rolled") << Rig{{80, 64}, evenDegrees(120, 3), false, 0, 20} << "full scan";
        QTest::newRow("one row") << Rig{{72, 1}, evenDegrees(120, 3)} << "full scan";
        QTest::newRow("parallel") << Rig{{72, 20}, evenDegrees(90, 2), true, 1.5}
                                  << "parallel-beam views over 178°, each line once";
        QTest::newRow("parallel, over half a turn")
            << Rig{{72, 20}, evenDegrees(130, -2), true, 0, 0, oblique} << "each line once";
        QTest::newRow("parallel and displaced") << Rig{{46, 20}, evenDegrees(180, 2), true, 13} << "displaced";
    }

    void ellipsoidsComeBack() {
        QFETCH(Rig, rig);
        QFETCH(QString, description);
        const Scan scan = rig.scan();
        const Orbit orbit = orbitOf(scan.geometry, scan.detector());
        const QString described = QString::fromStdString(describeViews(orbit) + ", " + describeWeights(orbit));
        QVERIFY2(described.contains(description), qPrintable(described));
        QVERIFY2(orbit.warnings.empty(), orbit.warnings.empty() ? "" : orbit.warnings.front().text.c_str());
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan), rig.turn[2]), 0, 0.015);
    }

    void allTracersAgreeOnAnyGrid() {
        const Scan scan = fullTurn().scan();
        // The second is so coarse and slanted that a run of voxels spreads over the detector.
        for (const double spacing : {0.7, 2.9}) {
            VolumeInfo grid{.size = {29, 23, 19},
                            .worldFromVoxel =
                                glm::rotate(glm::dmat4(glm::dmat3(spacing)), spacing > 1 ? 0.5 : 0.01, {1, 1, 0})};
            grid.worldFromVoxel[3] -= glm::dvec4(grid.centre(), 0);
            const std::vector<Complex> expected =
                valuesOf(reconstructed(scan, {.grid = grid, .masks = false, .tracer = Tracer::Buffer}));
            for (const Tracer tracer : tracersOf(testDevice()))
                VERIFY_VALUES(reconstructed(scan, {.grid = grid, .masks = false, .tracer = tracer}), expected,
                              tracer == Tracer::Image ? 3e-5 : 1e-6);
        }
        VERIFY_VALUES(reconstructed(scan, {}, copyingDevice()), valuesOf(reconstructed(scan)), 3e-5);
    }

    void whatSomeViewsMissIsMasked() {
        const Scan scan = fullTurn().scan();
        const Volume masked = reconstructed(
            scan, {.grid = {.size = {45, 45, 45},
                            .worldFromVoxel = glm::translate(glm::dmat4(glm::dmat3(2)), glm::dvec3(-22))}});
        const std::vector<Complex> values = valuesOf(masked);
        int at = 0, wrong = 0;
        volumeOfWorld(masked.info, [&](glm::dvec3 world) {
            double margin = INFINITY; // in pixels, to the nearest edge in any view
            for (const auto& matrix : scan.geometry) {
                const glm::dvec3 shown = *matrix * glm::dvec4(world, 1);
                const glm::dvec2 room = glm::dvec2(scan.detector()) / 2.0 -
                                        glm::abs(glm::dvec2(shown) / shown.z - glm::dvec2(scan.detector() - 1) / 2.0);
                margin = std::min({margin, room.x, room.y});
            }
            wrong += (values[at++] == 0.0 ? margin > 1 : margin < -0.1) ? 1 : 0;
            return 0;
        });
        QCOMPARE(wrong, 0);
    }

    void skippedViewsLeaveTheirAngleToTheirNeighbours() {
        Scan scan = distorted({.degrees = evenDegrees(180, 2)}, [](double integral, glm::ivec3 pixel) {
            return pixel.z % 2 == 1 && pixel.z < 90 ? 1e9 : integral;
        });
        for (int view = 1; view < 90; view += 2) scan.geometry[view].reset();
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan)), 0, 0.015);
    }

    void aDisplacedDetectorKeepsItsFieldAcrossAGap() {
        Scan scan = Rig{{46, 40}, evenDegrees(120, 3), false, 13}.scan();
        std::fill_n(scan.geometry.begin() + 30, 7, std::nullopt);
        QVERIFY(QString::fromStdString(orbitOf(scan.geometry, scan.detector()).warningsOfFdk.at(0).text)
                    .contains("24° apart"));
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan)), 0, 0.05);
        std::fill_n(scan.geometry.begin() + 30, 40, std::nullopt);
        QVERIFY(QString::fromStdString(orbitOf(scan.geometry, scan.detector()).warnings.at(0).text)
                    .contains("needs a whole turn"));
    }

    void countsAreCorrectedDespiteDeadPixels() {
        const auto flatAt = [](int x, int y) {
            return x == 30 || (x == 41 && y == 20) ? 0 : 30'000 + 5000 * std::sin(x * y);
        };
        Scan scan = distorted(
            fullTurn(),
            [&](double integral, glm::ivec3 pixel) {
                return pixel == glm::ivec3(35, 19, 7)
                           ? 0
                           : std::round(900 + pixel.x + flatAt(pixel.x, pixel.y) * std::exp(-integral));
            },
            ElementType::UInt16);
        for (int at = 0; at < 72 * 40; ++at) {
            scan.dark.push_back(static_cast<float>(900 + at % 72));
            scan.flat.push_back(scan.dark.back() + static_cast<float>(flatAt(at % 72, at / 72)));
        }
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan)), 0, 0.02);
    }

    // In the middle of a thin disc, a ramp that stops at the pixels' Nyquist frequency gives the integral of its
    // response.
    void eachFilterHasItsResponse() {
        const Rig rig{{65, 1}, evenDegrees(90, 2), true};
        const Scan spike = distorted(rig, [](double, glm::ivec3 pixel) { return pixel.x == 32 ? 1 : 0; });
        const double pi = std::numbers::pi;
        for (const auto& [filter, integral] : {std::pair(FilterWindow::Ramp, 0.25),
                                               {FilterWindow::SheppLogan, 2 / (pi * pi)},
                                               {FilterWindow::Hann, 0.125 - 0.5 / (pi * pi)}})
            VERIFY_NEAR(
                valuesOf(reconstructed(spike, {.grid = {.size = {2, 1, 1}}}, testDevice(), filter)).front().real(),
                pi * integral, 2e-3);
    }

    void ringsAreRemoved() {
        const Scan scan = distorted(
            fullTurn(), [](double integral, glm::ivec3 pixel) { return integral + (pixel.x % 7 == 0 ? 0.15 : 0); });
        QVERIFY(errorOfPhantom(reconstructed(scan)) > 0.1);
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan, {.corrections = {.removesRings = true}})), 0, 0.04);
    }

    void ringRemovalSparesAScanWithoutRings() {
        const Scan scan = fullTurn().scan();
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan, {.corrections = {.removesRings = true}})), 0,
                    1.2 * errorOfPhantom(reconstructed(scan)));
    }

    // A rod within a thin tube, both on the axis, and a column of pixels that errs by a twentieth of the rod's
    // integral.
    void ringRemovalLeavesRoundEdgesAlone() {
        const Rig rig{{200, 1}, evenDegrees(90, 2), true, 0.3};
        const auto scanWith = [&](double stripe) {
            return distorted(rig, [&](double, glm::ivec3 pixel) {
                const double place = pixel.x - 99.5 + 0.3;
                return 0.01 * chordOfPixel(place, 40) + 0.05 * (chordOfPixel(place, 80) - chordOfPixel(place, 77.5)) +
                       (pixel.x == 120 ? stripe : 0);
            });
        };
        const std::vector<Complex> clean = valuesOf(reconstructed(scanWith(0)));
        QVERIFY(largestDifference(valuesOf(reconstructed(scanWith(0.04))), clean) > 0.003);
        for (const double stripe : {0.0, 0.04})
            VERIFY_VALUES(reconstructed(scanWith(stripe), {.corrections = {.removesRings = true}}), clean, 2e-4);
    }

    // The cylinder is 1.6 times as wide as the detector, and off its middle.
    void anObjectWiderThanTheFieldGetsNoBrightRim() {
        const Rig rig{{100, 1}, evenDegrees(180, 2), true};
        const Scan scan = distorted(rig, [&](double, glm::ivec3 pixel) {
            return 0.02 * chordOfPixel(pixel.x - 49.5 - 10 * std::cos(glm::radians(rig.degrees[pixel.z])), 80);
        });
        for (const Complex value : valuesOf(reconstructed(scan)))
            if (value != 0.0) VERIFY_NEAR(value.real(), 0.02, 0.001);
    }

    // Fringes as the transport of intensity gives them: the transmission, less a length squared times its Laplacian.
    void phaseRetrievalUndoesPropagation() {
        const Rig rig{{64, 48}, evenDegrees(60, 3), true};
        const PhaseContrast contrast{.deltaOverBeta = 1e5, .energyKeV = 12.398, .propagationMm = 11'300};
        const double lengthSquared = 1e-7 * 11'300 * 1e5 / (4 * std::numbers::pi), width = 6;
        const auto scanWith = [&](double fringes) {
            return distorted(rig, [&](double, glm::ivec3 pixel) {
                const double squared =
                    (std::pow(pixel.x - 31.5, 2) + std::pow(1.1 * (pixel.y - 23.5), 2)) / (width * width);
                return -std::log(1 - 0.4 * std::exp(-squared / 2) * (1 - fringes * (squared - 2) / (width * width)));
            });
        };
        const std::vector<Complex> contact = valuesOf(reconstructed(scanWith(0)));
        QVERIFY(largestDifference(valuesOf(reconstructed(scanWith(lengthSquared))), contact) > 0.02);
        VERIFY_VALUES(reconstructed(scanWith(lengthSquared), {.corrections = {.phase = contrast}}), contact, 1e-4);
    }

    void aPolynomialUndoesBeamHardening() {
        const Scan scan = distorted(fullTurn(), [](double integral, glm::ivec3) {
            return (std::sqrt(1 + 4 * 0.3 * integral) - 1) / (2 * 0.3);
        });
        QVERIFY(errorOfPhantom(reconstructed(scan)) > 0.1);
        VERIFY_NEAR(errorOfPhantom(reconstructed(scan, {.corrections = {.hardening = {1, 0.3}}})), 0, 0.015);
    }

    void theCentreOfRotationIsFoundInNoise() {
        std::mt19937 random(2);
        std::normal_distribution noise(0.0, 0.01);
        for (Rig rig : {Rig{{72, 40}, evenDegrees(120, 3), false, 2.3},
                        {{72, 40}, evenDegrees(115, -2), false, -1.6},
                        {{46, 40}, evenDegrees(180, 2), false, 13.2},
                        {{72, 9}, evenDegrees(180, 1), true, -2.7}}) {
            Scan scan = distorted(rig, [&](double integral, glm::ivec3) { return integral + noise(random); });
            const double column = (rig.detector.x - 1) / 2.0 - std::exchange(rig.shiftInPixels, 0);
            scan.geometry = rig.geometry();
            const Orbit wrong = orbitOf(scan.geometry, scan.detector());
            const FoundCentre found = CentreFinder(scan).find(scan.geometry).value();
            VERIFY_NEAR(found.column, column, 0.15);
            QVERIFY(found.mismatch < 0.05 && !found.tiltDegrees);
            scan.geometry = withAxisAt(scan.geometry, wrong, found.column);
            VERIFY_NEAR(orbitOf(scan.geometry, scan.detector()).axisColumn(), found.column, 1e-6);
        }
    }

    void theAxisTiltIsFoundWithItsCentre() {
        std::mt19937 random(5);
        std::normal_distribution noise(0.0, 0.01);
        for (const Rig& rig : {Rig{{76, 64}, evenDegrees(120, 3), false, 2.3, 1.5},
                               {{76, 64}, evenDegrees(115, -2), false, -1.6, -3},
                               {{76, 64}, evenDegrees(180, 1), true, -2.7, 0.8},
                               {{64, 70}, evenDegrees(120, 3), true, 1, 88}}) {
            Scan scan = distorted(rig, [&](double integral, glm::ivec3) { return integral + noise(random); });
            const Orbit right = orbitOf(scan.geometry, scan.detector());
            scan.geometry =
                Rig{rig.detector, rig.degrees, rig.isParallel, 0, rig.rollDegrees > 45 ? 90.0 : 0}.geometry();
            const FoundCentre found = CentreFinder(scan).find(scan.geometry).value();
            VERIFY_NEAR(std::abs(right.axisTiltDegrees()), std::abs(std::remainder(rig.rollDegrees, 90)), 1e-3);
            VERIFY_NEAR(found.tiltDegrees.value_or(0), right.axisTiltDegrees(), 0.3);
            VERIFY_NEAR(found.column, right.axisColumn(), 0.15);
            scan.geometry =
                withAxisAt(scan.geometry, orbitOf(scan.geometry, scan.detector()), found.column, found.tiltDegrees);
            VERIFY_NEAR(orbitOf(scan.geometry, scan.detector()).axisTiltDegrees(), *found.tiltDegrees, 1e-3);
        }
    }

    void deadPixelsDoNotMoveTheCentreOfRotation() {
        Scan scan = withDeadColumns({{72, 40}, evenDegrees(120, 3), false, 2.3}, {20, 21, 44});
        scan.geometry = fullTurn().geometry();
        const FoundCentre found = CentreFinder(scan).find(scan.geometry).value();
        VERIFY_NEAR(found.column, 35.5 - 2.3, 0.15);
        QVERIFY(found.mismatch < 0.05);
    }

    void deadPixelsDoNotPassForBeam() {
        const Scan scan = withDeadColumns(fullTurn(), {0, 1, 2, 3, 68, 69, 70, 71}, 40);
        QCOMPARE(blankViewsOf(scan), std::vector{40});
        QVERIFY(errorOf([&] { reconstructed(scan); }).contains("nothing was measured in view 41"));
    }

    // Other rows than those that see it are not even read.
    void aSlabIsThatPartOfTheWhole() {
        for (const Rig& rig : {Rig{{72, 66}, evenDegrees(48, 7.5)},
                               {{72, 66}, evenDegrees(48, 7.5), false, 0, 4},
                               {{72, 66}, evenDegrees(48, 3.75), true}}) {
            const Scan whole = rig.scan();
            std::atomic<int> rowsRead = 0;
            const Scan watched{volumeOfRows(whole.projections.info,
                                            [&](int view, int firstRow, std::span<std::byte> into) {
                                                rowsRead += static_cast<int>(into.size() / sizeof(float)) / 72;
                                                readRows(whole.projections, view, firstRow, into);
                                            }),
                               whole.geometry};
            const Orbit orbit = orbitOf(whole.geometry, whole.detector());
            const Reconstruction how{gridFor(orbit, glm::dvec3(1), glm::ivec3(40, 40, 64))};
            const VoxelBox slab{{0, 0, 32}, {40, 40, 16}};
            VERIFY_VALUES(reconstructByFdk(testDevice(), watched, orbit, how, FilterWindow::Ramp, slab),
                          valuesOf(cropped(reconstructed(whole, how), slab.origin, slab.size)), 0);
            QVERIFY(rowsRead < 48 * 50);
            QCOMPARE(goesSliceBySlice(watched, orbit, how), rig.isParallel);
        }
    }

    void aCircularScannerEqualsTheRig() {
        const Rig rig{.degrees = evenDegrees(5, 31), .shiftInPixels = 2};
        const ScanGeometry made = circularGeometry({120, 180, rig.detector, {1.5, 1.65}, {}, {3, 0}}, 5, 17, 31),
                           expected = rig.geometry();
        for (std::size_t view = 0; view < made.size(); ++view)
            for (int column = 0; column < 4; ++column)
                VERIFY_NEAR(glm::distance(normalised(*made[view], {})[column], normalised(*expected[view], {})[column]),
                            0, 1e-9);
    }

    void badGeometryNamesItsView() {
        const Rig rig = fullTurn();
        const auto errorWith = [&](const std::function<void(ScanGeometry&)>& change) {
            ScanGeometry geometry = rig.geometry();
            change(geometry);
            return errorOf([&] { orbitOf(geometry, rig.detector); });
        };
        QVERIFY(errorWith([](ScanGeometry& all) { (*all[6])[0] = (*all[6])[1]; }).contains("view 7 is degenerate"));
        QVERIFY(errorWith([](ScanGeometry& all) { (*all[6])[3].x = INFINITY; }).contains("view 7 is degenerate"));
        QVERIFY(errorWith([](ScanGeometry& all) { std::ranges::fill(all, all.front()); }).contains("no axis"));
        QVERIFY(errorWith([](ScanGeometry& all) {
                    all = withPixelsShifted(all, {90, 0});
                }).contains("in view 1 the rotation axis misses"));
        QVERIFY(QString::fromStdString(
                    orbitOf(Rig{.degrees = evenDegrees(60, 2)}.geometry(), rig.detector).warnings.at(0).text)
                    .contains("span 118°"));
    }
};

ADD_SUITE(reconstruction, runTests<ReconstructionTest>);

} // namespace voxray::reconstruction_test

#include "reconstruction_test.moc"
