#include "compute/objects/shapes.hpp"
#include "compute/volume/regions.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <numeric>

namespace voxray::reductions_test {

#define VERIFY_RELATIVE(actual, expected, tolerance) VERIFY_NEAR((actual) / static_cast<double>(expected), 1, tolerance)

class ReductionsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void agreeWithLongDoublesAndRepeatThemselves() {
        const VolumeInfo info{.type = ElementType::Float32, .size = {211, 101, 53}};
        // A mean that dwarfs the deviation, and a sum that all but cancels.
        const std::vector inputs{noise(info, 10'000, 10'001, 1), noise(info, -1, 1, 2)};
        const std::vector<Complex> as = valuesOf(inputs[0]), bs = valuesOf(inputs[1]);
        const auto total = [&](auto term) {
            long double sum = 0;
            for (std::size_t at = 0; at < as.size(); ++at) sum += term(as[at].real(), bs[at].real());
            return sum;
        };
        const auto count = static_cast<long double>(as.size());
        const long double mean = total([](double a, double) { return a; }) / count;
        const std::pair<const char*, long double> cases[] = {
            {"sum(b)", total([](double, double b) { return b; })},
            {"mean(a)", mean},
            {"std(a)", std::sqrt(total([&](double a, double) { return (a - mean) * (a - mean); }) / count)},
            {"min(b)", std::ranges::min(bs, {}, [](Complex b) { return b.real(); }).real()},
            {"max(b)", std::ranges::max(bs, {}, [](Complex b) { return b.real(); }).real()},
            {"count(b > 0.5)", total([](double, double b) { return b > 0.5; })},
            {"norm1(b)", total([](double, double b) { return std::abs(b); })},
            {"norm2(a)", std::sqrt(total([](double a, double) { return a * a; }))},
            {"dot(a, b)", total([](double a, double b) { return a * b; })},
            {"rmse(a, b)", std::sqrt(total([](double a, double b) { return (a - b) * (a - b); }) / count)}};
        for (const Device& device : {testDevice(), withoutDoubles_})
            for (const auto& [text, expected] : cases) {
                const double found = numberOf(text, inputs, device);
                QVERIFY2(std::abs(found / expected - 1) < 1e-7, text);
                QVERIFY2(numberOf(text, inputs, device) == found, text);
            }
    }

    // Bytes, so that it needs one gigabyte. Each slice holds the same ramps, whose sums have closed forms.
    void holdOnABillionVoxels() {
        const VolumeInfo info{.size = {1004, 1001, 1001}};
        Array voxels(info.type, {info.voxelCount()});
        {
            const HostEdit<std::uint8_t> edit = voxels.edit<std::uint8_t>();
            for (auto ramp = edit.begin(); ramp != edit.end(); ramp += 251) std::iota(ramp, ramp + 251, 0);
        }
        const std::vector inputs{volumeInMemory(info, std::move(voxels))};
        const auto count = static_cast<double>(info.voxelCount());
        const Device& device = testDevice().info().sharesHostMemory() ? testDevice() : withoutDoubles_;
        QVERIFY(numberOf("sum(a)", inputs, device) == 125 * count);
        QVERIFY(numberOf("count(a)", inputs, device) == count / 251 * 250);
        VERIFY_RELATIVE(numberOf("sum(a * 0.1 + 0.3)", inputs, device), 12.8 * count, 1e-7);
        VERIFY_RELATIVE(numberOf("std(a)", inputs, device), std::sqrt((251.0 * 251 - 1) / 12), 1e-7);
    }

    void passOverNanButNotOverInfinity() {
        const auto line = [](std::vector<double> values) {
            return madeVolume({.type = ElementType::Float32, .size = {values.size(), 1, 1}},
                              [&](glm::ivec3 voxel, FieldIndex) { return values[voxel.x]; });
        };
        const Volume gappy = line({1, NAN, 3, 0, NAN});
        QCOMPARE(numberOf("sum(a) + 10 * count(a) + 100 * max(a) + 3000 * mean(a)", {gappy}), 4 + 20 + 300 + 4000);
        QVERIFY(std::isnan(numberOf("mean(a)", {line({NAN})})) && std::isnan(numberOf("max(a)", {line({NAN})})));
        QCOMPARE(numberOf("sum(a)", {line({1, INFINITY, 3})}), INFINITY);
        QCOMPARE(numberOf("max(a)", {line({-5, -2, -3})}), -2);

        // Floats cannot hold these sums and squares.
        VERIFY_RELATIVE(numberOf("sum(a)", {line({3e38, 3e38, 3e38})}), 9e38, 1e-7);
        VERIFY_RELATIVE(numberOf("norm2(a)", {line({3e30, 4e30})}), 5e30, 1e-7);
        VERIFY_RELATIVE(numberOf("norm2(a)", {line({3e-30, 4e-30})}), 5e-30, 1e-7);
    }

