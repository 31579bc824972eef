#include "compute/filters/hiding.hpp"
#include "compute/filters/lasso_stencil.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/summary.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <clocale>
#include <numbers>
#include <numeric>

namespace voxray::filters_test {

VolumeInfo floatsOf(glm::ivec3 size, glm::dvec3 spacing = glm::dvec3(1)) {
    return {.type = ElementType::Float32, .size = size, .worldFromVoxel = glm::scale(glm::dmat4(1), spacing)};
}

/// By flooding.
std::vector<Complex> componentSizesOf(std::vector<Complex> mask, glm::ivec3 size) {
    std::vector<Complex> sizes(mask.size());
    for (int at = 0; at < std::ssize(mask); ++at) {
        if (std::exchange(mask[at], 0) == 0.0) continue;
        std::vector<glm::ivec3> component{cellIn(size, at)};
        for (std::size_t next = 0; next < component.size(); ++next)
            for (int face = 0; face < 6; ++face) {
                glm::ivec3 voxel = component[next];
                const int index = voxel[face / 2] += face % 2 == 0 ? 1 : -1;
                if (index >= 0 && index < size[face / 2] && std::exchange(mask[indexIn(size, voxel)], 0) != 0.0)
                    component.push_back(voxel);
            }
        for (const glm::ivec3& voxel : component) sizes[indexIn(size, voxel)] = static_cast<double>(component.size());
    }
    return sizes;
}

int mirroredIndex(int index, int length) {
    const int within = (index % (2 * length) + 2 * length) % (2 * length);
    return std::min(within, 2 * length - 1 - within);
}

/// By the plain sum, out to 8σ.
std::vector<Complex> exactGaussianOf(std::vector<Complex> values, glm::ivec3 size, glm::dvec3 sigmaInVoxels) {
    for (int axis = 0; axis < 3; ++axis) {
        if (sigmaInVoxels[axis] == 0) continue;
        const int length = size[axis], radius = static_cast<int>(8 * sigmaInVoxels[axis]) + 1;
        std::vector<std::vector<double>> weights(length, std::vector<double>(length));
        for (int to = 0; to < length; ++to)
            for (int offset = -radius; offset <= radius; ++offset)
                weights[to][mirroredIndex(to + offset, length)] +=
                    std::exp(-0.5 * std::pow(offset / sigmaInVoxels[axis], 2));
        const double total = std::reduce(weights[0].begin(), weights[0].end());
        const std::vector<Complex> before = std::exchange(values, std::vector<Complex>(values.size()));
        for (std::size_t at = 0; at < values.size(); ++at) {
            glm::ivec3 voxel = cellIn(size, at);
            const std::vector<double>& own = weights[voxel[axis]];
            for (voxel[axis] = 0; voxel[axis] < length; ++voxel[axis])
                values[at] += before[indexIn(size, voxel)] * (own[voxel[axis]] / total);
        }
    }
    return values;
}

/// By sorting what is no gap.
Volume plainMedianOf(const Volume& volume, double radius) {
    const VolumeInfo& info = volume.info;
    const std::vector<Complex> values = valuesOf(volume);
    std::vector<glm::ivec3> offsets;
    for (int at = 0; at < 9 * 9 * 9; ++at)
        if (const glm::ivec3 offset = cellIn(glm::ivec3(9), at) - 4;
            glm::length(glm::dvec3(offset) * info.spacing()) <= radius)
            offsets.push_back(offset);
    return madeVolume(info, [&](glm::ivec3 voxel, FieldIndex) -> double {
        if (std::isnan(values[indexIn(info.size, voxel)].real())) return NAN;
        std::vector<double> ball;
        for (glm::ivec3 near : offsets) {
            for (int axis = 0; axis < 3; ++axis) near[axis] = mirroredIndex(voxel[axis] + near[axis], info.size[axis]);
            if (const double value = values[indexIn(info.size, near)].real(); !std::isnan(value)) ball.push_back(value);
        }
        std::ranges::sort(ball);
        return ball[(ball.size() - 1) / 2];
    });
}

class FiltersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // A cosine that is level at the faces is its own mirror image, so a Gaussian only damps it.
    void aGaussianDampsAWaveByItsWorldWavelength() {
        const VolumeInfo info = floatsOf({41, 23, 19}, {0.5, 1, 1.25});
        const glm::dvec3 frequency = std::numbers::pi * glm::dvec3(3, 2, 1) / (glm::dvec3(info.size) * info.spacing());
        const auto wave = [&](glm::dvec3 sigma) {
            return volumeOfWorld(info, [&](glm::dvec3 world) {
                const glm::dvec3 parts = glm::cos(frequency * (world + info.spacing() / 2.0)) *
                                         glm::exp(-0.5 * sigma * sigma * frequency * frequency);
                return parts.x * parts.y * parts.z;
            });
        };
        for (const Device& device : {testDevice(), copying_})
            VERIFY_VALUES(resultOf("gaussian(a, 2)", {wave({0, 0, 0})}, device), valuesOf(wave({2, 2, 2})), 2e-4);
        VERIFY_VALUES(resultOf("gaussian(a, 3, 0, 30)", {wave({0, 0, 0})}), valuesOf(wave({3, 0, 30})), 2e-4);
        VERIFY_ERROR("at most 500 voxels", calculated("gaussian(a, 1e6)", {wave({0, 0, 0})}));
    }

