#include "compute/volume/thinnest_wall.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray::thinnest_wall_test {

VolumeInfo gridOf(glm::dvec3 spacing) {
    return {.size = glm::dvec3(72) / spacing,
            .worldFromVoxel = glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(-35.7)), spacing)};
}

bool isInBox(glm::dvec3 point, glm::dvec3 sides) {
    return glm::all(glm::lessThan(glm::abs(point), sides / 2.0));
}

std::optional<Wall> wallOf(const Volume& mask) {
    return thinnestWallOf({resultOf("thickness(a)", {mask})});
}

class ThinnestWallTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTurnedPlateWithSharpEdgesHasItsThickness() {
        std::mt19937 random(2);
        const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
        for (int trial = 0; trial < 16; ++trial) {
            const glm::dvec3 spacing(1, 1, trial % 4 == 3 ? 2 : 1),
                axis{between(-1, 1), between(-1, 1), between(-1, 1)};
            const glm::dmat3 turn(glm::rotate(glm::dmat4(1), trial == 0 ? 0 : between(0, 3), axis));
            const double thickness = between(3, 20) + spacing.z - 1;
            const VolumeInfo grid = gridOf(spacing);
            const Wall wall = wallOf(volumeOfWorld(grid, [&](glm::dvec3 point) {
                                  return isInBox(turn * point, {44, 44, thickness}) ? 1 : 0;
                              })).value();
            VERIFY_NEAR(wall.thickness, thickness, spacing.z);
            // Thick slices leave a thin plate uneven, and so it may be thinnest anywhere.
            const double span = spacing.z == 1 ? 4 : 44;
            QVERIFY(
                isInBox(turn * glm::dvec3(grid.worldFromVoxel * glm::dvec4(wall.middle, 1)), {span, span, thickness}));
        }
    }

    void aPocketInAThickBlockIsFoundByItsFloor() {
        const VolumeInfo grid = gridOf(glm::dvec3(1));
        const Wall wall =
            wallOf(volumeOfWorld(grid, [](glm::dvec3 point) {
                return isInBox(point, {64, 64, 24}) && !isInBox(point - glm::dvec3(0, 0, 6), {20, 20, 24}) ? 1 : 0;
            })).value();
        VERIFY_NEAR(wall.thickness, 6, 0.5);
        QVERIFY(glm::distance(glm::dvec3(grid.worldFromVoxel * glm::dvec4(wall.middle, 1)), glm::dvec3(0, 0, -9)) < 4);
    }

    void nothingHasNoWall() {
        QVERIFY(!wallOf(volumeOfWorld(gridOf(glm::dvec3(8)), [](glm::dvec3) { return 0; })));
    }
};

ADD_SUITE(thinnest_wall, runTests<ThinnestWallTest>);

} // namespace voxray::thinnest_wall_test

#include "thinnest_wall_test.moc"