    void ofComplexValuesConjugateTheFirstFactor() {
        const auto pair = [](Complex first, Complex second) {
            return madeVolume({.type = ElementType::Complex64, .size = {2, 1, 1}},
                              [=](glm::ivec3 voxel, FieldIndex) { return voxel.x == 0 ? first : second; });
        };
        const std::vector inputs{pair({3, 4}, {-3, 4}), pair({0, 1}, {2, 0})};
        QVERIFY(calculated("mean(a)", inputs).number == Complex(0, 4));
        QVERIFY(calculated("dot(a, b)", inputs).number == Complex(3, -4) * Complex(0, 1) + Complex(-3, -4) * 2.0);
        VERIFY_NEAR(numberOf("std(a) + norm1(a) + norm2(a)^2", inputs), 3 + 10 + 50, 1e-4);
    }

    void regionsHaveTheirCountVolumeMeanAndDeviation() {
        const VolumeInfo info{
            .type = ElementType::Int16, .size = {10, 4, 2}, .rescale = {2, 1}, .worldFromVoxel = slantedGrid()};
        const VolumeField values{madeVolume(info, [](glm::ivec3 voxel, FieldIndex) { return voxel.x; })};
        const double voxelVolume = 0.906;
        const RegionStatistics part =
            statisticsWithin(values, HalfSpaces{{1, 0, 0, -2}, {-1, 0, 0, 6.5}, {0, 0, 1, -0.5}});
        QCOMPARE(part.voxels, 5 * 4);
        VERIFY_NEAR(part.physicalVolume, 20 * voxelVolume, 1e-9);
        VERIFY_NEAR(part.mean, 9, 1e-12);
        VERIFY_NEAR(part.deviation, 2 * std::sqrt(2), 1e-12);

        // Mirrored along x, and longer than the values by two voxels.
        VolumeInfo ofLabels{.type = ElementType::UInt16, .size = {12, 4, 2}, .worldFromVoxel = slantedGrid()};
        ofLabels.worldFromVoxel[3] += 9.0 * ofLabels.worldFromVoxel[0];
        ofLabels.worldFromVoxel[0] *= -1;
        const VolumeField labels{madeVolume(ofLabels, [](glm::ivec3 voxel, FieldIndex) {
            return voxel.x < 2 ? 1 : voxel.x > 9 ? 2 : 0;
        })};
        const std::vector<RegionStatistics> each = statisticsOfLabels(labels, 3, 0, values);
        QCOMPARE(each[1].voxels, 16);
        QCOMPARE(each[1].mean, 18);
        QCOMPARE(each[1].deviation, 1);
        VERIFY_NEAR(shapesOfLabels(labels, 3, 0).at(1).volume, 16 * voxelVolume, 1e-9);
        QVERIFY(each[2].range.isEmpty());
    }

    // Enough voxels for many bands of rows, whose sums begin at different values and scales. The numbers from 0 to n −
    // 1 have a variance of (n² − 1) / 12.
    void regionsAddUpOverBandsOfRows() {
        const VolumeInfo info{.type = ElementType::Float32, .size = {100, 90, 120}};
        const VolumeField values{madeVolume(info, [](glm::ivec3 voxel, FieldIndex) { return voxel.z; })};
        VERIFY_NEAR(statisticsWithin(values, {}).mean, 59.5, 1e-12);
        VERIFY_NEAR(statisticsWithin(values, {}).deviation, std::sqrt((120 * 120 - 1) / 12.0), 1e-12);

        // On the same grid, and on one that is half as fine along x and reaches past the values.
        for (const int step : {1, 2}) {
            VolumeInfo ofLabels = holding(info, ElementType::UInt16);
            ofLabels.worldFromVoxel[0] *= step;
            const VolumeField labels{
                madeVolume(ofLabels, [](glm::ivec3 voxel, FieldIndex) { return voxel.x < 37 ? 0 : 1 + voxel.z % 2; })};
            const RegionStatistics odd = statisticsOfLabels(labels, 3, 0, values)[2];
            QCOMPARE(odd.voxels, (100 / step - 37) * 90 * 60);
            QVERIFY(odd.range == (ValueRange{1, 119}));
            VERIFY_NEAR(odd.mean, 60, 1e-12);
            VERIFY_NEAR(odd.deviation, 2 * std::sqrt((60 * 60 - 1) / 12.0), 1e-12);
            QCOMPARE(shapesOfLabels(labels, 3, 0).at(1).voxels, 63 * 90 * 60);
        }
    }

private:
    Device withoutDoubles_ = copyingDevice(false);
};

ADD_SUITE(reductions, runTests<ReductionsTest>);

} // namespace voxray::reductions_test

#include "reductions_test.moc"