    void aGaussianOfAnyWidthEqualsThePlainSum() {
        const VolumeInfo info = floatsOf({67, 35, 27}, {0.5, 1, 1.25});
        const Volume step = volumeOfWorld(info, [](glm::dvec3 world) { return world.x + world.y < world.z + 9; }),
                     grain = noise(info, 0, 1);
        for (const glm::dvec3 sigma : {glm::dvec3(0.4),
                                       {1.55, 3.1, 3.9},
                                       {1.57, 3.13, 3.92},
                                       {9, 1, 0},
                                       {0, 0, 7},
                                       {0.6, 11, 2},
                                       glm::dvec3(17),
                                       {250, 500, 0}}) {
            const std::string text =
                QString("gaussian(a, %1, %2, %3)").arg(sigma.x).arg(sigma.y).arg(sigma.z).toStdString();
            for (const Volume& a : {step, grain}) {
                const std::vector<Complex> expected = exactGaussianOf(valuesOf(a), info.size, sigma / info.spacing());
                for (const Device& device : {testDevice(), copying_})
                    VERIFY_VALUES(resultOf(text, {a}, device), expected, 2e-4);
            }
        }
    }

    // A point is the hardest case, since nothing averages the errors out.
    void aWideGaussianOfAPointIsTheBellCurve() {
        for (const double sigma : {3.13, 4.7, 40.0, 500.0}) {
            const VolumeInfo info{.type = ElementType::Float64, .size = {1, 1, 14 * sigma}};
            const int middle = info.size.z / 2;
            const Volume point = volumeOfWorld(info, [&](glm::dvec3 world) {
                return world.z == middle ? sigma * std::sqrt(2 * std::numbers::pi) : 0;
            });
            const Volume bell = volumeOfWorld(
                info, [&](glm::dvec3 world) { return std::exp(-0.5 * std::pow((world.z - middle) / sigma, 2)); });
            VERIFY_VALUES(resultOf("gaussian(a, " + std::to_string(sigma) + ')', {point}), valuesOf(bell), 2e-4);
        }
    }

    void anInfinityReachesNoFartherThanTheGaussian() {
        const Volume point = volumeOfWorld(floatsOf({45, 45, 45}),
                                           [](glm::dvec3 world) { return world == glm::dvec3(22) ? INFINITY : 0; });
        for (const Device& device : {testDevice(), copying_}) {
            QCOMPARE(numberOf("count(gaussian(a, 1) != 0)", {point}, device), 9 * 9 * 9);
            for (const std::size_t at : {0, 22, 22 * 45, 22 * 45 * 45})
                QCOMPARE(valuesOf(resultOf("gaussian(a, 3.2)", {point}, device))[at].real(), 0);
            QCOMPARE(numberOf("count(isnan(gaussian(a, 3.2)))", {point}, device), 0);
        }
    }

