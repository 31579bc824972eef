#include "compute/volume/boxes.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

// Closed forms and edge cases. tests/app/cli/segmenting_oracle.py compares with SciPy and scikit-image.
namespace voxray::segmentation_test {

VolumeInfo gridOf(glm::ivec3 size, glm::dvec3 spacing = glm::dvec3(1)) {
    return {.type = ElementType::Float32, .size = size, .worldFromVoxel = glm::scale(glm::dmat4(1), spacing)};
}

template <class ValueAt> Volume volumeOfVoxels(const VolumeInfo& info, ValueAt valueAt) {
    return madeVolume(info, [&](glm::ivec3 voxel, FieldIndex) { return static_cast<double>(valueAt(voxel)); });
}

template <class IsInside> Volume maskOfWorld(const VolumeInfo& info, IsInside isInside) {
    return volumeOfWorld(info, [&](glm::dvec3 place) { return isInside(place) ? 1.0 : 0.0; });
}

std::string withNumber(const char* expression, double number) {
    return QString(expression).arg(number).toStdString();
}

/// How far along a corridor that winds through a slice the voxel lies, or -1 for a wall.
int stepsAlongSerpentine(glm::ivec3 voxel, int width) {
    const int turn = voxel.y / 2, along = turn % 2 == 0 ? voxel.x : width - 1 - voxel.x;
    if (voxel.y % 2 == 0) return turn * (width + 1) + along;
    return along == width - 1 ? turn * (width + 1) + width : -1;
}

struct Ellipsoid {
    glm::dvec3 centre;
    glm::dmat3 unitFromWorld;

    double radiusTowards(glm::dvec3 direction) const { return 1 / glm::length(unitFromWorld * direction); }
    bool holds(glm::dvec3 place) const { return glm::length(unitFromWorld * (place - centre)) <= 1; }
};

/// One clump, in which each overlaps an earlier one by about a tenth of the distance between them, and none by more.
std::vector<Ellipsoid> clumpOfNuclei(std::size_t count, glm::dvec3 middle, unsigned seed) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const auto triple = [&](double low, double high) {
        return glm::dvec3{between(low, high), between(low, high), between(low, high)};
    };
    std::vector<Ellipsoid> nuclei;
    while (nuclei.size() < count) {
        const glm::dvec3 radii = triple(0.85, 1.15) * between(6, 9), direction = glm::normalize(triple(-1, 1));
        Ellipsoid added{middle,
                        glm::rotate(glm::scale(glm::dmat4(1), 1.0 / radii), between(0, 6), direction.x * radii)};
        const auto contact = [&](const Ellipsoid& other, glm::dvec3 way) {
            return added.radiusTowards(way) + other.radiusTowards(way);
        };
        if (!nuclei.empty()) {
            const Ellipsoid& parent = nuclei[random() % nuclei.size()];
            added.centre = parent.centre + direction * contact(parent, direction) * between(0.87, 0.93);
        }
        const auto isCrowded = [&](const Ellipsoid& other) {
            const glm::dvec3 apart = added.centre - other.centre;
            return glm::length(apart) < 0.86 * contact(other, glm::normalize(apart));
        };
        const bool isInside = glm::all(glm::lessThan(glm::abs(added.centre - middle), middle - 12.0));
        if (isInside && std::ranges::none_of(nuclei, isCrowded)) nuclei.push_back(added);
    }
    return nuclei;
}

class SegmentationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void emptyAndFullMasksOfAnyShape() {
        for (const glm::ivec3 size : {glm::ivec3(1), {7, 1, 1}, {1, 7, 1}, {1, 1, 7}, {1, 5, 4}, {19, 6, 5}}) {
            const Volume gaps = volumeOfVoxels(gridOf(size), [](glm::ivec3 voxel) { return voxel.y == 0 ? NAN : 0; });
            const Volume full = volumeOfVoxels(gridOf(size), [](glm::ivec3) { return -0.5; });
            const auto all = [&](double value) { return std::vector<Complex>(full.info.voxelCount(), value); };
            for (const char* text : {"label(a)", "erode(a, 2)", "dilate(a, 1e9)", "opening(a, 2)", "closing(a, 2)",
                                     "fill_holes(a)", "split(a)", "watershed(a, label(a), a)", "erode(label(a), 2)"}) {
                QVERIFY2(valuesOf(resultOf(text, {gaps})) == all(0), text);
                QVERIFY2(valuesOf(resultOf(text, {full})) == all(1), text);
            }
            for (const char* text : {"distance(a)", "thickness(a)"}) {
                QVERIFY2(valuesOf(resultOf(text, {gaps})) == all(0), text);
                QVERIFY2(valuesOf(resultOf(text, {full})) == all(INFINITY), text);
            }
        }
    }

    void aMillionObjectsAreNumberedInOrder() {
        const glm::ivec3 size(129, 127, 123);
        const auto isSet = [](glm::ivec3 voxel) { return (voxel.x + voxel.y + voxel.z) % 2 == 0; };
        const Volume board = volumeOfVoxels(gridOf(size), isSet);
        const auto number = [&](glm::ivec3 voxel) { return isSet(voxel) ? indexIn(size, voxel) / 2 + 1 : 0; };
        const std::vector<Complex> expected = valuesOf(volumeOfVoxels(board.info, number));
        for (const char* text : {"label(a)", "split(a)"}) {
            const Volume labels = resultOf(text, {board});
            QCOMPARE(labels.info.type, ElementType::UInt32);
            QCOMPARE(labels.info.semantics.content, Content::Labels);
            QVERIFY2(valuesOf(labels) == expected, text);
        }
    }

    void allFieldsGetTheTypeThatTheFullestNeeds() {
        VolumeInfo info = gridOf({600, 1, 1});
        info.channels = info.timepoints = 2;
        const auto period = [](FieldIndex field) { return field == FieldIndex{1, 0} ? 2 : 100; };
        const Volume expected = madeVolume(info, [&](glm::ivec3 voxel, FieldIndex field) {
            const int number = voxel.x / period(field) + 1;
            return voxel.x % period(field) == 0 ? number : 0.0;
        });
        const Volume labels = resultOf("label(a)", {expected});
        QCOMPARE(labels.info.type, ElementType::UInt16);
        VERIFY_VALUES(labels, valuesOf(expected), 0);
        QCOMPARE(resultOf("label(channel(a, 1))", {expected}).info.type, ElementType::UInt8);
    }

    void aRingInASingleSliceIsFilled() {
        for (const glm::ivec3 size : {glm::ivec3(11, 11, 1), {11, 1, 11}, {1, 11, 11}}) {
            const auto radius = [&](glm::ivec3 voxel) { return glm::length(glm::dvec3(voxel - size / 2)); };
            const Volume radii = volumeOfVoxels(gridOf(size), radius);
            QCOMPARE(numberOf("count(fill_holes(2 < a < 4) != (a < 4))", {radii}), 0);
        }
    }

    void distanceFromOneVoxelIsTheLengthInTheWorld() {
        VolumeInfo slanted = gridOf({21, 18, 13});
        slanted.worldFromVoxel = slantedGrid();
        for (const VolumeInfo& info :
             {slanted, gridOf({21, 18, 13}, {3e-9, 1e-9, 7e-9}), gridOf({1, 5000, 3}, {9, 0.3, 1})})
            for (const Device& device : bothKinds_) {
                const glm::dvec3 site = info.worldFromVoxel * glm::dvec4(info.size / 3, 1);
                const Volume lengths =
                    volumeOfWorld(info, [&](glm::dvec3 place) { return glm::distance(place, site); });
                VERIFY_VALUES(resultOf("distance(a)", {lengths}, device), valuesOf(lengths),
                              1e-6 * info.boundingRadius());
            }
    }

    // Short ones are searched for, and long ones swept, along each axis by itself.
    void distancesOfHundredsOfVoxelsAreExactToo() {
        for (const glm::ivec3 size : {glm::ivec3(35, 700, 3), {3, 21, 700}, {700, 21, 3}, {2, 400, 400}}) {
            const glm::dvec3 site(1, 2, 1), spacing(1, 1.5, 0.5);
            const VolumeInfo grid = gridOf(size, spacing);
            const std::vector<Complex> found = valuesOf(resultOf(
                "distance(a)", {volumeOfVoxels(grid, [&](glm::ivec3 voxel) { return glm::dvec3(voxel) != site; })}));
            double worst = 0;
            for (std::size_t at = 0; at < found.size(); ++at)
                worst = std::max(
                    worst, std::abs(found[at].real() - glm::length((glm::dvec3(cellIn(size, at)) - site) * spacing)));
            QVERIFY2(worst < 2e-4, qPrintable(QString::number(worst)));
        }
    }

    void oneVoxelDilatesToTheBall() {
        const Volume squares = volumeOfWorld(gridOf({70, 65, 33}, {1, 1, 2}),
                                             [](glm::dvec3 place) { return glm::dot(place - 32.0, place - 32.0); });
        for (const Device& device : bothKinds_)
            for (const double radius : {0, 5, 24, 30})
                QCOMPARE(numberOf(withNumber("count(dilate(a == 0, %1) != (a <= %1^2))", radius), {squares}, device),
                         0);
    }

    void labelsKeepTheirIdsAndStayApart() {
        VolumeInfo info = gridOf({14, 1, 1}, glm::dvec3(0.5));
        info.type = ElementType::Int64;
        info.semantics.content = Content::Labels;
        const double big = 0x1p40;
        const std::vector<double> ids{7, 7, 7, big, big, big, 0, 0, big, big, 0, 0, 3, 0};
        const Volume map = volumeOfVoxels(info, [&](glm::ivec3 voxel) { return ids[voxel.x]; });
        using Row = std::vector<Complex>;
        VERIFY_VALUES(resultOf("erode(a, 0.5)", {map}), (Row{7, 7, 0, 0, big, 0, 0, 0, 0, 0, 0, 0, 0, 0}), 0);
        VERIFY_VALUES(resultOf("opening(a, 0.5)", {map}), (Row{7, 7, 7, big, big, big, 0, 0, 0, 0, 0, 0, 0, 0}), 0);
        VERIFY_VALUES(resultOf("dilate(a, 0.5)", {map}),
                      (Row{7, 7, 7, big, big, big, big, big, big, big, big, 3, 3, 3}), 0);
        const Volume closed = resultOf("closing(a, 0.5)", {map});
        VERIFY_VALUES(closed, (Row{7, 7, 7, big, big, big, big, big, big, big, 0, 0, 3, 3}), 0);
        QCOMPARE(closed.info.semantics.content, Content::Labels);
        QCOMPARE(calculated("erode(a, 0.4)", {map}).warnings.size(), 1);
    }

    void anAtlasKeepsItsIdsThoughNoFileSaysWhatItIs() {
        VolumeInfo info = gridOf({40, 40, 40});
        info.type = ElementType::UInt8;
        const auto idAt = [](glm::ivec3 voxel) {
            const int cell = voxel.x / 10 + voxel.y / 10 * 4 + voxel.z / 10 * 16;
            return cell == 21 ? 255 : cell * 37 % 64;
        };
        const Volume atlas = volumeOfVoxels(info, idAt);
        const Volume mask = volumeOfVoxels(info, [&](glm::ivec3 voxel) { return idAt(voxel) == 255 ? 255 : 0; });
        QCOMPARE(numberOf("count(erode(a, 1 + 1) == 255)", {atlas}), 6 * 6 * 6);
        QCOMPARE(numberOf("max(erode(a > 0, 2))", {atlas}), 1);
        QCOMPARE(numberOf("sum(erode(a, 2))", {mask}), 6 * 6 * 6);
    }

    void morphologyGivesPastTheMemoryWhatItGivesInIt() {
        VolumeInfo slanted = gridOf({21, 60, 50});
        slanted.worldFromVoxel = slantedGrid();
        const Device small(fastestDevice(), {.memoryLimit = 200 << 10});
        for (const VolumeInfo& info : {gridOf(slanted.size, {1, 0.5, 0.8}), slanted}) {
            const Volume smooth = resultOf("gaussian(a, 1.5)", {noise(info, -1, 1)});
            const Volume labels = resultOf("split(a > 0.01)", {smooth});
            const std::vector inputs{volumeInMemory(smooth.info, smooth.source->read({.size = info.size})),
                                     volumeInMemory(labels.info, labels.source->read({.size = info.size}))};
            for (const char* text : {"closing(a > 0.03, 2.1)", "opening(b, 1.2)"}) {
                const Volume streamed = resultOf(text, inputs, small), whole = resultOf(text, inputs);
                QVERIFY2(streamed.source->isStreamed() && valuesOf(streamed) == valuesOf(whole), text);
                QCOMPARE(streamed.info.semantics.content, whole.info.semantics.content);
            }
        }
    }

    void aFlatSerpentineIsDividedInItsMiddle() {
        const VolumeInfo info = gridOf({300, 201, 1});
        const auto steps = [](glm::ivec3 voxel) { return stepsAlongSerpentine(voxel, 300); };
        const int last = steps({299, 200, 0});
        const Volume along = volumeOfVoxels(info, steps);
        const Volume seeds = volumeOfVoxels(info, [&](glm::ivec3 voxel) {
            return steps(voxel) == 0 ? 5 : steps(voxel) == last ? 300 : 0;
        });
        const Volume halves = volumeOfVoxels(info, [&](glm::ivec3 voxel) {
            return steps(voxel) < 0 ? 0 : 2 * steps(voxel) < last ? 5 : 300;
        });
        for (const Device& device : bothKinds_) {
            QCOMPARE(numberOf("max(label(a >= 0))", {along}, device), 1);
            VERIFY_VALUES(resultOf("watershed(0 * a, b, a >= 0)", {along, seeds}, device), valuesOf(halves), 0);
        }
        // The only way down is the whole corridor.
        QCOMPARE(numberOf("count(watershed(a, a == 0, a >= 0))", {along}), last + 1);
    }

    void aPlateauIsDividedByLengthsInTheWorld() {
        const VolumeInfo info = gridOf({90, 80, 31}, {1, 1, 4});
        const Volume seeds = volumeOfVoxels(info, [](glm::ivec3 voxel) {
            return voxel == glm::ivec3(0) ? 1 : voxel == glm::ivec3(81, 0, 30) ? 2 : 0;
        });
        const Volume nearer = volumeOfWorld(
            info, [](glm::dvec3 p) { return p.x + p.z < std::abs(p.x - 81) + std::abs(p.z - 120) ? 1.0 : 2.0; });
        for (const Device& device : bothKinds_)
            VERIFY_VALUES(resultOf("watershed(0 * a, a)", {seeds}, device), valuesOf(nearer), 0);
    }

    void aFloodStopsAtGaps() {
        const std::vector<double> heights{1, HUGE_VAL, -HUGE_VAL, NAN, 2, 3, NAN, 0}, ids{4, 0, NAN, 9, 0, 0, 0, -2};
        const auto row = [](const std::vector<double>& values) {
            return volumeOfVoxels(gridOf({8, 1, 1}), [&](glm::ivec3 voxel) { return values[voxel.x]; });
        };
        const Volume regions = resultOf("watershed(a, b)", {row(heights), row(ids)});
        VERIFY_VALUES(regions, (std::vector<Complex>{4, 4, 4, 0, 0, 0, 0, -2}), 0);
        QCOMPARE(regions.info.type, ElementType::Int16);
        VERIFY_ERROR("whole numbers", calculated("watershed(a, b / 3)", {row(heights), row(ids)}));
        VERIFY_ERROR("from 0 to 1", calculated("split(a, 2)", {row(heights)}));
    }

    void theOrderOfWorkChangesNothing() {
        const Volume rough = noise(gridOf({61, 50, 40}, {1, 1, 2}), 0, 1);
        for (const char* text : {"watershed(floor(4 * a), label(a > 0.999))", "split(gaussian(a, 2) > 0.5)",
                                 "thickness(gaussian(a, 2) > 0.5)", "closing(label(a > 0.99), 3)"}) {
            const std::vector<Complex> first = valuesOf(resultOf(text, {rough}));
            for (const Device& device : bothKinds_) QVERIFY2(valuesOf(resultOf(text, {rough}, device)) == first, text);
        }
    }

    void sixtyTouchingNucleiAreCounted() {
        unsigned seed = 0;
        for (const glm::dvec3 spacing : {glm::dvec3(1), {1, 1, 2.5}}) {
            const VolumeInfo info = gridOf(glm::ivec3(100.0 / spacing), spacing);
            const std::vector<Ellipsoid> nuclei = clumpOfNuclei(60, glm::dvec3(50), ++seed);
            const Volume clump = maskOfWorld(info, [&](glm::dvec3 place) {
                return std::ranges::any_of(nuclei, [&](const Ellipsoid& nucleus) { return nucleus.holds(place); });
            });
            const std::vector inputs{clump, noise(info, -0.5, 0.5, seed)};
            QCOMPARE(numberOf("max(label(gaussian(a + b, 1) > 0.5))", inputs), 1);
            VERIFY_NEAR(numberOf("max(split(gaussian(a + b, 1) > 0.5))", inputs), 60, 1);
            QCOMPARE(numberOf("count((split(a) > 0) != a)", inputs), 0);
            QCOMPARE(numberOf("max(split(a, 1))", inputs), 1);
        }
    }

    void aShallowNeckCountsOnlyInAClump() {
        const Volume balls = volumeOfWorld(gridOf({100, 45, 45}), [](glm::dvec3 place) {
            const auto isWithin = [&](double x) { return glm::distance(place, {x, 22, 22}) < 20; };
            return isWithin(22) || isWithin(40) ? 2.0 : isWithin(76) ? 1.0 : 0.0; // the first neck narrows by 11%
        });
        QCOMPARE(numberOf("max(split(a == 2, 0.15))", {balls}), 1);
        QCOMPARE(numberOf("max(split(a, 0.15))", {balls}), 3);
    }

    void aLongOrRoughObjectStaysWhole() {
        const glm::dvec3 axis = glm::normalize(glm::dvec3(3, 2, 1.3));
        for (const glm::dvec3 spacing : {glm::dvec3(1), {1, 1, 2}}) {
            const VolumeInfo info = gridOf(glm::ivec3(70.0 / spacing), spacing);
            const Volume fromRod = volumeOfWorld(info, [&](glm::dvec3 place) {
                return glm::distance(place - 35.0, axis * std::clamp(glm::dot(place - 35.0, axis), -25.0, 25.0));
            });
            const Volume fromCentre = volumeOfWorld(info, [](glm::dvec3 place) { return glm::length(place - 35.0); });
            const std::vector inputs{fromRod, fromCentre, noise(info, -1, 1)};
            for (const char* mask : {"a < 4", "a < 7", "largest_piece(a + c < 7)", "largest_piece(b + 2 * c < 15)"})
                QVERIFY2(numberOf(std::string("max(split(") + mask + "))", inputs) == 1, mask);
        }
    }

    void aPlateIsAsThickAsItIs() {
        VolumeInfo slanted = gridOf({64, 64, 40});
        slanted.worldFromVoxel = slantedGrid();
        for (const VolumeInfo& info : {gridOf({56, 56, 56}), gridOf({80, 80, 40}, {0.7, 0.7, 1.4}), slanted})
            for (const glm::dvec3 normal : {glm::dvec3(1, 2, 3), {1, 1, 0}, {0.1, 0.05, 1}}) {
                const Volume height = volumeOfWorld(
                    info, [&](glm::dvec3 place) { return glm::dot(place - info.centre(), glm::normalize(normal)); });
                const Volume away =
                    volumeOfWorld(info, [&](glm::dvec3 place) { return glm::distance(place, info.centre()); });
                for (const double wall : {3.0, 6.4, 11.0}) {
                    const std::string error = withNumber(
                        "max(abs(thickness(abs(a - 0.2) < %1 / 2) - %1) * (abs(a - 0.2) < %1 / 2) * (b < 12))", wall);
                    VERIFY_NEAR(numberOf(error, {height, away}), 0, info.spacing().z);
                }
            }
    }

    void aWallAlongTheGridHasItsExactThickness() {
        const Volume z = volumeOfVoxels(gridOf({5, 4, 12}, {1, 1, 2.5}), [](glm::ivec3 voxel) { return voxel.z; });
        const char* wrong = "count(thickness(1 < a < 2 + %1) != (1 < a < 2 + %1) * 2.5 * %1)";
        for (const int slices : {1, 2, 3, 6, 7}) QCOMPARE(numberOf(withNumber(wrong, slices), {z}), 0);
    }

    void aBallIsAsThickAsItsDiameter() {
        const Volume radii =
            volumeOfWorld(gridOf({50, 50, 50}), [](glm::dvec3 place) { return glm::length(place - 25.0); });
        VERIFY_NEAR(numberOf("max(abs(thickness(a <= 20) - 40) * (a <= 20))", {radii}), 0, 0.1);
    }

private:
    std::vector<Device> bothKinds_{testDevice(), copyingDevice()};
};

ADD_SUITE(segmentation, runTests<SegmentationTest>);

} // namespace voxray::segmentation_test

#include "segmentation_test.moc"
