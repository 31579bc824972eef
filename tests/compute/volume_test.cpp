#include "compute/volume/memory_source.hpp"
#include "compute/volume/statistics.hpp"
#include "compute/volume/summary.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <cmath>
#include <limits>

namespace voxray::volume_test {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double largest = std::numeric_limits<double>::max();

template <class Visit> void forEachVoxel(const VoxelBox& box, Visit visit) {
    for (int z = 0; z < box.size.z; ++z)
        for (int y = 0; y < box.size.y; ++y)
            for (int x = 0; x < box.size.x; ++x) visit(box.origin + glm::ivec3(x, y, z));
}

template <class T> Volume volumeOf(VolumeInfo info, const std::vector<T>& voxels) {
    info.type = elementTypeOf<T>();
    return volumeInMemory(std::move(info), Array::copyOf(std::span(voxels), {voxels.size()}));
}

/// One field whose voxels are `formula(voxel)`.
template <class T, class Formula> Volume volumeFrom(glm::ivec3 size, Formula formula) {
    std::vector<T> voxels;
    forEachVoxel({.size = size}, [&](glm::ivec3 voxel) { voxels.push_back(static_cast<T>(formula(voxel))); });
    return volumeOf({.size = size}, voxels);
}

template <class T> Volume rowOf(const std::vector<T>& voxels, Rescale rescale = {}) {
    return volumeOf({.size = {static_cast<int>(voxels.size()), 1, 1}, .rescale = rescale}, voxels);
}

/// A value whose digits spell where it belongs.
std::int32_t label(glm::ivec3 voxel, FieldIndex field) {
    return voxel.x + 10 * voxel.y + 100 * voxel.z + 1000 * field.channel + 10000 * field.timepoint;
}

/// 4 × 3 × 2 labels, with two channels and three timepoints.
Volume labelled(const VoxelStrides& strides) {
    const VolumeInfo info{.type = ElementType::Int32, .size = {4, 3, 2}, .channels = 2, .timepoints = 3};
    std::vector<std::int32_t> stored(256, -1);
    for (int timepoint = 0; timepoint < 3; ++timepoint)
        for (int channel = 0; channel < 2; ++channel)
            forEachVoxel({.size = info.size}, [&](glm::ivec3 voxel) {
                stored.at(voxel.x * strides.x + voxel.y * strides.y + voxel.z * strides.z + channel * strides.channel +
                          timepoint * strides.timepoint) = label(voxel, {channel, timepoint});
            });
    return volumeInMemory(info, Array::copyOf(std::span(stored), {stored.size()}), strides);
}

constexpr VoxelStrides planar{1, 4, 12, 24, 48};

/// Each voxel holds its z. It is made on demand, and is large enough to be read in several slabs.
class DepthSource final : public VoxelSource {
public:
    Array read(const VoxelBox& box) const override {
        ++reads;
        const std::size_t sliceVoxels = static_cast<std::size_t>(box.size.x) * box.size.y;
        Array slab(ElementType::UInt8, {sliceVoxels, static_cast<std::size_t>(box.size.z)});
        const HostEdit<std::uint8_t> edit = slab.edit<std::uint8_t>();
        for (int z = 0; z < box.size.z; ++z)
            std::ranges::fill(edit.span().subspan(z * sliceVoxels, sliceVoxels),
                              static_cast<std::uint8_t>(box.origin.z + z));
        return slab;
    }

    mutable int reads = 0;
};

Volume deepVolume(std::shared_ptr<const DepthSource> source = std::make_shared<DepthSource>()) {
    return {{.size = {512, 512, 70}}, std::move(source)};
}

void compareVectors(glm::dvec3 actual, glm::dvec3 expected) {
    QCOMPARE(actual.x, expected.x);
    QCOMPARE(actual.y, expected.y);
    QCOMPARE(actual.z, expected.z);
}

void compareStatistics(const Volume& volume, const Statistics& expected) {
    const std::optional<Statistics> actual = measure(volume);
    QVERIFY(actual);
    QCOMPARE(actual->min, expected.min);
    QCOMPARE(actual->max, expected.max);
    QCOMPARE(actual->mean, expected.mean);
    compareVectors(actual->centroidVoxel, expected.centroidVoxel);
}

using Pass = void (*)(const Volume&, const Progress&);
constexpr std::array<Pass, 2> passes{
    [](const Volume& volume, const Progress& progress) { measure(volume, progress); },
    [](const Volume& volume, const Progress& progress) { summarise(volume, {}, progress); }};

class VolumeTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void geometryFollowsAShearedGrid() {
        VolumeInfo info{.size = {3, 2, 5}};
        info.worldFromVoxel = {{2, 0, 0, 0}, {-3, 4, 0, 0}, {0, 0, -1.5, 0}, {10, 20, 30, 1}};
        compareVectors(info.spacing(), {2, 5, 1.5});
        QCOMPARE(info.shortestEdge(), 1.5);
        compareVectors(info.centre(), {10.5, 22, 27});
        // The edges are (6, 0, 0), (−6, 8, 0) and (0, 0, −7.5); the longest diagonal takes the second backwards.
        QCOMPARE(info.boundingRadius(), std::hypot(12, 8, 7.5) / 2);
    }

