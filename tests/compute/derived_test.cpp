#include "compute/volume/computed_source.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <glm/geometric.hpp>

namespace voxray::derived_test {

template <class T> using Range = std::numeric_limits<T>;
constexpr double notANumber = Range<double>::quiet_NaN();

/// Turned, sheared and mirrored.
const glm::dmat4 skewedGrid{{0, 2, 0, 0}, {0.5, 0, 0, 0}, {1, 2, 2, 0}, {10, -20, 30, 1}};

template <class T> Volume rowOf(const QList<T>& voxels, Rescale rescale = {}) {
    return volumeInMemory(
        {.type = elementTypeOf<T>(), .size = {static_cast<int>(voxels.size()), 1, 1}, .rescale = rescale},
        Array::copyOf(std::span(voxels), {static_cast<std::size_t>(voxels.size())}));
}

template <class T> QList<T> voxelsOf(const Volume& volume) {
    return listOf(volume.source->read({.size = volume.info.size}).read<T>());
}

QString warningsOf(const Volume& volume) {
    QStringList warnings;
    for (const Notice& warning : volume.info.warnings) warnings += QString::fromStdString(warning.worded());
    return warnings.join('\n');
}

/// A linear function of the place in the world.
double rampAt(const VolumeInfo& info, glm::ivec3 voxel, FieldIndex field) {
    return glm::dot(info.worldFromVoxel * glm::dvec4(voxel, 1), glm::dvec4(1, 3, -7, 0)) + 1000 * field.channel +
           5000 * field.timepoint;
}

std::vector<double> rampIn(const VolumeInfo& info, const VoxelBox& box) {
    std::vector<double> values;
    for (int z = 0; z < box.size.z; ++z)
        for (int y = 0; y < box.size.y; ++y)
            for (int x = 0; x < box.size.x; ++x)
                values.push_back(rampAt(info, box.origin + glm::ivec3(x, y, z), box.field));
    return values;
}

Volume worldRamp(glm::ivec3 size) {
    const VolumeInfo info{
        .type = ElementType::Float64, .size = size, .channels = 2, .timepoints = 2, .worldFromVoxel = skewedGrid};
    return computedVolume(info, [=](const VoxelBox& box) {
        const std::vector<double> values = rampIn(info, box);
        return Array::copyOf(std::span(values), shapeOf(box));
    });
}

/// Whether each voxel holds the ramp's value for where the volume says it is, but for a margin at the faces.
bool showsTheRamp(const Volume& volume, int margin = 0) {
    const VoxelBox box{glm::ivec3(margin), volume.info.size - 2 * margin, {1, 1}};
    return std::ranges::equal(volume.source->read(box).read<double>(), rampIn(volume.info, box),
                              [](double found, double expected) { return std::abs(found - expected) < 1e-8; });
}

class DerivedTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void croppingKeepsEachVoxelInItsPlace() {
        const Volume part = cropped(worldRamp({9, 8, 7}), {1, 2, 3}, {4, 5, 2});
        QCOMPARE(part.info.size, glm::ivec3(4, 5, 2));
        QCOMPARE(part.info.worldFromVoxel[3], skewedGrid * glm::dvec4(1, 2, 3, 1));
        QVERIFY(showsTheRamp(part));
        VERIFY_ERROR("no such voxels", part.source->read({.size = {5, 5, 2}}));
    }

    void aCropOutsideTheVolumeIsRefused() {
        const Volume volume = worldRamp({9, 8, 7});
        VERIFY_ERROR("9x8x7", cropped(volume, {0, 0, 5}, {1, 1, 3}));
        VERIFY_ERROR("9x8x7", cropped(volume, {-1, 0, 0}, {1, 1, 1}));
        VERIFY_ERROR("9x8x7", cropped(volume, {0, 0, 0}, {1, 0, 1}));
        VERIFY_ERROR("9x8x7", cropped(volume, glm::ivec3(Range<int>::max()), glm::ivec3(Range<int>::max())));
    }

    void retypingRoundsClampsAndCountsWhatItLoses() {
        const Volume bytes =
            retyped(rowOf<double>({-3, -0.4, 0.5, 1.5, 7, 255.4, 255.5, INFINITY, notANumber}), ElementType::UInt8);
        QCOMPARE(voxelsOf<std::uint8_t>(bytes), QList<std::uint8_t>({0, 0, 0, 2, 7, 255, 255, 255, 0}));
        QCOMPARE(warningsOf(bytes), "3 values are clamped to the range of uint8\n4 values are rounded to fit uint8\n"
                                    "1 value is NaN, which becomes 0 in uint8");
    }

