#include "compute/ct/fdk.hpp"
#include "compute/ct/iterative.hpp"
#include "tests/compute/phantom.hpp"
#include "tests/suite.hpp"

namespace voxray::iterative_test {

VolumeInfo cubeOf(glm::ivec3 size, double edge, glm::dvec3 centre = {}) {
    return {.type = ElementType::Float32,
            .size = size,
            .worldFromVoxel = glm::translate(glm::dmat4(glm::dmat3(edge)), centre / edge - glm::dvec3(size - 1) / 2.0)};
}

const VolumeInfo usualGrid = cubeOf({56, 56, 48}, 1.2);

Volume iterated(const Scan& scan, Method method, const Iterating& options = {}, const Reconstruction& how = {usualGrid},
                const IterationHooks& hooks = {}, const Device& device = testDevice()) {
    const Orbit orbit = orbitOf(scan.geometry, scan.detector());
    return reconstructIteratively(device, scan, orbit, how, method, options, {}, hooks)({.size = how.grid.size}, {});
}

Volume filtered(const Scan& scan, const VolumeInfo& grid = usualGrid) {
    return reconstructByFdk(testDevice(), scan, orbitOf(scan.geometry, scan.detector()), {grid}, FilterWindow::Ramp);
}

/// The root mean square over a cylinder that holds the phantom, edges and air too, as a fraction of the body's density.
double errorOfAll(const Volume& volume, double halfHeight = 14) {
    const std::vector<Complex> values = valuesOf(volume);
    const glm::dmat3 edges(volume.info.worldFromVoxel);
    double squares = 0, count = 0;
    std::size_t at = 0;
    volumeOfWorld(volume.info, [&](glm::dvec3 world) {
        double error = values[at++].real();
        if (std::abs(world.z) > halfHeight || std::hypot(world.x, world.y) > 32) return 0;
        for (int point = 0; point < 27; ++point)
            error -= densityAt(world + edges * glm::dvec3(point % 3 - 1, point / 3 % 3 - 1, point / 9 - 1) / 3.0) / 27;
        squares += error * error;
        return static_cast<int>(++count);
    });
    return std::sqrt(squares / count) / 0.02;
}

Scan noisy(const Rig& rig, double deviation) {
    std::mt19937 random(4);
    std::normal_distribution noise(0.0, deviation);
    return {
        madeVolume(rig.pictures(), [&](glm::ivec3 pixel, FieldIndex) { return rig.integralAt(pixel) + noise(random); }),
        rig.geometry()};
}

Rig thirtyViews() {
    return {{76, 64}, evenDegrees(30, 12)};
}

std::vector<Iteration> iterationsOf(const Scan& scan, Method method, const Iterating& options) {
    std::vector<Iteration> all;
    iterated(scan, method, options, {usualGrid}, {[&](const Iteration& done, const auto&) {
                 all.push_back(done);
                 return true;
             }});
    return all;
}

Device limited(const DeviceInfo& info, std::size_t bytes) {
    return Device(info, {.memoryLimit = bytes});
}

class IterativeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void tvHalvesTheErrorOfFdkFromThirtyViews() {
        for (const double deviation : {1e-9, 0.02}) {
            const Scan scan = noisy(thirtyViews(), deviation);
            VERIFY_NEAR(errorOfAll(iterated(scan, Method::Tv)), 0, errorOfAll(filtered(scan)) / 2);
        }
    }

    void theResidualOfCglsFallsEachTime() {
        const std::vector<Iteration> all =
            iterationsOf(thirtyViews().scan(), Method::Cgls, {.iterations = 25, .startsFromZero = true});
        QCOMPARE(all.size(), 25);
        for (std::size_t at = 1; at < all.size(); ++at) QVERIFY(all[at].residual < all[at - 1].residual);
        QVERIFY(all.back().residual < all.front().residual / 20);
    }

