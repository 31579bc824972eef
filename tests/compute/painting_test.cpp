#include "compute/painting/competition.hpp"
#include "compute/painting/flooding.hpp"
#include "compute/painting/shaping.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <numbers>
#include <random>

namespace voxray::painting_test {

using std::numbers::pi;
using Solid = std::function<bool(glm::dvec3 point)>;

const VolumeInfo evenGrid{.size = {70, 66, 50}};
const VolumeInfo unevenGrid{
    .size = {90, 70, 40},
    .worldFromVoxel =
        glm::scale(glm::rotate(glm::translate(glm::dmat4(1), {5, -3, 2}), 0.4, {1, 2, 3}), {0.7, 0.9, 1.6})};

glm::dvec3 pointOf(const VolumeInfo& grid, glm::dvec3 voxel) {
    return grid.worldFromVoxel * glm::dvec4(voxel, 1);
}

Solid ball(glm::dvec3 centre, double radius) {
    return [=](glm::dvec3 point) { return glm::distance(point, centre) <= radius; };
}

template <class T, class ValueAt> VolumeField sampled(VolumeInfo grid, ValueAt valueAt) {
    grid.type = elementTypeOf<T>();
    const VoxelBox all{.size = grid.size};
    std::vector<T> voxels;
    forEachVoxel(all, all, [&](glm::ivec3 voxel, std::size_t) {
        voxels.push_back(static_cast<T>(valueAt(pointOf(grid, voxel))));
    });
    return {volumeInMemory(grid, Array::copyOf(std::span(voxels), shapeOf(all)))};
}

template <class IndexAt> LabelCanvas canvasOn(const VolumeInfo& grid, IndexAt indexAt) {
    const VolumeField indices = sampled<std::uint16_t>(grid, indexAt);
    return {.grid = indices.volume.info, .voxels = std::make_shared<const EditedSource>(indices), .label = 1};
}

LabelCanvas blankOn(const VolumeInfo& grid) {
    return canvasOn(grid, [](glm::dvec3) { return 0; });
}

std::vector<LabelIndex> indicesOf(const LabelCanvas& canvas, const LabelVoxels& voxels) {
    return LabelCanvas{canvas.grid, voxels}.indicesIn({.size = canvas.grid.size});
}

double countOf(const LabelCanvas& canvas, const LabelVoxels& voxels, LabelIndex label = 1) {
    return static_cast<double>(std::ranges::count(indicesOf(canvas, voxels), label));
}

double diceOf(const LabelCanvas& canvas, const LabelVoxels& voxels, const Solid& truth, LabelIndex label = 1) {
    const std::vector<LabelIndex> found = indicesOf(canvas, voxels),
                                  wanted = indicesOf(canvas, canvasOn(canvas.grid, truth).voxels);
    double both = 0, either = 0;
    for (std::size_t at = 0; at < found.size(); ++at) {
        both += found[at] == label && wanted[at] == 1;
        either += (found[at] == label) + (wanted[at] == 1);
    }
    return 2 * both / either;
}

auto noisy(const std::function<double(glm::dvec3)>& valueAt, double deviation) {
    return [=, random = std::make_shared<std::mt19937>(7)](glm::dvec3 point) {
        return valueAt(point) + deviation * std::normal_distribution<double>()(*random);
    };
}

bool everyLabel(LabelIndex /*index*/) {
    return true;
}

class PaintingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBallDraggedAlongALineIsACapsuleOnAnyGrid() {
        const LabelCanvas canvas = blankOn(unevenGrid);
        const glm::dvec3 from = pointOf(unevenGrid, {30, 30, 18}), to = pointOf(unevenGrid, {60, 40, 22});
        const double radius = 11, capsule = pi * radius * radius * (4 * radius / 3 + glm::distance(from, to));
        VERIFY_NEAR(countOf(canvas, withStroke(canvas, {from, to, radius}, 1)) * 0.7 * 0.9 * 1.6, capsule,
                    0.005 * capsule);
    }