    void retypingAppliesTheRescaleAndIsSilentWhenExact() {
        const Volume floats = retyped(rowOf<std::uint16_t>({0, 3}, {-0.5, 10}), ElementType::Float32);
        QCOMPARE(voxelsOf<float>(floats), QList<float>({10, 8.5}));
        QCOMPARE(floats.info.rescale.valueOf(2), 2);
        QCOMPARE(warningsOf(floats), "");
    }

    void floatsKeepInfinityAndNanButDoNotOverflow() {
        const Volume floats = retyped(rowOf<double>({-1e300, INFINITY, notANumber}), ElementType::Float32);
        QCOMPARE(voxelsOf<float>(floats).first(2), QList<float>({Range<float>::lowest(), INFINITY}));
        QVERIFY(std::isnan(voxelsOf<float>(floats)[2]));
        QCOMPARE(warningsOf(floats), "1 value is clamped to the range of float32");
    }

    void integersOf64BitsStayExact() {
        constexpr std::int64_t most = Range<std::int64_t>::max();
        const Volume whole = rowOf<std::uint64_t>({most - 1, Range<std::uint64_t>::max()});
        QCOMPARE(voxelsOf<std::int64_t>(retyped(whole, ElementType::Int64)), QList<std::int64_t>({most - 1, most}));
        QCOMPARE(warningsOf(retyped(whole, ElementType::Float64)), "2 values are rounded to fit float64");
        QCOMPARE(voxelsOf<std::int64_t>(retyped(rowOf<double>({0x1p63, -0x1p63}), ElementType::Int64)),
                 QList<std::int64_t>({most, -most - 1}));
    }

    void realValuesBecomeComplexButNotBack() {
        const Volume complex = retyped(rowOf<std::int16_t>({-2}), ElementType::Complex64);
        QCOMPARE(voxelsOf<std::complex<float>>(complex).front(), std::complex<float>(-2, 0));
        const Volume wide = retyped(rowOf<std::complex<float>>({{3, -4}}, {2, 0}), ElementType::Complex128);
        QCOMPARE(voxelsOf<std::complex<double>>(wide).front(), std::complex<double>(6, -8));
        VERIFY_ERROR("complex", retyped(complex, ElementType::Float32));
    }

    void aRescaleIsAppliedInTheSmallestFaithfulType() {
        const auto applied = [](auto low, decltype(low) high, Rescale rescale) {
            return withoutRescale(rowOf<decltype(low)>({low, high}, rescale));
        };
        constexpr std::uint16_t zero = 0;
        QCOMPARE(voxelsOf<std::int16_t>(applied(zero, 4095, {1, -1024})), QList<std::int16_t>({-1024, 3071}));
        QCOMPARE(voxelsOf<std::int32_t>(applied(zero, 65535, {1, -1024})), QList<std::int32_t>({-1024, 64511}));
        QCOMPARE(voxelsOf<std::uint8_t>(applied(zero, 255, {-1, 255})), QList<std::uint8_t>({255, 0}));
        QCOMPARE(voxelsOf<float>(applied(zero, 65535, {0.25, 1})), QList<float>({1, 16384.75}));
        QCOMPARE(applied(zero, 9, {0.001, 1e6}).info.type, ElementType::Float64);
        QCOMPARE(applied(0, 1 << 30, {0.5, 0}).info.type, ElementType::Float64);
        QCOMPARE(applied(0.F, 1, {3, 1}).info.type, ElementType::Float32);
        QCOMPARE(applied(0.F, 1, {1, 1e6}).info.type, ElementType::Float64);
        QCOMPARE(applied(0.F, 1e38F, {100, 0}).info.type, ElementType::Float64);
        QCOMPARE(applied(0.0, 1, {}).info.type, ElementType::Float64);
        QVERIFY(warningsOf(applied(std::int64_t{0}, Range<std::int64_t>::max(), {1, -1})).contains("rounds"));
    }

    void resamplingKeepsALinearRampInItsPlace() {
        const Volume volume = worldRamp({12, 72, 6});
        QVERIFY(showsTheRamp(resampled(volume, {4, 36, 3}, Interpolation::Linear)));
        QVERIFY(showsTheRamp(resampled(volume, {17, 100, 11}, Interpolation::Linear), 1));
        QVERIFY(showsTheRamp(resampled(volume, {4, 24, 2}, Interpolation::Nearest)));
    }