    void iterationsStopAtTheNoise() {
        const Scan scan = noisy({{76, 64}, evenDegrees(60, 6)}, 0.04);
        for (const Method method : {Method::Sirt, Method::Cgls}) {
            const std::vector<Iteration> all = iterationsOf(scan, method, {.startsFromZero = true});
            VERIFY_NEAR(all.back().noise, 0.04, 0.003);
            VERIFY_NEAR(all.back().residual, 0.04, 0.003);
            QVERIFY(all.size() > 2 && all.size() < 15);
            VERIFY_NEAR(errorOfAll(iterated(scan, method)), 0, 0.7 * errorOfAll(filtered(scan)));
        }
    }

    void subsetsAndAStartFromFdkSaveIterations() {
        const Scan scan = Rig{{76, 64}, evenDegrees(60, 6)}.scan();
        const double plain = errorOfAll(
                         iterated(scan, Method::Sirt, {.iterations = 10, .subsets = 1, .startsFromZero = true})),
                     ordered = errorOfAll(iterated(scan, Method::Sirt, {.iterations = 2, .startsFromZero = true}));
        QVERIFY(ordered < plain);
        QVERIFY(errorOfAll(iterated(scan, Method::Sirt, {.iterations = 1})) < ordered);
    }

    void valuesStayAboveZeroUnlessThatIsLifted() {
        const Scan scan = noisy(thirtyViews(), 0.02);
        const auto leastOf = [](const Volume& volume) {
            return std::ranges::min(valuesOf(volume), {}, [](Complex value) { return value.real(); }).real();
        };
        for (const Method method : {Method::Sirt, Method::Tv}) {
            QCOMPARE(leastOf(iterated(scan, method, {.iterations = 3})), 0);
            QVERIFY(leastOf(iterated(scan, method, {.iterations = 3, .allowsNegatives = true})) < -1e-4);
        }
    }

    void stoppingEarlyEqualsAskingForFewer() {
        const Scan scan = thirtyViews().scan();
        const IterationHooks hooks{[](const Iteration& done, const auto&) { return done.number < 4; }};
        VERIFY_VALUES(iterated(scan, Method::Tv, {}, {usualGrid}, hooks),
                      valuesOf(iterated(scan, Method::Tv, {.iterations = 4})), 0);
    }

    // The detector sees a third of the phantom's height.
    void aHelixIsReconstructed() {
        const Scan scan = Rig{.detector = {76, 20}, .degrees = evenDegrees(200, 7.2), .risePerTurn = 20}.scan();
        const Orbit orbit = orbitOf(scan.geometry, scan.detector());
        QCOMPARE(orbit.trajectory, Trajectory::Helix);
        VERIFY_NEAR(orbit.heights.width(), 80, 12);
        QVERIFY(errorOf([&] { filtered(scan); }).contains("not a helix"));
        for (const Method method : {Method::Sirt, Method::Cgls, Method::Tv})
            VERIFY_NEAR(errorOfAll(iterated(scan, method), 28), 0, method == Method::Tv ? 0.03 : 0.06);
    }

    void otherScansComeBack_data() {
        QTest::addColumn<Rig>("rig");
        QTest::addColumn<double>("allowed");
        const glm::dmat3 oblique = glm::rotate(glm::dmat4(1), 0.6, {1, -2, 0.5});
        QTest::newRow("taller than the detector") << Rig{{76, 40}, evenDegrees(40, 9)} << 0.035;
        QTest::newRow("displaced") << Rig{{50, 64}, evenDegrees(60, 6), false, 13} << 0.035;
        QTest::newRow("rolled and oblique") << Rig{{80, 76}, evenDegrees(40, 9), false, 0, 12, oblique} << 0.035;
        QTest::newRow("axis along the rows") << Rig{{64, 70}, evenDegrees(40, 9), false, 0, 90} << 0.035;
        QTest::newRow("parallel") << Rig{{76, 64}, evenDegrees(30, 6), true} << 0.035;
        QTest::newRow("limited to 120°") << Rig{{76, 64}, evenDegrees(40, 3)} << 0.1;
        QTest::newRow("laminography") << Rig{.detector = {76, 70},
                                             .degrees = evenDegrees(40, 9),
                                             .elevationDegrees = 30}
                                      << 0.1;
        QTest::newRow("parallel laminography")
            << Rig{.detector = {76, 70}, .degrees = evenDegrees(40, 9), .isParallel = true, .elevationDegrees = 30}
            << 0.1;
    }