    void aDiscTakesOneLayerOfVoxelsEvenBetweenTwo() {
        LabelCanvas canvas = blankOn(evenGrid);
        for (const glm::dvec3 normal : {glm::dvec3(0, 0, 1), glm::dvec3(0, 0, -1)}) {
            const glm::dvec3 centre(33.2, 31.7, 31.5);
            LabelCanvas painted = canvas;
            painted.voxels = withStroke(canvas, {centre, centre, 20, SlicePlane{centre, normal}}, 1);
            const VoxelBox bounds = painted.boundsOf([](LabelIndex index) { return index == 1; });
            QCOMPARE(bounds.origin.z, 32);
            QCOMPARE(bounds.size.z, 1);
            VERIFY_NEAR(countOf(canvas, painted.voxels), pi * 400, 10);
        }
    }

    void whatAnObliqueSliceShowsUnderTheBrushIsPainted() {
        std::mt19937 random(3);
        std::uniform_real_distribution<double> any(-1, 1);
        for (int round = 0; round < 8; ++round) {
            LabelCanvas canvas = blankOn(unevenGrid);
            const glm::dvec3 normal = glm::normalize(glm::dvec3{any(random), any(random), any(random)}),
                             right = glm::normalize(glm::cross(normal, {0.3, 0.5, 0.8})),
                             up = glm::cross(normal, right), centre = pointOf(unevenGrid, {45 + any(random), 33, 20});
            canvas.voxels = withStroke(canvas, {centre, centre, 15, SlicePlane{centre, normal}}, 1);
            const auto indexAt = [&](glm::dvec3 point) {
                return canvas.indicesIn({*canvas.voxelAt(point), glm::ivec3(1)})[0];
            };
            for (int sample = 0; sample < 200; ++sample) {
                const glm::dvec3 shown = centre + 9.5 * (any(random) * right + any(random) * up);
                QCOMPARE(indexAt(shown), 1U);
                QCOMPARE(indexAt(shown + 2.1 * normal), 0U);
            }
        }
    }

    void theFinestBrushTakesTheVoxelUnderIt() {
        const LabelCanvas canvas = blankOn(unevenGrid);
        const glm::dvec3 point = pointOf(unevenGrid, {31.45, 32.45, 7.55});
        const std::vector<LabelIndex> indices = indicesOf(canvas, withStroke(canvas, {point, point, 0.01}, 1));
        QCOMPARE(std::ranges::count(indices, 1), 1);
        QCOMPARE(indices[indexIn(unevenGrid.size, {31, 32, 8})], 1U);
    }

    void aStrokeChangesOnlyItsTilesAndNothingFromAfar() {
        const LabelCanvas canvas = blankOn(evenGrid);
        const std::vector<VoxelBox> changes =
            withStroke(canvas, {{10, 10, 10}, {20, 20, 20}, 4}, 1)->changesFrom(nullptr);
        QCOMPARE(changes.size(), 1U);
        QCOMPARE(changes[0].size, glm::ivec3(32));
        QVERIFY(withStroke(canvas, {{1e12, 0, 0}, {1e12, 5, 0}, 4}, 1)->changesFrom(nullptr).empty());
    }

    void editsKeepToTheRangeOfAnImageOnAnotherGridAndSpareOtherLabels() {
        LabelCanvas canvas = canvasOn(evenGrid, [](glm::dvec3 point) { return point.z >= 30 ? 2 : 0; });
        // Each of its voxels covers two along x, and it ends at x = 59.
        const VolumeInfo coarse{.size = {30, 66, 50},
                                .worldFromVoxel = glm::scale(glm::translate(glm::dmat4(1), {0.5, 0, 0}), {2, 1, 1})};
        canvas.image = sampled<float>(coarse, [](glm::dvec3 point) { return point.x; });
        QCOMPARE(countOf(canvas, withThreshold(canvas, {10, 1000})), 50.0 * 66 * 50);
        canvas.sparesOthers = true;
        canvas.keptTo = {10, 20};
        const Stroke everywhere{{}, {}, 1000};
        QCOMPARE(countOf(canvas, withStroke(canvas, everywhere, 1)), 10.0 * 66 * 30);
        QCOMPARE(countOf(canvas, withStroke(canvas, everywhere, 0), 2), 70.0 * 66 * 20);
        canvas.label = 2;
        QCOMPARE(countOf(canvas, withStroke(canvas, everywhere, 0), 2), 60.0 * 66 * 20);
    }