    // Their own weight is as small as the far tail of the slab's.
    void loneVoxelsAmongGapsGetAMeanOfTheValues() {
        const Volume sparse = volumeOfWorld(floatsOf({90, 31, 31}), [](glm::dvec3 world) {
            return world.x < 10 ? 1 : world.y == 15 && world.z == 15 && std::fmod(world.x, 11) == 0 ? 2 : NAN;
        });
        const std::vector<Complex> before = valuesOf(sparse), after = valuesOf(resultOf("gaussian(a, 8)", {sparse}));
        for (std::size_t at = 0; at < before.size(); ++at)
            QVERIFY(std::isnan(before[at].real()) ? std::isnan(after[at].real())
                                                  : std::abs(after[at].real() - 1.5) < 0.50001);
        VERIFY_NEAR(after[indexIn(sparse.info.size, {88, 15, 15})].real(), 2, 1e-5);
    }

    void gapsNeitherSpreadNorDarken() {
        const Volume holed =
            volumeOfWorld(floatsOf({19, 7, 5}), [](glm::dvec3 world) { return world.x > 6 && world.x < 10 ? NAN : 5; });
        VERIFY_VALUES(resultOf("gaussian(a, 2)", {holed}), valuesOf(holed), 1e-5);
        VERIFY_VALUES(resultOf("median(a, 1) + gradient(a)", {holed}), valuesOf(holed), 0);
    }

    void aMedianTakesTheMiddleOfABall() {
        VolumeInfo info = floatsOf({37, 9, 5}, {1, 1, 2});
        info.type = ElementType::Int16;
        const Volume a = noise(info, -500, 500);
        const Volume expected = plainMedianOf(a, 2.3);
        for (const Device& device : {testDevice(), copying_}) {
            const Volume found = resultOf("median(a, 2.3)", {a}, device);
            QCOMPARE(found.info.type, ElementType::Int16);
            VERIFY_VALUES(found, valuesOf(expected), 0);
        }
        VERIFY_ERROR("at most 1000 voxels", calculated("median(a, 1e9)", {a}));
    }

    // Of 7, 33 and 147 voxels, the last of which are too many for registers.
    void aMedianPassesOverGaps() {
        const Volume holed = resultOf("where(a < 0.3, nan, a)", {noise(floatsOf({53, 9, 8}), 0, 1)});
        for (const double radius : {1.0, 2.0, 3.2})
            for (const Device& device : {testDevice(), copying_})
                VERIFY_VALUES(resultOf("median(a, " + std::to_string(radius) + ')', {holed}, device),
                              valuesOf(plainMedianOf(holed, radius)), 0);
    }

    void aMedianMirrorsAVolumeThatIsSmallerThanItsBall() {
        const Volume tiny = noise(floatsOf({2, 3, 2}, {0.7, 0.7, 2.5}), 0, 1);
        for (const Device& device : {testDevice(), copying_})
            VERIFY_VALUES(resultOf("median(a, 2.9)", {tiny}, device), valuesOf(plainMedianOf(tiny, 2.9)), 0);
    }

    void aRampHasItsSlopeOnAShearedGrid() {
        const VolumeInfo info{.type = ElementType::Float32, .size = {35, 5, 4}, .worldFromVoxel = slantedGrid()};
        const Volume ramp =
            volumeOfWorld(info, [](glm::dvec3 world) { return 2 * world.x - 3 * world.y + 6 * world.z; });
        for (const Device& device : {testDevice(), copying_})
            VERIFY_VALUES(resultOf("gradient(a)", {ramp}, device), std::vector<Complex>(info.voxelCount(), 7), 1e-4);
    }