    void resamplingKeepsTheOuterFaces() {
        const VolumeInfo info = resampled(worldRamp({12, 8, 6}), {5, 13, 1}, Interpolation::Linear).info;
        const auto at = [](const glm::dmat4& grid, glm::dvec3 corner) { return grid * glm::dvec4(corner - 0.5, 1); };
        QVERIFY(glm::distance(at(info.worldFromVoxel, {0, 0, 0}), at(skewedGrid, {0, 0, 0})) < 1e-12);
        QVERIFY(glm::distance(at(info.worldFromVoxel, {5, 13, 1}), at(skewedGrid, {12, 8, 6})) < 1e-12);
    }

    void shrinkingAveragesAllThatAVoxelCovers() {
        const Volume comb = rowOf<std::uint8_t>({200, 0, 0, 0, 0, 0, 0, 7});
        QCOMPARE(voxelsOf<std::uint8_t>(resampled(comb, {2, 1, 1}, Interpolation::Linear)),
                 QList<std::uint8_t>({50, 2}));
        QCOMPARE(voxelsOf<float>(resampled(rowOf<float>({0, 3, 9}), {2, 1, 1}, Interpolation::Linear)),
                 QList<float>({1, 7}));
    }

    void enlargingHoldsTheOuterValues() {
        QCOMPARE(voxelsOf<float>(resampled(rowOf<float>({0, 4}), {4, 1, 1}, Interpolation::Linear)),
                 QList<float>({0, 1, 3, 4}));
    }

    void nanSpreadsOnlyToVoxelsThatOverlapIt() {
        const QList<float> halved =
            voxelsOf<float>(resampled(rowOf<float>({1, 3, NAN, 5, 6, 8}), {3, 1, 1}, Interpolation::Linear));
        QVERIFY(halved[0] == 2 && std::isnan(halved[1]) && halved[2] == 7);
    }

    void nearestMakesNoNewLabels() {
        constexpr std::uint64_t big = Range<std::uint64_t>::max() - 1;
        QCOMPARE(voxelsOf<std::uint64_t>(resampled(rowOf<std::uint64_t>({7, big}), {4, 1, 1}, Interpolation::Nearest)),
                 QList<std::uint64_t>({7, 7, big, big}));
    }

    void aRequestedSpacingIsMetExactlyAboutTheSameCentre() {
        const Volume volume = worldRamp({10, 21, 7}); // 20 × 10.5 × 21 long
        const glm::dvec3 spacing(1.5, 0.4, 2);
        const Volume result = resampledToSpacing(volume, spacing, Interpolation::Linear);
        QCOMPARE(result.info.size, glm::ivec3(13, 26, 11));
        QVERIFY(glm::distance(result.info.spacing(), spacing) < 1e-14);
        QVERIFY(glm::distance(result.info.centre(), volume.info.centre()) < 1e-12);
        QVERIFY(showsTheRamp(result, 1));
        QVERIFY(showsTheRamp(resampledToSpacing(volume, glm::dvec3(1000), Interpolation::Linear)));
    }

    void impossibleGridsAreRefused() {
        const Volume volume = worldRamp({10, 21, 7});
        VERIFY_ERROR("too many", sizeForSpacing(volume.info, glm::dvec3(1e-9)));
        VERIFY_ERROR("too many", resampled(volume, glm::ivec3(100'000), Interpolation::Linear));
        VERIFY_ERROR("at least one", resampled(volume, {4, 0, 4}, Interpolation::Linear));
        VERIFY_ERROR("spacing", sizeForSpacing(volume.info, {1, notANumber, 1}));
        VERIFY_ERROR("spacing", withSpacing(volume, {1, -1, 1}));
    }

    void aCorrectedSpacingKeepsDirectionsAndTheFirstVoxel() {
        const VolumeInfo info = withSpacing(worldRamp({2, 2, 2}), {1, 4, 6}, "nm").info;
        QVERIFY(info.worldFromVoxel == glm::dmat4({0, 1, 0, 0}, {4, 0, 0, 0}, {2, 4, 4, 0}, {10, -20, 30, 1}));
        QCOMPARE(info.unit, "nm");
        QCOMPARE(withSpacing({info, nullptr}, glm::dvec3(1)).info.unit, "nm");
    }
};

ADD_SUITE(derived, runTests<DerivedTest>);

} // namespace voxray::derived_test

#include "derived_test.moc"