    void aPolygonHasItsShoelaceArea() {
        const LabelCanvas canvas = blankOn(evenGrid);
        const std::vector<glm::dvec3> ell{{20, 4.5, 4.5},   {20, 54.5, 4.5},  {20, 54.5, 14.5},
                                          {20, 24.5, 14.5}, {20, 24.5, 44.5}, {20, 4.5, 44.5}};
        QCOMPARE(countOf(canvas, withPolygon(canvas, ell, {ell[0], {-1, 0, 0}})), 50.0 * 10 + 20 * 30);
    }

    void aFloodStopsAtAnOutline() {
        const glm::dvec3 centre(34, 33, 25);
        const LabelCanvas canvas = canvasOn(
            evenGrid, [&](glm::dvec3 point) { return ball(centre, 20)(point) && !ball(centre, 18)(point) ? 2 : 0; });
        QCOMPARE(diceOf(canvas, withFloodFill(canvas, centre, std::nullopt), ball(centre, 18)), 1.0);
        const Solid disc = [&](glm::dvec3 point) { return point.y == 33 && ball(centre, 18)(point); };
        QCOMPARE(diceOf(canvas, withFloodFill(canvas, centre, SlicePlane{centre, {0, 1, 0}}), disc), 1.0);
    }

    void aRegionGrowsToItsEdgeAndNotThroughANeck() {
        const glm::dvec3 left(18, 33, 25), right(52, 33, 25);
        const auto valueAt = [&](glm::dvec3 point) {
            const bool isInPipe =
                point.x > left.x && point.x < right.x && std::hypot(point.y - 33.5, point.z - 25.5) < 1;
            return ball(left, 12)(point) || ball(right, 12)(point) || isInPipe ? 30.0 : 100.0;
        };
        for (const double noise : {0.0, 3.0, 18.0}) {
            LabelCanvas canvas = blankOn(evenGrid);
            canvas.image = sampled<float>(evenGrid, noisy(valueAt, noise));
            VERIFY_NEAR(diceOf(canvas, withGrownRegion(canvas, {12, 30, 25}, {.leastWidth = 3}), ball(left, 12)), 1,
                        0.03);
            if (noise > 10) continue;
            const Solid all = [&](glm::dvec3 point) { return valueAt(point) < 50; };
            QCOMPARE(diceOf(canvas, withGrownRegion(canvas, {12, 30, 25}, {}), all), 1.0);
            // It is that narrow where it was clicked.
            QCOMPARE(diceOf(canvas, withGrownRegion(canvas, {35, 33, 25}, {.leastWidth = 3}), all), 1.0);
        }
    }

