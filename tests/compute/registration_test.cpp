#include "compute/registration/drift.hpp"
#include "compute/registration/point_pairs.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

// Each image is sampled from a phantom's formula, so no interpolation of ours makes the motion that is to be found.
namespace voxray::registration_test {

using Contrast = std::array<double, 7>;
constexpr Contrast t1{0, 90, 15, 60, 80, 20, 45}, t2{0, 30, 5, 70, 45, 110, 95};

/// Ellipsoids, each of which lies over those before it.
double headAt(glm::dvec3 point, const Contrast& contrast) {
    struct Part {
        glm::dvec3 centre, radii;
        int tissue;
    };
    static const std::array<Part, 10> parts{{{{0, 0, 0}, {62, 76, 60}, 1},
                                             {{0, -72, -22}, {10, 14, 16}, 1},
                                             {{0, 0, 2}, {56, 70, 53}, 2},
                                             {{0, 1, 4}, {51, 65, 46}, 3},
                                             {{-22, 0, 10}, {19, 46, 26}, 4},
                                             {{23, 4, 8}, {19, 44, 28}, 4},
                                             {{-9, -6, 10}, {5, 22, 8}, 5},
                                             {{10, -2, 12}, {6, 19, 7}, 5},
                                             {{0, 38, -24}, {26, 15, 11}, 6},
                                             {{-28, -30, -14}, {7, 7, 7}, 6}}};
    double value = contrast[0];
    for (const auto& [centre, radii, tissue] : parts) {
        const double depth = (1 - glm::length((point - centre) / radii)) * std::min({radii.x, radii.y, radii.z});
        value = std::lerp(value, contrast[tissue], std::clamp(0.5 + depth / 3, 0.0, 1.0));
    }
    return value;
}

VolumeInfo gridAround(glm::dvec3 centre, glm::dvec3 sides, glm::dvec3 spacing) {
    const glm::ivec3 size = glm::max(glm::round(sides / spacing), 1.0);
    return {.type = ElementType::Float32,
            .size = size,
            .worldFromVoxel =
                glm::scale(glm::translate(glm::dmat4(1), centre - glm::dvec3(size - 1) / 2.0 * spacing), spacing)};
}

const VolumeInfo wholeHead = gridAround(glm::dvec3(0), {168, 198, 168}, glm::dvec3(3));

/// A voxel is the mean through its slice.
double scannedAt(const VolumeInfo& grid, glm::ivec3 voxel, const glm::dmat4& headFromWorld, const Contrast& contrast) {
    const int steps = static_cast<int>(grid.spacing().z / grid.spacing().x);
    double sum = 0;
    for (int step = 0; step < steps; ++step)
        sum += headAt(headFromWorld *
                          (grid.worldFromVoxel * glm::dvec4(voxel.x, voxel.y, voxel.z + (step + 0.5) / steps - 0.5, 1)),
                      contrast);
    return sum / steps;
}

Volume scanOf(const VolumeInfo& grid, const glm::dmat4& headFromWorld, const Contrast& contrast, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::normal_distribution<double> noise(0, 5);
    return madeVolume(grid, [&](glm::ivec3 voxel, FieldIndex) {
        return scannedAt(grid, voxel, headFromWorld, contrast) + noise(random);
    });
}

glm::dmat4 motionOf(glm::dvec3 shift, double degrees, glm::dvec3 axis) {
    return glm::rotate(glm::translate(glm::dmat4(1), shift), glm::radians(degrees), glm::normalize(axis));
}

/// The furthest that a corner of a box in the head lies from where it should.
double misfitOf(const glm::dmat4& found, const glm::dmat4& truth, glm::dvec3 reach = glm::dvec3(45)) {
    double worst = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 point(reach * glm::dvec3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1), 1);
        worst = std::max(worst, glm::distance(found * glm::inverse(truth) * point, point));
    }
    return worst;
}

class RegistrationTest : public QObject {
    Q_OBJECT

    Volume fixed_ = scanOf(wholeHead, glm::dmat4(1), t1, 99);

