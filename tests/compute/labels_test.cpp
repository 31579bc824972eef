#include "compute/volume/channels.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/label_evidence.hpp"
#include "compute/volume/label_map.hpp"
#include "compute/volume/memory_source.hpp"
#include "compute/volume/padding.hpp"
#include "compute/volume/statistics.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <glm/geometric.hpp>

#include <random>

namespace voxray::labels_test {

using Pattern = std::function<double(glm::ivec3)>;

template <class T, class ValueAt> Volume volumeOf(int side, ValueAt valueAt) {
    std::vector<T> voxels;
    for (int z = 0; z < side; ++z)
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x) voxels.push_back(static_cast<T>(valueAt(glm::ivec3(x, y, z))));
    return volumeInMemory({.type = elementTypeOf<T>(), .size = glm::ivec3(side)},
                          Array::copyOf(std::span<const T>(voxels), {voxels.size()}));
}

double radiusOf(glm::ivec3 voxel) {
    return glm::distance(glm::dvec3(voxel), glm::dvec3(23.5));
}

/// From 0 to 1, and the same for the same cell.
double noiseAt(glm::ivec3 cell) {
    std::uint64_t bits = (cell.x + 1000ULL * cell.y + 1000000ULL * cell.z + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
    return static_cast<double>((bits ^ bits >> 29) >> 11) * 0x1p-53;
}

/// Cells around seeds, one in each cube of 8 voxels, numbered in raster order as a watershed's are.
double voronoiAt(glm::ivec3 voxel) {
    double nearest = HUGE_VAL, label = 0;
    for (int index = 0; index < 27; ++index) {
        const glm::ivec3 cube = voxel / 8 + glm::ivec3(index % 3, index / 3 % 3, index / 9);
        const glm::dvec3 seed =
            (glm::dvec3(cube - 1) + glm::dvec3(noiseAt(cube), noiseAt(cube + 20), noiseAt(cube + 40))) * 8.0;
        if (const double distance = glm::distance(seed, glm::dvec3(voxel)); distance < nearest) {
            nearest = distance;
            label = 1 + cube.x + 8 * cube.y + 64 * cube.z;
        }
    }
    return label;
}

class LabelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void idsKeepAllTheirDigits() {
        for (const char* text : {"0", "-1", "0.5", "9007199254740993", "-9007199254740993", "864691135000000001",
                                 "18446744073709551615", "-9223372036854775808", "9223372036854775807"})
            QCOMPARE(LabelId::parse(text).value().text(), text);
        std::mt19937_64 random(1);
        for (int round = 0; round < 1000; ++round) {
            const std::uint64_t one = random() | 1;
            const auto other = static_cast<std::int64_t>(one);
            QCOMPARE(LabelId(one).text(), std::to_string(one));
            QCOMPARE(LabelId(other).text(), std::to_string(other));
            QVERIFY(LabelId(one - 1) < LabelId(one) && LabelId(other - 1) < LabelId(other));
        }
        QVERIFY(!LabelId::parse("12 ribs") && !LabelId::parse("nan") && !LabelId::parse(""));
    }

    void regionsAreLabelsAndMeasurementsAreNot() {
        using enum LabelEvidence;
        const auto blob = [](glm::ivec3 v) { return std::exp(-std::pow(radiusOf(v) / 14, 2)); };
        const std::tuple<const char*, LabelEvidence, Pattern> cases[] = {
            {"mask", Certain, [](glm::ivec3 v) { return radiusOf(v) < 9 ? 255 : 0; }},
            {"one voxel", Certain, [](glm::ivec3 v) { return v == glm::ivec3(40, 3, 45); }},
            {"no 0", Certain, [](glm::ivec3 v) { return 1 + v.z / 16; }},
            {"background of -1", Certain, [](glm::ivec3 v) { return radiusOf(v) < 15 ? v.x / 16 : -1; }},
            {"thin sheets", Certain, [](glm::ivec3 v) { return 1 + v.x % 5; }},
            {"thin shells", Certain,
             [](glm::ivec3 v) { return radiusOf(v) > 12 && radiusOf(v) < 18 ? radiusOf(v) - 11 : 0; }},
            {"diagonal fibres", Certain, [](glm::ivec3 v) { return v.x == v.y && v.z % 12 == 0 ? 1 + v.z / 12 : 0; }},
            {"touching cells", Certain, voronoiAt},
            {"two of an atlas's regions", Strong,
             [](glm::ivec3 v) { return radiusOf(v) > 9 ? 0
                                       : v.x < 24      ? 17
                                                       : 53; }},
            {"phantom", Fair, [](glm::ivec3 v) { return radiusOf(v) > 15  ? 0
                                                        : radiusOf(v) > 6 ? 100
                                                                          : 250; }},
            {"numbered blocks", Weak, [](glm::ivec3 v) { return v.x / 8 + 6 * (v.y / 8) + 36 * (v.z / 2); }},
            {"noise", None, [](glm::ivec3 v) { return 200 * noiseAt(v); }},
            {"coarse noise", None, [](glm::ivec3 v) { return 4 * noiseAt(v); }},
            {"enlarged noise", None, [](glm::ivec3 v) { return 200 * noiseAt(v / 2); }},
            {"enlarged image", None, [=](glm::ivec3 v) { return 2000 * blob(v / 4 * 4) + 100 * noiseAt(v / 4); }},
            {"coarse image", None,
             [](glm::ivec3 v) {
                 return 5 + 1.5 * (std::sin(0.45 * v.x) + std::sin(0.4 * v.y) + std::sin(0.5 * v.z)) * noiseAt(v / 48) +
                        2 * noiseAt(v / 3);
             }},
            {"shuffled blocks", Fair, [](glm::ivec3 v) { return 50 * noiseAt(v / 4); }},
            {"landmarks", Certain,
             [](glm::ivec3 v) { return v.x % 8 == 0 && v.y % 8 == 0 && v.z == 3 ? 1 + v.x / 8 + 6 * (v.y / 8) : 0; }},
            {"photons", None, [](glm::ivec3 v) { return std::log(noiseAt(v)) / std::log(0.15); }},
            {"smooth bytes", None, [=](glm::ivec3 v) { return 255 * blob(v); }},
            {"dim and smooth", Weak, [=](glm::ivec3 v) { return 18 * blob(v); }},
            {"soft mask", None, [](glm::ivec3 v) { return 255 * std::clamp(18 - radiusOf(v), 0.0, 1.0); }},
            {"ramp", None, [](glm::ivec3 v) { return v.x; }},
            {"valley", None, [](glm::ivec3 v) { return std::abs(v.x % 24 - 12); }},
            {"Hounsfield phantom", None, [](glm::ivec3 v) { return radiusOf(v) < 15 ? 40 : -1000; }}};
        for (const auto& [name, evidence, pattern] : cases) {
            const Volume volume = volumeOf<std::int16_t>(48, pattern);
            const LabelEvidence found = labelEvidenceOf(volume);
            QVERIFY2(found == evidence, qPrintable(QString("%1 gives %2").arg(name).arg(static_cast<int>(found))));
            QVERIFY2(labelEvidenceOf(*fieldOf(retyped(volume, ElementType::Float32))) == evidence, name);
        }
        QCOMPARE(labelEvidenceOf(volumeOf<float>(16, [](glm::ivec3 v) { return v.x < 8 ? 0 : 0.5; })), None);
    }

    void aSmallLesionIsFoundInALargeVolume() {
        const Volume volume = volumeOf<std::uint8_t>(
            200, [](glm::ivec3 v) { return v.z == 191 && v.x > 190 && v.y < 4 ? 1 + v.y / 2 : 0; });
        QCOMPARE(labelEvidenceOf(volume), LabelEvidence::Certain);
    }

    void theFilesWordOutweighsTheVoxels() {
        Volume noise = volumeOf<std::uint8_t>(16, [](glm::ivec3 v) { return 200 * noiseAt(v); });
        noise.info.semantics.content = Content::Labels;
        QCOMPARE(labelEvidenceOf(noise), LabelEvidence::Certain);
        Volume mask = volumeOf<std::uint8_t>(16, [](glm::ivec3 v) { return v.x < 8; });
        mask.info.semantics.content = Content::Values;
        QCOMPARE(labelEvidenceOf(mask), LabelEvidence::None);
    }

    void backgroundIsWhatSurroundsTheRegions() {
        const auto mapOf = [](int around, int left, int right) {
            return labelMapOf(
                volumeOf<int>(48, [=](glm::ivec3 v) { return radiusOf(v) > 9 ? around
                                                             : v.x < 24      ? left
                                                                             : right; }), 0);
        };
        QCOMPARE(mapOf(-1, 0, 1).background, LabelId(-1));
        QCOMPARE(mapOf(0, -1, 1).background, LabelId(0));
        QCOMPARE(mapOf(2, 1, 3).ids, (std::vector<LabelId>{0, 1, 2, 3}));
        QCOMPARE(mapOf(2, 1, 3).enclosing, std::optional<LabelId>(2));
        QVERIFY(!mapOf(0, 1, 3).enclosing);
    }

    void idsThatOneDoubleWouldMergeStayApart() {
        constexpr std::uint64_t first = 864691135000000001;
        const Volume volume = volumeOf<std::uint64_t>(4, [](glm::ivec3 v) { return v.x == 0 ? 0 : first + v.x; });
        const LabelMap map = labelMapOf(volume, 0);
        QCOMPARE(map.ids, (std::vector<LabelId>{0, first + 1, first + 2, first + 3}));
        const Array row =
            keepingLabels(volume, map.indices, {false, true, false, true}, 0).source->read({.size = {4, 1, 1}});
        QVERIFY(std::ranges::equal(row.read<std::uint64_t>(), std::vector<std::uint64_t>{0, first + 1, 0, first + 3}));
    }

    void aMapWithTooManyValuesIsRefused() {
        const Volume ramp = volumeOf<std::uint32_t>(162, [](glm::ivec3 v) { return v.x + 162 * (v.y + 162 * v.z); });
        VERIFY_ERROR("over 4,194,304", labelMapOf(ramp, 0));
    }

    void paddingIsNoMeasurement() {
        Volume scan = volumeOf<std::int16_t>(8, [](glm::ivec3 v) { return v.x == 0 ? -2000 : 24 + 100 * (v.x - 1); });
        scan.info.rescale.intercept = -1024;
        scan.info.semantics.padding = {-3024, -3024};
        const Unpadded both = unpadded(scan);
        QCOMPARE(measure(both.measured)->min, -1000.0);
        QCOMPARE(measure(both.measured)->mean, -700.0);
        QCOMPARE(both.drawn.value().info.type, ElementType::Int16);
        QCOMPARE(valueAt(*both.drawn, {}, {0, 0, 0}), -1000.0);
        QCOMPARE(valueAt(retyped(both.measured, ElementType::Int16), {}, {0, 0, 0}), -3024.0);

        scan.info.semantics.padding = {-4000, -3025};
        QCOMPARE(unpadded(scan).measured.source, scan.source);
    }

    void channelsPartAndJoinWithTheirDescriptions() {
        std::vector<Volume> parts;
        for (const int value : {3, 7}) {
            parts.push_back(volumeOf<std::uint8_t>(2, [=](glm::ivec3) { return value; }));
            parts.back().info.semantics.channels = {{.name = std::to_string(value)}};
        }
        const Volume second = channelOf(joinedChannels(parts), 1);
        QCOMPARE(valueAt(second, {}, {1, 1, 1}), 7.0);
        QCOMPARE(second.info.semantics.channel(0).name, "7");
    }
};

ADD_SUITE(labels, runTests<LabelsTest>);

} // namespace voxray::labels_test

#include "labels_test.moc"