    void otherScansComeBack() {
        QFETCH(Rig, rig);
        QFETCH(double, allowed);
        VERIFY_NEAR(errorOfAll(iterated(rig.scan(), Method::Tv, {}, {cubeOf({44, 44, 20}, 1.5)})), 0, allowed);
    }

    void oneRowGivesOneSlice() {
        const Scan scan = Rig{{76, 1}, evenDegrees(30, 12)}.scan();
        const VolumeInfo grid = cubeOf({56, 56, 1}, 1.2);
        VERIFY_NEAR(errorOfAll(iterated(scan, Method::Tv, {}, {grid})), 0, errorOfAll(filtered(scan, grid)) / 2);
    }

    void matterOutsideOfTheGridStaysOutside() {
        const Scan scan = Rig{{76, 64}, evenDegrees(60, 6)}.scan();
        for (const double edge : {1.1, 0.4})
            VERIFY_NEAR(
                errorOfPhantom(iterated(scan, Method::Sirt, {}, {cubeOf(glm::dvec3(20 / edge), edge, {-8, 9, 2})})), 0,
                0.025);
    }

    void anObjectWiderThanTheFieldKeepsItsDensity() {
        const Scan scan = Rig{{40, 30}, evenDegrees(90, 4)}.scan();
        VERIFY_NEAR(errorOfPhantom(iterated(scan, Method::Sirt, {}, {cubeOf({24, 24, 8}, 1.1)})), 0, 0.08);
    }

    // With a third of the pixels' noise left in each average, the residual shows that all were used.
    void pixelsFinerThanTheVoxelsAreAveraged() {
        std::optional<Iteration> last;
        const Volume coarse =
            iterated(noisy({{78, 66}, evenDegrees(30, 12)}, 0.09), Method::Tv, {}, {cubeOf({22, 22, 14}, 3.4)},
                     {[&](const Iteration& done, const auto&) { return last.emplace(done).number > 0; }});
        VERIFY_NEAR(last->noise, 0.03, 0.006);
        VERIFY_NEAR(errorOfAll(coarse), 0, 0.08);
    }

    void slabsAndSubsetsGiveTheWhole() {
        const Scan scan = Rig{{40, 34}, evenDegrees(24, 15), false, 0, 3}.scan();
        const Reconstruction how{cubeOf({30, 30, 20}, 1.3)};
        for (const Device& device : {testDevice(), copyingDevice()})
            for (const Method method : {Method::Sirt, Method::Cgls, Method::Tv}) {
                bool hasOverflowed = false;
                const IterationHooks hooks{.overflow = [&](double) {
                    hasOverflowed = true;
                    return Allocator();
                }};
                const Volume whole = iterated(scan, method, {.iterations = 2}, how, hooks, device);
                QVERIFY(!hasOverflowed);
                VERIFY_VALUES(iterated(scan, method, {.iterations = 2}, how, hooks, limited(device.info(), 500'000)),
                              valuesOf(whole), 5e-5);
                QVERIFY(hasOverflowed);
            }
    }

    void allTracersAgree() {
        for (const double roll : {0, 3}) {
            const Scan scan = Rig{{40, 34}, evenDegrees(12, 30), false, 0, roll}.scan();
            const auto resultOf = [&](Tracer tracer) {
                return iterated(scan, Method::Tv, {.iterations = 2},
                                {.grid = cubeOf({30, 30, 20}, 1.3), .tracer = tracer});
            };
            const std::vector<Complex> expected = valuesOf(resultOf(Tracer::Buffer));
            for (const Tracer tracer : tracersOf(testDevice())) VERIFY_VALUES(resultOf(tracer), expected, 1e-4);
        }
    }
};

ADD_SUITE(iterative, runTests<IterativeTest>);

} // namespace voxray::iterative_test

#include "iterative_test.moc"
