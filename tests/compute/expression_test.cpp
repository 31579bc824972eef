#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <numbers>

namespace voxray::expression_test {

/// One voxel as a formula on the host sees it. Each result may be disturbed as rounding would disturb it, which shows
/// how much rounding can matter there.
struct Trial {
    std::array<Complex, 6> leaves; ///< a, b, c, x, y, z
    double disturbance = 0;
    std::mt19937* random = nullptr;
    bool isExtreme = false;

    Complex rounded(Complex exact) {
        isExtreme = isExtreme ||
                    (exact != 0.0 && !(std::abs(exact) > 1e-15 && std::abs(exact) < 1e15) && !std::isnan(exact.real()));
        const auto wobble = [&] { return disturbance * ((*random)() % 2 == 0 ? 1 : -1); };
        return exact + std::abs(exact) * Complex(wobble(), exact.imag() == 0 ? 0 : wobble());
    }
};

struct Formula {
    std::string text;
    std::function<Complex(Trial&)> value;
};

struct Rule {
    const char* pattern; ///< each # is an operand
    Complex (*value)(Complex, Complex, Complex);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a whole expression
#define COMPLEX_RULE(pattern, result)                                                                                  \
    Rule {                                                                                                             \
        pattern, []([[maybe_unused]] Complex p, [[maybe_unused]] Complex q, [[maybe_unused]] Complex r) {              \
            return Complex(result);                                                                                    \
        }                                                                                                              \
    }
#define REAL_RULE(pattern, result)                                                                                     \
    Rule {                                                                                                             \
        pattern, [](Complex first, Complex second, Complex third) {                                                    \
            [[maybe_unused]] const double p = first.real(), q = second.real(), r = third.real();                       \
            return Complex(result);                                                                                    \
        }                                                                                                              \
    }
// NOLINTEND(bugprone-macro-parentheses)

double orNan(double result, double p, double q, double r = 0) {
    return std::isnan(p) || std::isnan(q) || std::isnan(r) ? NAN : result;
}

bool isTrue(double number) {
    return number != 0 && !std::isnan(number);
}

std::vector<Rule> realRules() {
    return {
        REAL_RULE("(# + #)", p + q),
        REAL_RULE("(# - #)", p - q),
        REAL_RULE("(# * #)", p * q),
        REAL_RULE("(# / #)", p / q),
        REAL_RULE("(-#)", -p),
        REAL_RULE("(#^3)", p * p * p),
        REAL_RULE("(#^-2)", 1 / (p * p)),
        REAL_RULE("(abs(#)^sin(#))", std::pow(std::abs(p), std::sin(q))),
        REAL_RULE("(# % 7)", p - 7 * std::floor(p / 7)),
        REAL_RULE("(# < #)", p < q),
        REAL_RULE("(# >= #)", p >= q),
        REAL_RULE("(# <= # < #)", p <= q && q < r),
        REAL_RULE("(floor(#) != ceil(#))", std::floor(p) != std::ceil(q)),
        REAL_RULE("(# > 9 or not #)", p > 9 || !isTrue(q)),
        REAL_RULE("where(# > #, #, 2)", p > q ? r : 2),
        REAL_RULE("min(#, #)", orNan(std::min(p, q), p, q)),
        REAL_RULE("max(#, #, #)", orNan(std::max({p, q, r}), p, q, r)),
        REAL_RULE("clamp(#, -3, #)", orNan(std::min(std::max(p, -3.0), q), p, q)),
        REAL_RULE("sqrt(abs(#))", std::sqrt(std::abs(p))),
        REAL_RULE("replace_nan(log(#), #)", std::isnan(std::log(p)) ? q : std::log(p)),
        REAL_RULE("exp(cos(#))", std::exp(std::cos(p))),
        REAL_RULE("tan(#)", std::tan(p)),
        REAL_RULE("atan2(#, # + 0.25)", std::atan2(p, q + 0.25)),
        REAL_RULE("asin(tanh(# / 99) / 2)", std::asin(std::tanh(p / 99) / 2)),
        REAL_RULE("acos(atan(#) / 2)", std::acos(std::atan(p) / 2)),
        REAL_RULE("(sinh(sin(#)) + cosh(1))", std::sinh(std::sin(p)) + std::cosh(1)),
        REAL_RULE("round(#)", std::nearbyint(p)),
        REAL_RULE("(log2(abs(#) + 2) * log10(abs(#) + 2))", std::log2(std::abs(p) + 2) * std::log10(std::abs(q) + 2))};
}

std::vector<Rule> complexRules() {
    const auto rules = {COMPLEX_RULE("(# + #)", p + q),
                        COMPLEX_RULE("(# - #)", p - q),
                        COMPLEX_RULE("(# * #)", p * q),
                        COMPLEX_RULE("(# / (# + 0.5i))", p / (q + Complex(0, 0.5))),
                        COMPLEX_RULE("conj(#)", std::conj(p)),
                        COMPLEX_RULE("(#^2)", p * p),
                        COMPLEX_RULE("((# + 0.5i)^0.3)", std::pow(p + Complex(0, 0.5), 0.3)),
                        COMPLEX_RULE("sqrt(# + 0.5i)", std::sqrt(p + Complex(0, 0.5))),
                        COMPLEX_RULE("log(# + 0.5i)", std::log(p + Complex(0, 0.5))),
                        COMPLEX_RULE("exp(i * phase(# + 0.5i))", std::polar(1.0, std::arg(p + Complex(0, 0.5)))),
                        COMPLEX_RULE("(real(#) + 2j * imag(#))", Complex(p.real(), 2 * q.imag())),
                        COMPLEX_RULE("where(abs(#) > 50, #, #)", std::abs(p) > 50 ? q : r)};
    return rules;
}

Formula randomFormula(const std::vector<Rule>& rules, int depth, std::mt19937& random) {
    if (depth == 0) {
        const std::size_t leaf = std::array{0, 0, 1, 1, 2, 2, 3, 4, 5, 6}[random() % 10];
        if (leaf == 6) return {"2.5", [](Trial&) { return 2.5; }};
        return {std::string(1, "abcxyz"[leaf]), [=](Trial& trial) { return trial.rounded(trial.leaves[leaf]); }};
    }
    const Rule rule = rules[random() % rules.size()];
    std::string text;
    std::vector<Formula> operands;
    for (const char letter : std::string(rule.pattern))
        text += letter == '#' ? operands.emplace_back(randomFormula(rules, depth - 1, random)).text
                              : std::string(1, letter);
    return {text, [=](Trial& trial) {
                std::array<Complex, 3> values;
                for (std::size_t index = 0; index < operands.size(); ++index)
                    values[index] = operands[index].value(trial);
                return trial.rounded(rule.value(values[0], values[1], values[2]));
            }};
}

/// How many voxels were tame enough to compare. Fails if any of them differs.
int compareWithHost(const Formula& formula, const std::vector<Volume>& inputs, const Device& device) {
    const VolumeInfo& info = inputs.front().info;
    const std::array stored{valuesOf(inputs[0]), valuesOf(inputs[1]), valuesOf(inputs[2])};
    const std::vector<Complex> found = valuesOf(resultOf(formula.text + " + 0 * a", inputs, device));
    const double rounding = isWide(info.type) ? 2e-15 : 1e-6;
    std::mt19937 random;
    int compared = 0;
    for (int at = 0; at < std::ssize(found); ++at) {
        const glm::ivec3 voxel(at % info.size.x, at / info.size.x % info.size.y, at / info.size.x / info.size.y);
        const glm::dvec3 world = info.worldFromVoxel * glm::dvec4(voxel, 1);
        Trial trial{{stored[0][at], stored[1][at], stored[2][at], world.x, world.y, world.z}, 0, &random};
        const Complex exact = formula.value(trial);
        trial.disturbance = rounding;
        double spread = 0;
        for (int run = 0; run < 16; ++run)
            spread = std::max(spread, largestDifference({formula.value(trial)}, {exact}));
        if (trial.isExtreme || spread > 1e-3 * std::abs(exact)) continue;
        ++compared;
        if (largestDifference({found[at]}, {exact}) <= 16 * (spread + rounding * (1 + std::abs(exact))) ||
            (std::isnan(exact.real()) && std::isnan(found[at].real())))
            continue;
        QTest::qFail(
            qPrintable(QString("%1 is %2, not %3, at %4")
                           .arg(formula.text.c_str(), textOfNumber(found[at]).c_str(), textOfNumber(exact).c_str())
                           .arg(at)),
            __FILE__, __LINE__);
        break;
    }
    return compared;
}

int columnOf(const std::string& text) {
    try {
        calculated(text, {noise({.size = {2, 2, 2}}, 0, 9)});
    } catch (const ExpressionError& error) {
        return error.column;
    }
    return 0;
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

class ExpressionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void numbersFollowTheUsualRules() {
        const std::pair<const char*, double> cases[] = {{"1 + 2 * 3", 7},
                                                        {"-2^2", -4},
                                                        {"2^-1", 0.5},
                                                        {"2^3^2", 512},
                                                        {"2**3", 8},
                                                        {"8 / 4 / 2", 1},
                                                        {"7 - 2 - 1", 4},
                                                        {"-7 % 3", 2},
                                                        {"1 < 2", 1},
                                                        {"3 > 2 > 1", 1},
                                                        {"1 < 5 < 3", 0},
                                                        {"1 + 1 == 2", 1},
                                                        {"not 1 < 2 or 2 != 2", 0},
                                                        {"1 && !0", 1},
                                                        {".5e1 + 5. + 1E-1", 10.1},
                                                        {"MAX(1, Pi, 2)", std::numbers::pi},
                                                        {"6 × 2\u00a0− 1", 11},
                                                        {"real(2i * 3j)", -6},
                                                        {"phase(-1)", std::numbers::pi},
                                                        {"imag(sqrt(-4 + 0 * i))", 2},
                                                        {"where(nan, 1, 2)", 2},
                                                        {"round(2.5)", 2}};
        for (const auto& [text, expected] : cases) QVERIFY2(std::abs(numberOf(text) - expected) < 1e-14, text);
    }

    void numbersArePrintedWithAllTheirDigits() {
        QCOMPARE(textOfNumber(1e9), "1000000000");
        QCOMPARE(textOfNumber(0.1 + 0.2), "0.30000000000000004");
        QCOMPARE(textOfNumber(-0.0), "0");
        QCOMPARE(textOfNumber({1.5, -2e-9}), "1.5-2e-09j");
    }

    void aMistakeIsPointedAtByItsColumn() {
        const std::pair<const char*, int> cases[] = {{"", 1},
                                                     {"a +", 4},
                                                     {"a + * 2", 5},
                                                     {"2a", 2},
                                                     {"(a + 1", 1},
                                                     {"a + 1)", 6},
                                                     {"a * 0,5", 6},
                                                     {"a + q", 5},
                                                     {"1 + foo(a)", 5},
                                                     {"clamp(a, 1)", 1},
                                                     {"a = 1", 3},
                                                     {"a × × a", 5},
                                                     {"1e999", 1},
                                                     {"sqrt", 1},
                                                     {"a; }kernel void k() {", 2},
                                                     {"a /* */", 4},
                                                     {"a + sum(3)", 5},
                                                     {"1 + gaussian(a, a)", 5},
                                                     {"a + channel(a, 2)", 5},
                                                     {"(a * i) < 2", 9},
                                                     {"max(a,)", 7}};
        for (const auto& [text, column] : cases) QVERIFY2(columnOf(text) == column, text);
    }

    void depthAndLengthHaveLimits() {
        QCOMPARE(numberOf(repeated("(", 64) + "1" + repeated(")", 64)), 1);
        for (const char* opening : {"(", "-", "not ", "2^", "abs("})
            VERIFY_ERROR("at most 64 deep", calculated(repeated(opening, 900)));
        QCOMPARE(numberOf(repeated("1+", 2047) + "11"), 2058);
        VERIFY_ERROR("at most 4096 characters", calculated(repeated("1+", 2048) + "1"));
    }

    void anExpressionTooLargeForOneKernelIsSplit() {
        const Volume a = noise({.size = {5, 3, 3}}, 0, 9);
        std::vector<Complex> expected = valuesOf(a);
        for (Complex& value : expected) value *= 1 + 2 * 500;
        VERIFY_VALUES(resultOf(repeated("a*2+", 500) + "a", {a}), expected, 0);
    }

    void randomExpressionsAgreeWithTheHost_data() {
        QTest::addColumn<int>("typeIndex");
        for (int index = 0; index < elementTypeCount; ++index)
            QTest::newRow(nameOf(static_cast<ElementType>(index)).data()) << index;
    }

    void randomExpressionsAgreeWithTheHost() {
        QFETCH(int, typeIndex);
        const auto type = static_cast<ElementType>(typeIndex);
        const unsigned seed = typeIndex + 100 * qEnvironmentVariableIntValue("VOXRAY_TEST_SEED");
        std::mt19937 random(seed);
        VolumeInfo info{.type = type,
                        .size = std::array<glm::ivec3, 3>{{{67, 19, 17}, {7, 13, 11}, {1, 37, 29}}}[typeIndex % 3],
                        .worldFromVoxel = slantedGrid()};
        info.worldFromVoxel[3] = {40, 30, 20, 1}; // so that no coordinate cancels
        const double low = nameOf(type).starts_with('u') ? 0 : -127, high = sizeInBytes(type) == 1 ? 127 : 3000;
        VolumeInfo rescaled = info;
        rescaled.rescale = {0.25, isComplex(type) ? 0 : -3.5};
        const std::vector inputs{noise(info, low, high, seed), noise(info, low, 100, seed + 50),
                                 noise(rescaled, low, 100, seed + 70)};
        int compared = 0;
        for (const Device& device : {testDevice(), copying_}) {
            const std::vector<Rule> rules = isComplex(type) ? complexRules() : realRules();
            for (int depth = 2; depth <= 3; ++depth)
                compared += compareWithHost(randomFormula(rules, depth, random), inputs, device);
        }
        QVERIFY(compared > 2 * static_cast<int>(info.voxelCount()));
    }

    void wideIntegersKeepAllTheirDigits() {
        const auto nearTop = [](double offset) {
            return madeVolume({.type = ElementType::UInt32, .size = {19, 3, 1}},
                              [=](glm::ivec3 voxel, FieldIndex) { return 4294967200.0 + voxel.x + offset; });
        };
        QCOMPARE(numberOf("sum(b - a)", {nearTop(0), nearTop(1)}), 57);
        const Calculation rough = calculated("sum(b - a)", {nearTop(0), nearTop(1)}, copyingDevice(false));
        QVERIFY(QString::fromStdString(rough.warnings.at(0).text).contains("no double precision"));
    }

    void anInterceptThatDwarfsTheStepsKeepsThem() {
        const double step = 0x1p-10;
        const Volume a = madeVolume({.type = ElementType::Int16, .size = {4, 1, 1}, .rescale = {step, 0x1p20}},
                                    [](glm::ivec3 voxel, FieldIndex) { return voxel.x + 1; });
        QCOMPARE(numberOf("max(a) - min(a)", {a}), 3 * step);
        VERIFY_NEAR(numberOf("std(a)", {a}), std::sqrt(1.25) * step, 1e-12);
        VERIFY_VALUES(resultOf("max(a, a)", {a}), valuesOf(a), 0);
    }

    void aWideMaskDoesNotChangeAComparison() {
        const auto all = [](ElementType type, double value) {
            return volumeOfWorld({.type = type, .size = {5, 1, 1}}, [=](glm::dvec3) { return value; });
        };
        QCOMPARE(numberOf("count(b * (a == 0.1) * (not 0.1 < a))",
                          {all(ElementType::Float32, 0.1), all(ElementType::Int32, 1)}),
                 5);
    }

    void divisionAndProductsAreRoundedExactly() {
        const Volume a = madeVolume({.type = ElementType::UInt16, .size = {4001, 1, 1}},
                                    [](glm::ivec3 voxel, FieldIndex) { return voxel.x + 1; });
        QCOMPARE(numberOf("count(a * 49 / 49 == a and sqrt(a * a) == a and a * 0.1 - a * 0.1 == 0)", {a}), 4001);
    }

    void aResultKeepsATypeThatHoldsIt() {
        const Volume ct = noise({.type = ElementType::Int16, .size = {9, 5, 3}, .rescale = {2, -1024}}, 0, 1000);
        QCOMPARE(resultOf("a > 0", {ct}).info.type, ElementType::UInt8);
        const Volume masked = resultOf("where(a > 0, a, -1000)", {ct});
        QCOMPARE(masked.info.type, ElementType::Int16);
        std::vector<Complex> expected = valuesOf(ct);
        for (Complex& value : expected) value = value.real() > 0 ? value : -1000;
        VERIFY_VALUES(masked, expected, 0);
        QCOMPARE(resultOf("where(a > 0, a, -999)", {ct}).info.type, ElementType::Float32);
    }

    void aLoneChannelOrTimepointStandsForAll() {
        const Volume a =
            madeVolume({.size = {3, 1, 1}, .channels = 2, .timepoints = 3}, [](glm::ivec3 voxel, FieldIndex field) {
                return voxel.x + 10 * field.channel + 50 * field.timepoint;
            });
        const Volume change = resultOf("a - time(a, 1)", {a});
        VERIFY_VALUES(
            change, valuesOf(madeVolume(a.info, [](glm::ivec3, FieldIndex field) { return 50 * field.timepoint; })), 0);
        VERIFY_VALUES(resultOf("time(channel(a, 2), 3)", {a}), std::vector<Complex>({110, 111, 112}), 0);
        VERIFY_VALUES(resultOf("stack_channels(channel(a, 1), channel(a, 2))", {a}), valuesOf(a), 0);
        VERIFY_VALUES(resultOf("stack_time(time(a, 1), stack_time(time(a, 2), time(a, 3)))", {a}), valuesOf(a), 0);
        VERIFY_ERROR("3 timepoints and the other 6", calculated("a + stack_time(a, a)", {a}));
    }

    void picturesStackIntoAVolume() {
        const auto slice = [](double z, ElementType type, double value) {
            VolumeInfo info{.type = type, .size = {2, 1, 1}};
            info.worldFromVoxel[3].z = z;
            return volumeOfWorld(info, [=](glm::dvec3 world) { return value + world.x; });
        };
        const Calculation even =
            calculated("stack(a, b, c)", {slice(5, ElementType::UInt8, 1), slice(2, ElementType::Float32, 0.5),
                                          slice(-1, ElementType::UInt8, 7)});
        VERIFY_VALUES(*even.volume, std::vector<Complex>({1, 2, 0.5, 1.5, 7, 8}), 0);
        QCOMPARE(even.volume->info.worldFromVoxel[2].z, -3);
        QVERIFY(even.warnings.empty());
        QCOMPARE(calculated("stack(a, b, a)", {slice(0, ElementType::UInt8, 1), slice(2, ElementType::UInt8, 1)})
                     .warnings.size(),
                 1);
        VERIFY_ERROR("differ in size",
                     calculated("stack(a, b)", {slice(0, ElementType::UInt8, 1), noise({.size = {3, 1, 1}}, 0, 1)}));
    }

    void otherGridsAreRefusedWithAWayOutThatWorks() {
        const auto ramp = [](glm::dvec3 world) { return 2 * world.x - world.y + 0.5 * world.z; };
        const VolumeInfo small{.type = ElementType::Float32, .size = {9, 7, 5}, .worldFromVoxel = slantedGrid()};
        const VolumeInfo large{.type = ElementType::Float32,
                               .size = {30, 30, 30},
                               .worldFromVoxel = {{-2, 0, 0, 0}, {0, 0, 2, 0}, {0, 2, 0, 0}, {20, -20, -20, 1}}};
        const std::vector inputs{volumeOfWorld(small, ramp), volumeOfWorld(large, ramp)};
        VERIFY_ERROR("resample(b, a)", calculated("a - b", inputs));
        VERIFY_VALUES(resultOf("resample(b, a)", inputs), valuesOf(inputs[0]), 1e-4);
        QVERIFY(numberOf("count(isnan(resample(a, b)))", inputs) > 26'000);

        Volume moved = inputs[0];
        moved.info.worldFromVoxel[3].x += 1e-5;
        QCOMPARE(numberOf("norm1(a - b)", {inputs[0], moved}), 0);
        moved.info.worldFromVoxel[3].x += 0.1;
        VERIFY_ERROR("in other places", calculated("dot(a, b)", {inputs[0], moved}));
    }

    void aChainMovesNoVoxelsInBetween() {
        const VolumeInfo info{.type = ElementType::Int16, .size = {101, 99, 97}};
        const std::vector inputs{noise(info, 0, 1000, 1), noise(info, 0, 1000, 2)};
        const std::size_t inputBytes = 2 * info.voxelCount(), tables = 2000; // of weights, and of partial sums
        const Device device = copyingDevice();
        const Volume pointwise = resultOf("sqrt(a * b) + a", inputs, device);
        QCOMPARE(device.traffic().up, 2 * inputBytes);
        QCOMPARE(device.traffic().down, 0);

        const Volume filtered =
            resultOf("gradient(gaussian(a - mean(a), 1)) * largest_piece(a > 900)", {pointwise}, device.sibling());
        QVERIFY(device.traffic().up < 2 * inputBytes + tables);
        QVERIFY(device.traffic().down < 3 * tables);
        const std::size_t before = device.traffic().down;
        filtered.source->read({.size = info.size});
        QCOMPARE(device.traffic().down - before, 4 * info.voxelCount());
    }

private:
    Device copying_ = copyingDevice();
};

ADD_SUITE(expression, runTests<ExpressionTest>);

} // namespace voxray::expression_test

#include "expression_test.moc"