    void nearestResamplingKeepsLabels() {
        const Volume labels =
            madeVolume({.size = {3, 1, 1}}, [](glm::ivec3 voxel, FieldIndex) { return 10 + 20 * voxel.x; });
        const Volume found =
            resultOf("resample_nearest(a, b)", {labels, noise(floatsOf({8, 1, 1}, {0.4, 1, 1}), 0, 1)});
        QCOMPARE(found.info.type, ElementType::UInt8);
        VERIFY_VALUES(found, std::vector<Complex>({10, 10, 30, 30, 50, 50, 50, 0}), 0);
    }

    void theFftEqualsThePlainSum_data() {
        QTest::addColumn<QList<int>>("sides");
        QTest::addColumn<bool>("isDouble");
        QTest::newRow("small factors") << QList{12, 5, 4} << false;
        QTest::newRow("a large prime, and an axis of one") << QList{1, 17, 3} << true;
        QTest::newRow("one voxel") << QList{1, 1, 1} << false;
    }

    void theFftEqualsThePlainSum() {
        QFETCH(QList<int>, sides);
        QFETCH(bool, isDouble);
        const VolumeInfo info{.type = isDouble ? ElementType::Complex128 : ElementType::Complex64,
                              .size = {sides[0], sides[1], sides[2]},
                              .timepoints = 2};
        const Volume a = noise(info, -1, 1);
        const std::vector<Complex> values = valuesOf(a);
        const Volume expected = madeVolume(info, [&](glm::ivec3 frequency, FieldIndex field) {
            Complex sum;
            for (int at = 0; at < static_cast<int>(info.voxelCount()); ++at) {
                const glm::dvec3 place(cellIn(info.size, at));
                sum += values[field.timepoint * info.voxelCount() + at] *
                       std::polar(1.0, -2 * std::numbers::pi *
                                           glm::dot(place, glm::dvec3(frequency) / glm::dvec3(info.size)));
            }
            return sum;
        });
        std::setlocale(LC_ALL, "de_DE.UTF-8"); // where it is installed; kernels must not get decimal commas
        const Volume found = resultOf("fft(a)", {a});
        std::setlocale(LC_ALL, "C");
        VERIFY_VALUES(found, valuesOf(expected), isDouble ? 1e-12 : 1e-4);
        VERIFY_VALUES(resultOf("ifft(a)", {expected}), values, isDouble ? 1e-13 : 1e-5);
        VERIFY_VALUES(a, values, 0);
    }

    void aShiftPutsTheZeroFrequencyInTheMiddle() {
        const Volume line = volumeOfWorld(floatsOf({5, 1, 1}), [](glm::dvec3 world) { return world.x; });
        VERIFY_VALUES(resultOf("fftshift(a)", {line}), std::vector<Complex>({3, 4, 0, 1, 2}), 0);
        VERIFY_VALUES(resultOf("ifftshift(a)", {line}), std::vector<Complex>({2, 3, 4, 0, 1}), 0);
    }

    // At a third, components of all sizes wind around each other.
    void connectedComponentsEqualThoseFoundByFlooding() {
        const VolumeInfo info{.size = {83, 71, 67}};
        for (unsigned seed = 1; seed <= 3; ++seed) {
            const Volume mask = noise(info, 0, 1.3 + 0.1 * seed, seed);
            std::vector<Complex> sizes = componentSizesOf(valuesOf(mask), info.size);
            VERIFY_VALUES(resultOf("piece_size(a)", {mask}), sizes, 0);
            const Complex largest = std::ranges::max(sizes, {}, [](Complex size) { return size.real(); });
            for (Complex& size : sizes) size = size == largest ? 1 : 0;
            VERIFY_VALUES(resultOf("largest_piece(a)", {mask}), sizes, 0);
        }
        const Volume twins = madeVolume({.size = {3, 1, 1}}, [](glm::ivec3 voxel, FieldIndex) { return voxel.x != 1; });
        VERIFY_VALUES(resultOf("largest_piece(a)", {twins}), std::vector<Complex>({1, 0, 0}), 0);
        QCOMPARE(numberOf("count(largest_piece(a > 9))", {twins}), 0);
    }

