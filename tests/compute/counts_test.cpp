#include "compute/ct/counts.hpp"
#include "tests/compute/phantom.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::counts_test {

/// The line integral at a place from −1 to 1 across the detector.
using Shadow = std::function<double(double across)>;

double chord(double across, double radius) {
    return 2 * std::sqrt(std::max(radius * radius - across * across, 0.0));
}

const std::pair<const char*, Shadow> shadows[] = {
    {"rod", [](double u) { return chord(u, 0.6); }},
    {"dense rod", [](double u) { return 9 * chord(u, 0.8); }},
    {"faint rod", [](double u) { return 0.1 * chord(u, 0.6); }},
    {"thin wire", [](double u) { return 10 * chord(u, 0.05); }},
    {"rod to one side", [](double u) { return 3 * chord(u - 0.7, 0.2); }},
    {"tube", [](double u) { return 2 * (chord(u, 0.9) - chord(u, 0.8)); }},
    {"half a rod", [](double u) { return chord(u + 0.8, 1.5); }},
    {"rod that is wider than the detector", [](double u) { return chord(u, 1.2); }}};

Volume picturesOf(const std::function<double(double)>& value, ElementType type = ElementType::Float32) {
    return madeVolume({.type = type, .size = {200, 6, 5}},
                      [&](glm::ivec3 pixel, FieldIndex) { return value((pixel.x - 99.5) / 100); });
}

class CountsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void countsAndTransmissionAreNeverTakenForLineIntegrals() {
        for (const auto& [name, shadow] : shadows)
            for (const auto& [white, type] : {std::pair(1.0, ElementType::Float32),
                                              {0.6, ElementType::Float32},
                                              {900.5, ElementType::Float32},
                                              {40, ElementType::UInt8},
                                              {50'000, ElementType::UInt16}}) {
                const auto counted = [&, white = white, shadow = shadow](double u) {
                    return white * std::exp(-shadow(u));
                };
                const double found = kindOfProjections(picturesOf(counted, type)).whiteLevel.value_or(0);
                const bool seesAir = shadow(0.99) == 0;
                QVERIFY2(seesAir ? std::abs(found / white - 1) < 0.03 : found > 0,
                         qPrintable(QString("%1 in %2: %3").arg(name).arg(white).arg(found)));
            }
    }

    void countsMayBeFramedOrShaded() {
        const auto rod = [](double u) { return std::exp(-chord(u, 0.4)); };
        for (const double white : {1, 3000}) {
            const auto framed = [&](double u) { return std::abs(u) > 0.8 ? 0 : white * rod(u); };
            VERIFY_NEAR(kindOfProjections(picturesOf(framed)).whiteLevel.value_or(0) / white, 1, 0.01);
        }
        const auto shaded = [&](double u) { return 3000 * (1 - 0.5 * u * u) * std::pow(rod(u), 0.1); };
        QVERIFY(kindOfProjections(picturesOf(shaded)).whiteLevel);
    }

    void lineIntegralsAreLeftAsTheyAre() {
        std::minstd_rand random;
        for (const auto& [name, shadow] : shadows) {
            const auto noisy = [&, shadow = shadow](double u) {
                return shadow(u) + 0.004 * (static_cast<double>(random() % 101) / 100 - 0.5);
            };
            const ProjectionKind kind = kindOfProjections(picturesOf(noisy));
            QVERIFY2(!kind.whiteLevel && kind.isDoubtful == (shadow(0.99) > 0), name);
        }
        for (const double air : {0, 100})
            QVERIFY(!kindOfProjections(picturesOf([=](double u) { return air + 1000 * chord(u, 0.6); })).whiteLevel);
    }
};

ADD_SUITE(counts, runTests<CountsTest>);

} // namespace voxray::counts_test

#include "counts_test.moc"
