#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <atomic>

namespace voxray::slabs_test {

Device deviceOf(std::size_t memoryLimit, bool copies = false) {
    DeviceInfo info = fastestDevice();
    if (copies) info.kind = DeviceKind::Gpu;
    return Device(info, {.memoryLimit = memoryLimit});
}

VolumeInfo unevenGrid(glm::ivec3 size) {
    return {.type = ElementType::Float32,
            .size = size,
            .worldFromVoxel = glm::scale(glm::dmat4(1), glm::dvec3(1, 0.5, 0.8))};
}

class SlabsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void filtersGivePastTheMemoryWhatTheyGiveInIt() {
        VolumeInfo info = unevenGrid({21, 90, 70});
        info.timepoints = 2;
        const Volume a = noise(info, -1, 1);
        // The first limit cuts along y too.
        for (const Device& small : {deviceOf(100 << 10), deviceOf(2 << 20)})
            for (const char* text :
                 {"gaussian(a, 1)", "gaussian(a, 3)", "gaussian(where(a > 0.9, nan, a), 1)", "median(a, 0.8)",
                  "gradient(a)", "bilateral(a, 0.6)", "background(a, 3)", "gradient(gaussian(a * x / 20, 0.5) + a)"}) {
                const Volume streamed = resultOf(text, {a}, small);
                QVERIFY2(streamed.source->isStreamed(), text);
                QVERIFY2(largestDifference(valuesOf(streamed), valuesOf(resultOf(text, {a}))) < 1e-6, text);
            }
    }

    void anyBoxOfAStreamedFilterIsThatOfTheWhole() {
        const Volume a = noise(unevenGrid({70, 60, 50}), -1, 1);
        const Volume whole = resultOf("gaussian(a, 4)", {a});
        const Volume streamed = resultOf("gaussian(a, 4)", {a}, deviceOf(1 << 20));
        std::mt19937 random(3);
        for (int trial = 0; trial < 20; ++trial) {
            VoxelBox box;
            for (int axis = 0; axis < 3; ++axis) {
                box.size[axis] = std::uniform_int_distribution(1, 9)(random);
                box.origin[axis] = std::uniform_int_distribution(0, a.info.size[axis] - box.size[axis])(random);
            }
            const Array part = streamed.source->read(box), expected = whole.source->read(box);
            for (std::size_t at = 0; at < part.size(); ++at)
                VERIFY_NEAR(part.read<float>()[at], expected.read<float>()[at], 1e-7);
        }
    }

    void readingSliceBySliceDoesNotPayAHaloForEach() {
        const Volume a = noise(unevenGrid({64, 64, 400}), -1, 1);
        std::atomic<std::size_t> voxelsRead = 0;
        const Volume counted = computedVolume(a.info, [&](const VoxelBox& box) {
            voxelsRead += voxelsIn(box);
            return a.source->read(box);
        });
        const Volume streamed = resultOf("gaussian(a, 2)", {counted}, deviceOf(12 << 20));
        for (const VoxelBox& slice : slabsOf(a.info, {}, 1)) streamed.source->read(slice);
        QVERIFY(voxelsRead < 2 * a.info.voxelCount());
    }

    void whatFitsOnlyWithoutItsFiltersIsStreamed() {
        const VolumeInfo info{.size = {256, 256, 128}};
        const Volume ramp = madeVolume(info, [](glm::ivec3 voxel, FieldIndex) { return voxel.z; });
        VERIFY_NEAR(numberOf("mean(gaussian(a, 1))", {ramp}, deviceOf(70 << 20)), 63.5, 1e-4);
    }

    void mistakesAreFoundBeforeAnyRead() {
        const Volume a = noise(unevenGrid({40, 40, 40}), 0, 1);
        VERIFY_ERROR("at most 1000 voxels", calculated("median(a, 20)", {a}, deviceOf(1000)));
        VERIFY_ERROR("at most 5000 voxels", calculated("bilateral(a, 20, 1)", {a}, deviceOf(1000)));
        VERIFY_ERROR("from 0 to 100", calculated("percentile(a, 101)", {a}));
    }

    void ranksAndThresholdsAreTheSameOnAnyDevice() {
        // Each of 0 to 9999 once, in a scrambled order.
        const VolumeInfo info = unevenGrid({25, 20, 20});
        const Volume a = madeVolume(info, [&](glm::ivec3 voxel, FieldIndex) {
            return static_cast<double>(indexIn(info.size, voxel) * 7919 % 10000);
        });
        for (const Device& device : {testDevice(), deviceOf(1000), deviceOf(1 << 30, true)}) {
            VERIFY_NEAR(numberOf("percentile(a - 5000, 12.5)", {a}, device), 0.125 * 9999 - 5000, 1e-9);
            VERIFY_NEAR(numberOf("otsu(a)", {a}, device), 127.5 * 9999 / 256, 1e-9);
        }
        VERIFY_NEAR(numberOf("percentile(where(a < 100, a, nan), 100)", {a}), 99, 0);
        VERIFY_NEAR(numberOf("otsu(where(a < 100, inf, 7))", {a}), 7, 0);
        QVERIFY(std::isnan(numberOf("otsu(a * nan)", {a})) && std::isnan(numberOf("percentile(a * nan, 50)", {a})));
    }

    void aCallThatIsRepeatedIsMadeOnce() {
        const Volume a = noise(unevenGrid({40, 40, 40}), 0, 1);
        std::atomic<int> reads = 0;
        const Volume counted = computedVolume(a.info, [&](const VoxelBox& box) {
            ++reads;
            return a.source->read(box);
        });
        const Device small = deviceOf(1000);
        const double mean = numberOf("mean(a)", {counted}, small);
        const int once = reads.exchange(0);
        VERIFY_NEAR(numberOf("mean(a) + 2 * mean(a) + (0 < mean(a) < 1)", {counted}, small), 3 * mean + 1, 1e-12);
        QCOMPARE(reads.load(), once);
    }
};

ADD_SUITE(slabs, runTests<SlabsTest>);

} // namespace voxray::slabs_test

#include "slabs_test.moc"