    void rowsOfAnyLengthKeepTheirComponentsApart() {
        for (const int width : {1, 2, 7, 8, 9, 64, 131}) {
            const VolumeInfo info{.size = {width, 6, 5}};
            const Volume chequers =
                madeVolume(info, [](glm::ivec3 voxel, FieldIndex) { return (voxel.x + voxel.y + voxel.z) % 2; });
            for (const Volume& mask : {chequers, noise(info, 0, 1.6), noise(info, 1, 2)})
                for (const Device& device : {testDevice(), copying_})
                    VERIFY_VALUES(resultOf("piece_size(a)", {mask}, device),
                                  componentSizesOf(valuesOf(mask), info.size), 0);
        }
    }

    void hiddenVoxelsTakeAFillThatTheirTypeCannotHold() {
        const Volume bytes = madeVolume({.size = {2, 1, 1}}, [](glm::ivec3 voxel, FieldIndex) { return voxel.x; });
        const auto mask = std::make_shared<const EditedSource>(VolumeField{bytes});
        for (const double fill : {-1, 7, 256}) {
            const Volume filled = withHidden({bytes}, mask, fill);
            VERIFY_VALUES(filled, std::vector<Complex>({0, fill}), 0);
            QCOMPARE(filled.info.type, fill == 7 ? ElementType::UInt8 : ElementType::Float32);
        }
    }

    // The eye is now outside the volume and now within it, and the outlines cross themselves.
    void aLassoPassesOverNoTileThatItReaches() {
        const glm::ivec3 size(100, 70, 66);
        std::mt19937 random(5);
        std::uniform_real_distribution<double> any(-1, 1);
        int tilesDecided = 0;
        for (int round = 0; round < 12; ++round) {
            const glm::dvec3 eye(50 + 60 * any(random), 35, 90 * any(random) - 50);
            Lasso lasso{{{1, 0.2, 0}, {-0.2, 1, 0}, {0, 0, 1}, -eye}, {}, round % 2 == 0};
            for (int point = 0; point < 3 + round / 2; ++point) lasso.outline.emplace_back(any(random), any(random));
            const LassoStencil stencil(lasso);
            const HidingMask mask = afterLasso(emptyMask(size), lasso);
            const Array marks = mask->read({.size = size});
            std::size_t at = 0;
            QVERIFY(std::ranges::all_of(marks.read<std::uint8_t>(), [&](std::uint8_t mark) {
                return (mark == 1) == (stencil.holds(cellIn(size, at++)) == lasso.hidesInside);
            }));
            for (const VoxelBox& tile : mask->tiles()) tilesDecided += stencil.holdsAllOrNone(tile) ? 1 : 0;
        }
        QVERIFY(tilesDecided > 100);
    }

    void aDeviceSummarisesAsTheHostDoes() {
        const Volume result = resultOf("log(a)", {noise(floatsOf({101, 67, 59}), -1, 9)}, copying_);
        const Volume onHost = volumeInMemory(result.info, result.source->read({.size = result.info.size}));
        const Summary found = summarise(result), expected = summarise(onHost);
        QVERIFY(found.hasGaps && found.range == expected.range && found.cells == expected.cells &&
                found.sample == expected.sample);
        const VoxelBox box{{3, 5, 7}, {11, 2, 3}};
        const Array part = result.source->read(box), wanted = onHost.source->read(box);
        QVERIFY(std::ranges::equal(part.bytes(), wanted.bytes()));
    }

private:
    Device copying_ = copyingDevice();
};

ADD_SUITE(filters, runTests<FiltersTest>);

} // namespace voxray::filters_test

#include "filters_test.moc"