    Registration ontoFixed(const Volume& moving, Motion motion = Motion::Rigid, const RegionTest& region = {}) const {
        return registered(testDevice(), {{fixed_}, {moving}, motion, region});
    }

private Q_SLOTS:
    void knownMotionsAreFoundInAnotherContrastAndThickSlices() {
        const VolumeInfo thick = gridAround(glm::dvec3(0), {180, 198, 168}, {3, 3, 6});
        int recovered = 0;
        for (unsigned seed = 0; seed < 20; ++seed) {
            std::mt19937 random(seed);
            std::normal_distribution<double> normal;
            const auto direction = [&] {
                return glm::normalize(glm::dvec3{normal(random), normal(random), normal(random)});
            };
            const glm::dvec3 shift = direction() * (30 - 0.5 * seed);
            const glm::dmat4 truth = motionOf(shift, 10.5 + 0.5 * seed, direction());
            const Registration found = ontoFixed(scanOf(thick, truth, t2, seed));
            const double error = misfitOf(found.fixedFromMoving, truth);
            if (error < 3.0 / 4 && found.doubt.empty())
                ++recovered;
            else
                qInfo("seed %u: %g mm off; %s", seed, error, found.doubt.c_str());
        }
        QVERIFY(recovered >= 19);
    }

    void aScanThatLiesElsewhereAndOnItsSideIsFoundOnEitherKindOfDevice() {
        const glm::dvec3 elsewhere(900, -400, 250);
        const glm::dmat4 truth = glm::translate(motionOf({4, -9, 6}, 100, {1, 0.1, 0}), -elsewhere);
        const Volume moving = scanOf(gridAround(elsewhere, glm::dvec3(200), glm::dvec3(4)), truth, t2);
        for (const Device& device : {testDevice(), copyingDevice()}) {
            const Registration found = registered(device, {{fixed_}, {moving}});
            VERIFY_NEAR(misfitOf(found.fixedFromMoving, truth), 0, 1);
            QCOMPARE(found.doubt, "");
        }
    }

    void aSlabIsFoundInTheWholeAndTheWholeAroundASlab() {
        const glm::dmat4 truth = motionOf({5, -8, 14}, 8, {1, 1, 1});
        const Volume slab = scanOf(gridAround(glm::dvec3(0), {150, 170, 48}, glm::dvec3(2)), truth, t2);
        VERIFY_NEAR(misfitOf(ontoFixed(slab).fixedFromMoving, truth), 0, 0.75);
        VERIFY_NEAR(misfitOf(glm::inverse(registered(testDevice(), {{slab}, {fixed_}}).fixedFromMoving), truth), 0,
                    0.75);
    }

    void aStretchAndAShearAreFound() {
        const glm::dmat4 truth =
            motionOf({8, 3, -11}, 12, {0, 1, 2}) * glm::dmat4(glm::dmat3(1.12, 0, 0, 0.06, 0.93, 0, -0.04, 0.05, 1.05));
        VERIFY_NEAR(misfitOf(ontoFixed(scanOf(wholeHead, truth, t2), Motion::Affine).fixedFromMoving, truth), 0, 0.75);
    }

    void onlyTheRegionCounts() {
        const glm::dmat4 ofFront = motionOf({5, 0, -4}, 6, {0, 0, 1}), ofBack = motionOf({-6, 2, 3}, 5, {1, 0, 0});
        const Volume broken = volumeOfWorld(wholeHead, [&](glm::dvec3 point) {
            return headAt((point.y < 0 ? ofFront : ofBack) * glm::dvec4(point, 1), t2);
        });
        for (const double side : {-1, 1}) {
            const Registration found =
                ontoFixed(broken, Motion::Rigid, [=](glm::dvec3 point) { return side * point.y > 12; });
            VERIFY_NEAR(misfitOf(found.fixedFromMoving, side < 0 ? ofFront : ofBack, glm::dvec3(30)), 0, 0.75);
        }
    }

    void aSingleSliceStaysInItsPlane() {
        const VolumeInfo slice = gridAround({0, 0, 10}, {200, 220, 1}, glm::dvec3(1));
        const glm::dmat4 truth = motionOf({21, -13, 0}, 35, {0, 0, 1});
        const Registration found =
            registered(testDevice(), {{scanOf(slice, glm::dmat4(1), t1)}, {scanOf(slice, truth, t2, 2)}});
        VERIFY_NEAR(misfitOf(found.fixedFromMoving, truth), 0, 0.25);
        VERIFY_ERROR("single slice", ontoFixed(scanOf(slice, truth, t2)));
    }