    void labelsGrowFromStrokesToTheEdgesBetweenThem() {
        const glm::dvec3 left = pointOf(unevenGrid, {30, 35, 20}), right = pointOf(unevenGrid, {60, 35, 20});
        const Solid first = ball(left, 12),
                    second = [&](glm::dvec3 point) { return ball(right, 12)(point) && !first(point); };
        LabelCanvas canvas = blankOn(unevenGrid);
        canvas.image = sampled<std::int16_t>(
            unevenGrid, noisy([&](glm::dvec3 point) { return first(point)    ? 100
                                                             : second(point) ? 170
                                                                             : 20; }, 10));
        VERIFY_ERROR("nothing is painted", withGrownLabels(canvas, everyLabel));
        canvas.voxels =
            withStroke(canvas, {pointOf(unevenGrid, {18, 35, 20}), pointOf(unevenGrid, {42, 35, 20}), 1.5}, 1);
        VERIFY_NEAR(diceOf(canvas, withGrownLabels(canvas, everyLabel), first), 1, 0.03);
        canvas.voxels = withStroke(canvas, {right, right, 2}, 2);
        canvas.voxels =
            withStroke(canvas, {pointOf(unevenGrid, {10, 10, 20}), pointOf(unevenGrid, {80, 10, 20}), 1.5}, 3);
        const LabelVoxels strokes = canvas.voxels, grown = withGrownLabels(canvas, everyLabel);
        VERIFY_NEAR(diceOf(canvas, grown, first, 1), 1, 0.02);
        VERIFY_NEAR(diceOf(canvas, grown, second, 2), 1, 0.02);

        const Stroke correction{left + 5.0, left + 5.0, 1};
        const LabelVoxels all = withStroke(canvas, correction, 2);
        canvas.voxels = grown;
        canvas.voxels = withStroke(canvas, correction, 2);
        QVERIFY(indicesOf(canvas, withLaterStrokes(canvas, strokes, grown, everyLabel)) == indicesOf(canvas, all));

        const auto butFirst = [](LabelIndex index) { return index != 1; };
        QCOMPARE(countOf(canvas, withLaterStrokes(canvas, strokes, grown, butFirst)), countOf(canvas, canvas.voxels));
        canvas.voxels = strokes;
        QCOMPARE(countOf(canvas, withGrownLabels(canvas, butFirst)), countOf(canvas, strokes));
    }

    void slicesBetweenTwoDiscsMakeALeaningCone() {
        // Its ends do not overlap.
        const auto cone = [](glm::dvec3 point) {
            const double along = (point.y - 10) / 40;
            return along >= 0 && along <= 1 && std::hypot(point.x - 14 - 36 * along, point.z - 25) <= 6 + 9 * along;
        };
        const LabelCanvas canvas =
            canvasOn(evenGrid, [&](glm::dvec3 point) { return cone(point) && (point.y == 10 || point.y == 50); });
        VERIFY_NEAR(diceOf(canvas, withInterpolatedSlices(canvas, testDevice), cone), 1, 0.03);
        VERIFY_ERROR("no empty slices", withInterpolatedSlices(canvasOn(evenGrid, cone), testDevice));
        VERIFY_ERROR("no voxels", withInterpolatedSlices(blankOn(evenGrid), testDevice));
    }

    void smoothingMendsARoughBallAndKeepsItsVolume() {
        const glm::dvec3 centre = pointOf(unevenGrid, {45, 35, 20});
        const auto radius = noisy([](glm::dvec3) { return 15; }, 2);
        const LabelCanvas canvas =
            canvasOn(unevenGrid, [&](glm::dvec3 point) { return ball(centre, radius(point))(point); });
        const LabelVoxels smooth = withSmoothedLabel(canvas, 2, testDevice);
        QVERIFY(diceOf(canvas, canvas.voxels, ball(centre, 15)) < 0.88);
        VERIFY_NEAR(diceOf(canvas, smooth, ball(centre, 15)), 1, 0.035);
        VERIFY_NEAR(countOf(canvas, smooth), countOf(canvas, canvas.voxels), 3);
    }

    void splittingPartsTwoBallsAndTheLargerKeepsTheLabel() {
        const Solid small = ball({20, 33, 25}, 10), large = ball({42, 33, 25}, 14);
        const LabelCanvas canvas = canvasOn(evenGrid, [&](glm::dvec3 point) { return small(point) || large(point); });
        const auto addLabels = [](std::size_t count) { return static_cast<LabelIndex>(4 + count); };
        const LabelVoxels parted = withSplitLabel(canvas, addLabels, testDevice);
        VERIFY_NEAR(diceOf(canvas, parted, large, 1), 1, 0.02);
        VERIFY_NEAR(diceOf(canvas, parted, small, 5), 1, 0.03);
        VERIFY_ERROR("one piece", withSplitLabel(canvasOn(evenGrid, large), addLabels, testDevice));
    }
};

ADD_SUITE(painting, runTests<PaintingTest>);

} // namespace voxray::painting_test

#include "painting_test.moc"