    void voxelCountGoesPast32Bits() { QCOMPARE(VolumeInfo{.size = glm::ivec3(2048)}.voxelCount(), 1ULL << 33); }

    void slabsCoverEachSliceOnce() {
        const auto slicesOf = [](std::size_t voxelsEach) {
            QList<int> firstAndCount;
            for (const VoxelBox& box : slabsOf({.size = {4, 5, 7}}, {}, voxelsEach))
                firstAndCount << box.origin.z << box.size.z;
            return firstAndCount;
        };
        QCOMPARE(slicesOf(65), (QList{0, 3, 3, 3, 6, 1}));
        QCOMPARE(slicesOf(1000), (QList{0, 7}));
        QCOMPARE(slicesOf(1), (QList{0, 1, 1, 1, 2, 1, 3, 1, 4, 1, 5, 1, 6, 1}));
    }

    void everyBoxIsReadXFastestFromAnyOrder() {
        constexpr VoxelStrides interleaved{2, 8, 24, 1, 48}, zFastest{6, 2, 1, 72, 24}, padded{1, 5, 16, 32, 64};
        const glm::ivec3 size(4, 3, 2);
        const FieldIndex field{1, 2};
        for (const VoxelStrides& strides : {planar, interleaved, zFastest, padded}) {
            const Volume volume = labelled(strides);
            forEachVoxel({.size = size}, [&](glm::ivec3 origin) {
                forEachVoxel({origin, size - origin}, [&](glm::ivec3 last) {
                    const VoxelBox box{origin, last - origin + 1, field};
                    QList<std::int32_t> expected;
                    forEachVoxel(box, [&](glm::ivec3 voxel) { expected << label(voxel, field); });
                    const Array voxels = volume.source->read(box);
                    QCOMPARE(listOf(voxels.read<std::int32_t>()), expected);
                    const glm::vec<3, std::size_t> extent(box.size);
                    QCOMPARE(voxels.shape(), (Shape{extent.x, extent.y, extent.z}));
                });
            });
        }
    }

    void boxInOneRunIsNotCopied() {
        const std::vector<std::uint8_t> stored(144);
        const Volume volume = volumeInMemory({.size = {4, 3, 2}, .channels = 2, .timepoints = 3},
                                             Array::borrow(std::span(stored), {144}));
        const Array slice = volume.source->read({{0, 0, 1}, {4, 3, 1}, {1, 2}});
        QCOMPARE(slice.read<std::uint8_t>().data(), &stored[12 + 24 + 2 * 48]);
    }

    void boxOutsideTheVolumeIsAnError() {
        const Volume volume = labelled(planar);
        const glm::ivec3 zero(0), one(1);
        for (const VoxelBox& box : std::initializer_list<VoxelBox>{{{-1, 0, 0}, one},
                                                                   {{0, 2, 0}, {1, 2, 1}},
                                                                   {one, {1, 1, std::numeric_limits<int>::max()}},
                                                                   {zero, {1, 0, 1}},
                                                                   {zero, one, {2, 0}},
                                                                   {zero, one, {0, -1}}})
            VERIFY_ERROR("no such voxels", volume.source->read(box));
    }

    void voxelsMustMatchTheDescription() {
        const auto bytes = [](std::size_t count) { return Array(ElementType::UInt8, {count}); };
        VERIFY_ERROR("do not match", volumeInMemory({.type = ElementType::Int8}, bytes(1)));
        VERIFY_ERROR("do not match", volumeInMemory({.size = {2, 2, 2}, .channels = 2}, bytes(15)));
        VERIFY_ERROR("do not match", volumeInMemory({.size = {0, 2, 2}}, bytes(8), {1, 2, 4}));
        // The product of these is 2⁶⁴ + 4.
        VERIFY_ERROR("do not match", volumeInMemory({.size = {384'773, 49'477, 968'973'220}}, bytes(4)));
    }