    void whatCannotBeAlignedIsDoubtedOrRefused() {
        QVERIFY(!ontoFixed(noise(wholeHead, 0, 100)).doubt.empty());
        const Volume ball =
            volumeOfWorld(wholeHead, [](glm::dvec3 point) { return std::clamp(60 - glm::length(point), 0.0, 6.0); });
        QVERIFY(!ontoFixed(ball).doubt.empty());
        QVERIFY(!registered(testDevice(), {{ball}, {ball}}).doubt.empty());
        VERIFY_ERROR("single value", ontoFixed(noise(wholeHead, 5, 5)));
        VERIFY_ERROR("too little", ontoFixed(fixed_, Motion::Rigid, [](glm::dvec3) { return false; }));
    }

    void gapsDoNotCount() {
        const glm::dmat4 truth = motionOf({-7, 9, 4}, 9, {1, 2, 0});
        const Volume cut = volumeOfWorld(wholeHead, [&](glm::dvec3 point) {
            return point.x > 30 ? NAN : point.z > 70 ? INFINITY : headAt(truth * glm::dvec4(point, 1), t2);
        });
        VERIFY_NEAR(misfitOf(ontoFixed(cut).fixedFromMoving, truth), 0, 0.75);
    }

    void driftIsTakenOutOfAllChannels() {
        VolumeInfo grid = gridAround(glm::dvec3(0), {176, 200, 168}, glm::dvec3(4));
        grid.channels = 2, grid.timepoints = 3;
        const auto seriesAt = [&](double speed) {
            return madeVolume(grid, [&](glm::ivec3 voxel, FieldIndex field) {
                const double time = speed * field.timepoint;
                return scannedAt(grid, voxel, motionOf(time * glm::dvec3(4, -4, 0), 0, {0, 0, 1}),
                                 field.channel == 0 ? t1 : t2);
            });
        };
        // Whole voxels, so that no interpolation blurs what is compared.
        QVERIFY(numberOf("mean(abs(a - b))", {seriesAt(1), seriesAt(0)}) > 2);
        VERIFY_NEAR(numberOf("mean(abs(correct_drift(a) - b))", {seriesAt(1), seriesAt(0)}), 0, 0.1);
        VERIFY_ERROR("one timepoint", calculated("correct_drift(a)", {fixed_}));
    }

    void pairsOfPointsGiveTheirMotionAndNoMore() {
        const std::vector<glm::dvec3> points{{1, 2, 3}, {40, -5, 8}, {-7, 30, 2}, {5, 5, -25}, {11, -20, 14}};
        const auto fitOf = [&](const glm::dmat4& map, std::size_t count, Motion motion) {
            std::vector<PointPair> pairs;
            for (const glm::dvec3 point : std::span(points).first(count))
                pairs.push_back({map * glm::dvec4(point, 1), point});
            return fittedTo(pairs, motion);
        };
        for (const double degrees : {0, 25, 180}) {
            const glm::dmat4 rigid = motionOf({3, -8, 100}, degrees, {1, -2, 0.5}),
                             affine = glm::scale(rigid, {1.2, 0.9, 1});
            VERIFY_NEAR(misfitOf(fitOf(rigid, 3, Motion::Rigid).fixedFromMoving, rigid), 0, 1e-5);
            VERIFY_NEAR(misfitOf(fitOf(rigid, 3, Motion::Affine).fixedFromMoving, rigid), 0, 1e-4);
            VERIFY_NEAR(misfitOf(fitOf(affine, 5, Motion::Affine).fixedFromMoving, affine), 0, 1e-4);
            VERIFY_NEAR(glm::determinant(fitOf(affine, 5, Motion::Rigid).fixedFromMoving), 1, 1e-9);
            QVERIFY(fitOf(affine, 5, Motion::Rigid).error > 1);
            QCOMPARE(glm::dmat3(fitOf(rigid, 1, Motion::Rigid).fixedFromMoving), glm::dmat3(1));
        }
        const glm::dmat4 across = motionOf({1, 2, 3}, 30, glm::cross(points[1] - points[0], points[2]));
        VERIFY_NEAR(misfitOf(fitOf(across, 2, Motion::Rigid).fixedFromMoving, across), 0, 1e-4);
    }
};

ADD_SUITE(registration, runTests<RegistrationTest>);

} // namespace voxray::registration_test

#include "registration_test.moc"