    // Along an axis of n voxels with weights 0, 1, …, n − 1, the centroid is at Σi² / Σi = (2n − 1) / 3.
    void rampOfEveryTypeHasItsKnownStatistics() {
        for (int type = 0; type < elementTypeCount; ++type)
            withElementType(static_cast<ElementType>(type), []<class T>(T) {
                for (int axis = 0; axis < 3; ++axis) {
                    const auto ramp = [=](glm::ivec3 at) { return static_cast<std::int8_t>(10 + at[axis]); };
                    const glm::ivec3 size(8, 5, 11);
                    const double last = size[axis] - 1;
                    glm::dvec3 centroid(3.5, 2, 5);
                    centroid[axis] = (2 * last + 1) / 3;
                    compareStatistics(volumeFrom<T>(size, ramp), {10, 10 + last, 10 + last / 2, centroid});
                }
            });
    }

    void statisticsSpanAllSlabs() { compareStatistics(deepVolume(), {0, 69, 34.5, {255.5, 255.5, 139.0 / 3}}); }

    void statisticsSkipWhatIsNotFinite() {
        compareStatistics(rowOf<double>({notANumber, 1, infinity, 2, -infinity, 6}), {1, 6, 3, {28.0 / 6, 0, 0}});
        QVERIFY(!measure(rowOf<double>({notANumber, infinity, -infinity})));
    }

    void negativeSlopeSwapsTheEnds() {
        // The values are 10, 8, 4, so the weights are 6, 4, 0.
        const Volume volume = rowOf<std::int16_t>({0, 1, 3}, {-2, 10});
        compareStatistics(volume, {4, 10, 22.0 / 3, {0.4, 0, 0}});
        QVERIFY(!std::signbit(measure(volume)->centroidVoxel.y)); // it would be printed as -0
    }

    void complexVoxelsCountByMagnitude() {
        const Volume volume = rowOf<std::complex<double>>({{3, -4}, {0, notANumber}, {-5, 12}});
        compareStatistics(volume, {5, 13, 9, {2, 0, 0}});
        QCOMPARE(summarise(volume).sample, (std::vector{5.0, 13.0}));
    }

    void centroidIsOfTheFirstFieldAboveTheMinimumOfAll() {
        const Volume volume = volumeOf<float>({.size = {2, 1, 1}, .channels = 2, .timepoints = 2}, //
                                              {2, 4, 20, 5, 3, 3, 2, 1});
        compareStatistics(volume, {1, 20, 5, {0.75, 0, 0}});
    }

    void constantVolumeHasItsValueAsMeanAndItsCentreAsCentroid() {
        for (const double value : {0.1, largest}) {
            const Volume volume = volumeFrom<double>({30, 7, 4}, [=](glm::ivec3) { return value; });
            compareStatistics(volume, {value, value, value, {14.5, 3, 1.5}});
            QVERIFY(measure(volume)->mean == value); // exactly, or it would lie outside the range
        }
    }

    void hugeDoublesDoNotOverflow() {
        const Volume volume = rowOf<double>({-largest, largest, largest, largest});
        compareStatistics(volume, {-largest, largest, largest / 2, {2, 0, 0}});
        QCOMPARE(summarise(volume).range.at(0.75), largest / 2);
    }

    // All of a row's weight is at 1 to 999, whose mean is 500.
    void longRowsOfExtremeShortsDoNotOverflow() {
        const auto step = [](auto low, auto high) { return [=](glm::ivec3 at) { return at.x == 0 ? low : high; }; };
        const glm::ivec3 size(1000, 301, 3);
        compareStatistics(volumeFrom<std::uint16_t>(size, step(0, 65535)), {0, 65535, 65535 * 0.999, {500, 150, 1}});
        Volume reversed = volumeFrom<std::int16_t>(size, step(32767, -32768));
        reversed.info.rescale = {-1, 32767};
        compareStatistics(reversed, {0, 65535, 65535 * 0.999, {500, 150, 1}});
    }

    void wideIntegersNeitherWrapNorRoundToFloat() {
        using Signed = std::numeric_limits<std::int64_t>;
        compareStatistics(rowOf<std::int64_t>({Signed::min(), Signed::max(), Signed::max(), Signed::max()}),
                          {-0x1p63, 0x1p63, 0x1p62, {2, 0, 0}});
        compareStatistics(rowOf<std::uint64_t>({1ULL << 63, 3ULL << 62}), {0x1p63, 0x3p62, 0x5p61, {1, 0, 0}});
        constexpr std::int64_t base = std::int64_t{1} << 50;
        compareStatistics(rowOf<std::int64_t>({base + 1, base, base + 5}, {1, -0x1p50}), {0, 5, 2, {10.0 / 6, 0, 0}});
    }

    void summaryOfASmallFieldHoldsEveryValue() {
        const Summary summary = summarise(rowOf<std::uint8_t>({3, 0, 4, 1, 2}, {-10, 5}));
        QCOMPARE(summary.range, (ValueRange{-35, 5}));
        QCOMPARE(summary.sample, (std::vector<double>{-35, -25, -15, -5, 5}));
        QVERIFY(!summary.hasGaps);
        QCOMPARE(summary.cells.at(0), (ValueRange{-25, -25}));
        QCOMPARE(summary.quantile(0.25), -25.0);
        QCOMPARE(summary.quantile(-1), -35.0);
        QCOMPARE(summary.quantile(2), 5.0);
        QCOMPARE(summary.fractionWithin({-25, -5}), 0.6);
    }

    void nothingLiesWithinAnEmptyRange() { QCOMPARE(summarise(rowOf<float>({1, 2})).fractionWithin({}), 0.0); }

    void summaryIsOfTheFieldAskedFor() {
        QCOMPARE(summarise(labelled(planar), {1, 2}).range, (ValueRange{21000, 21123}));
    }

    void summaryNotesGapsAndLeavesThemOut() {
        for (const double gap : {notANumber, infinity, -infinity}) {
            const Summary summary = summarise(rowOf<double>({7, gap, 3}));
            QVERIFY(summary.hasGaps);
            QCOMPARE(summary.range, (ValueRange{3, 7}));
            QCOMPARE(summary.sample, (std::vector{3.0, 7.0}));
            QVERIFY(summary.cells.at(1).isEmpty());
        }
    }

    void summaryOfNothingFiniteIsZero() {
        const Summary summary = summarise(rowOf<double>({notANumber}));
        QCOMPARE(summary.range, (ValueRange{0, 0}));
        QCOMPARE(summary.quantile(0.5), 0.0);
        QCOMPARE(summary.fractionWithin({-1, 1}), 0.0);
    }

    void cellsOfARampRunFromCornerToCorner() {
        const glm::ivec3 size(100, 49, 97);
        const auto ramp = [](glm::ivec3 at) { return at.x + 100.0 * at.y + 10000.0 * at.z; };
        const Summary summary = summarise(volumeFrom<std::int32_t>(size, ramp));
        compareVectors(summary.cellSize, {3, 2, 3});
        compareVectors(summary.cellCount, {34, 25, 33});
        std::vector<ValueRange> expected;
        forEachVoxel({.size = summary.cellCount}, [&](glm::ivec3 cell) {
            const glm::ivec3 first = cell * summary.cellSize;
            expected.push_back({ramp(first), ramp(glm::min(first + summary.cellSize, size) - 1)});
        });
        QCOMPARE(summary.cells, expected);
    }

    void sampleOfALargeFieldIsSmallFairAndRepeatable() {
        // Stripes of a power of two are what a fixed stride would fall in step with.
        const Volume stripes = volumeFrom<std::uint8_t>({256, 128, 64}, [](glm::ivec3 at) { return at.x % 4; });
        const Summary summary = summarise(stripes);
        QVERIFY(summary.sample.size() < stripes.info.voxelCount() / 8);
        for (const double value : {0, 1, 2, 3}) QVERIFY(std::abs(summary.fractionWithin({value, value}) - 0.25) < 0.01);
        QCOMPARE(summarise(stripes).sample, summary.sample);
        QVERIFY(std::abs(summarise(deepVolume()).fractionWithin({0, 13}) - 0.2) < 0.01);
    }

    void progressRisesToOne() {
        for (const Pass pass : passes)
            for (const Volume& volume : {deepVolume(), labelled(planar)}) {
                std::vector<double> heard{0};
                pass(volume, [&](double fraction) { heard.push_back(fraction); });
                QVERIFY(std::ranges::is_sorted(heard));
                QCOMPARE(heard.back(), 1.0);
            }
    }

    void cancellingStopsAfterTheFirstSlab() {
        for (const Pass pass : passes) {
            const auto source = std::make_shared<DepthSource>();
            try {
                pass(deepVolume(source), [](double) { throw Cancelled(); });
                QFAIL("it ran to the end");
            } catch (const Cancelled&) {
                QCOMPARE(source->reads, 1);
            }
        }
    }
};

ADD_SUITE(volume, runTests<VolumeTest>);

} // namespace voxray::volume_test

#include "volume_test.moc"
