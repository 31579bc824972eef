#include "compute/surfaces/isosurface.hpp"
#include "compute/surfaces/reformat.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/compute/meshes.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <numbers>

namespace voxray::surfaces_test {

/// What control point `index` must be for the spline to equal s and s², by Marsden's identity: the means of its knots,
/// and of their products in pairs.
glm::dvec2 powersAt(int index, int count, int degree) {
    double sum = 0, squares = 0;
    for (int knot = index + 1 - degree; knot <= index; ++knot) {
        const double place = std::clamp(static_cast<double>(knot) / (count - degree), 0.0, 1.0);
        sum += place;
        squares += place * place;
    }
    return {sum / degree, (sum * sum - squares) / (degree * (degree - 1))};
}

/// (20u, 10v, 8u² + 3uv + 5t²) if it moves, and the same without t if not.
SplineSurface bowl(int degree, glm::ivec3 counts) {
    SplineSurface surface{degree, counts};
    for (int at = 0; at < counts.x * counts.y * counts.z; ++at) {
        const glm::dvec2 u = powersAt(at % counts.x, counts.x, degree),
                         v = powersAt(at / counts.x % counts.y, counts.y, std::min(degree, counts.y - 1));
        const double rise = counts.z > 1 ? 5 * powersAt(at / counts.x / counts.y, counts.z, degree).y : 0;
        surface.controlPoints.emplace_back(20 * u.x, 10 * v.x, 8 * u.y + 3 * u.x * v.x + rise);
    }
    return surface;
}

glm::dvec3 onBowl(double u, double v, double t) {
    return {20 * u, 10 * v, 8 * u * u + 3 * u * v + 5 * t * t};
}

VolumeInfo gridAroundBowl(int timepoints = 1) {
    VolumeInfo info{
        .type = ElementType::Float32, .size = {71, 53, 29}, .timepoints = timepoints, .worldFromVoxel = slantedGrid()};
    info.worldFromVoxel[3] += glm::dvec4(glm::dvec3(10, 5, 7) - info.centre(), 0);
    return info;
}

constexpr glm::dvec3 rampSlope(0.5, -2, 3);

class SurfacesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aSplineReproducesAPolynomial() {
        for (const auto& [degree, counts] :
             {std::pair(2, glm::ivec3(3, 7, 1)), {3, {9, 2, 1}}, {3, {4, 6, 5}}, {7, {11, 8, 1}}}) {
            const double t = counts.z > 1 ? 0.7 : 0;
            const Mesh mesh = tessellated(workspace_, bowl(degree, counts), {37, 11}, t);
            QCOMPARE(mesh.triangles.size(), 2 * 36 * 10);
            for (int y = 0; y < 11; ++y)
                for (int x = 0; x < 37; ++x)
                    VERIFY_NEAR(glm::distance(mesh.vertices[y * 37 + x], onBowl(x / 36.0, y / 10.0, t)), 0, 2e-5);
        }
    }

    // A ramp's mean over a slab is its middle, and its maximum is at a face, which shows the normal.
    void aRampIsSampledOnTheSurfaceAndAlongItsNormal() {
        const Volume ramp =
            volumeOfWorld(gridAroundBowl(), [](glm::dvec3 world) { return glm::dot(world, rampSlope); });
        const auto expected = [](double reach) {
            return valuesOf(
                madeVolume({.type = ElementType::Float64, .size = {33, 7, 1}}, [=](glm::ivec3 pixel, FieldIndex) {
                    const double u = pixel.x / 32.0, v = pixel.y / 6.0;
                    const glm::dvec3 normal =
                        glm::normalize(glm::cross(glm::dvec3(20, 0, 16 * u + 3 * v), glm::dvec3(0, 10, 3 * u)));
                    return glm::dot(onBowl(u, v, 0), rampSlope) + reach * std::abs(glm::dot(normal, rampSlope));
                }));
        };
        const SplineSurface surface = bowl(3, {6, 5, 1});
        VERIFY_VALUES(reformatted(workspace_, ramp, surface, {{33, 7}}), expected(0), 1e-4);
        VERIFY_VALUES(reformatted(workspace_, ramp, surface, {{33, 7}, 3}), expected(0), 1e-4);
        VERIFY_VALUES(reformatted(workspace_, ramp, surface, {{33, 7}, 3, true}), expected(1.5), 1e-4);
        const SplineSurface slanted{1, {2, 2, 1}, {{0, 0, 0}, {8, 0, 6}, {0, 3, 0}, {8, 3, 6}}};
        const Reformatting how{.size = {21, 4}, .lengths = lengthsOf(workspace_, slanted)};
        const glm::dvec3 spacing = reformatted(workspace_, ramp, slanted, how).info.spacing();
        VERIFY_NEAR(spacing.x, 0.5, 1e-5);
        VERIFY_NEAR(spacing.y, 1, 1e-5);
    }

    void aSlabsMeanIsTheIntegralAcrossIt() {
        const Volume valley = volumeOfWorld({.type = ElementType::Float32, .size = {2, 2, 21}},
                                            [](glm::dvec3 world) { return std::abs(world.z - 10); });
        const SplineSurface plane{1, {2, 2, 1}, {{0, 0, 10}, {3, 0, 10}, {0, 1, 10}, {3, 1, 10}}};
        VERIFY_VALUES(reformatted(workspace_, valley, plane, {{2, 1}, 8}), std::vector<Complex>({2, NAN}), 1e-5);
    }

    void aMovingSurfaceMeetsEachTimepoint() {
        const VolumeInfo info = gridAroundBowl(4);
        const Volume rising = madeVolume(info, [&](glm::ivec3 voxel, FieldIndex field) {
            return (info.worldFromVoxel * glm::dvec4(voxel, 1)).z + 100 * field.timepoint;
        });
        const Volume flat = reformatted(workspace_, rising, bowl(3, {4, 4, 6}), {.size = {5, 3}, .timepoints = 4});
        VERIFY_VALUES(flat,
                      valuesOf(madeVolume(flat.info,
                                          [](glm::ivec3 pixel, FieldIndex field) {
                                              return onBowl(pixel.x / 4.0, pixel.y / 2.0, field.timepoint / 3.0).z +
                                                     100 * field.timepoint;
                                          })),
                      2e-4);
    }

    void theMeshOfABallHasItsVolumeInEitherHandedness() {
        for (const double mirror : {1, -1}) {
            const VolumeInfo info{.type = ElementType::Float32,
                                  .size = {61, 47, 23},
                                  .worldFromVoxel = glm::scale(slantedGrid(), {mirror, 1, 1})};
            const Volume ball =
                volumeOfWorld(info, [&](glm::dvec3 world) { return -glm::distance(world, info.centre()); });
            const Mesh mesh = isosurfaceOf(ball, {}, {.level = -12}),
                       half = isosurfaceOf(ball, {}, {.level = -12, .within = {{1, 0.7, 0, -30 - 0.7 * 23}}});
            QVERIFY(isClosed(mesh) && isClosed(half));
            for (const glm::dvec3& vertex : mesh.vertices) VERIFY_NEAR(glm::distance(vertex, info.centre()), 12, 0.04);
            const double exact = 4 * std::numbers::pi * 12 * 12 * 12 / 3;
            VERIFY_NEAR(volumeWithin(mesh) / exact, 1, 0.01);
            VERIFY_NEAR(volumeWithin(half) / exact, 0.5, 0.01);
        }
    }

    // Noise has every case beside every other, meets the faces, and has voxels at the very level.
    void theMeshOfNoiseIsClosed() {
        const Volume grain = noise({.size = {31, 29, 27}}, 0, 4);
        QVERIFY(isClosed(isosurfaceOf(grain, {}, {.level = 2})));
        QVERIFY(isClosed(
            isosurfaceOf(resultOf("where(a == 1, nan, a)", {grain}), {}, {.level = 2, .enclosesLower = true})));
    }

    // Each slab is one slice, and the box spans several words of a row. Half a voxel beyond its outer centres, its
    // edges and corners are bevelled.
    void theMeshOfABoxIsWholeAcrossSlabs() {
        const VolumeInfo info{.size = {2110, 2000, 3}};
        Array voxels(info.type, {info.voxelCount()});
        for (int row = 0; row < 5 * 3; ++row)
            std::ranges::fill(voxels.edit<std::uint8_t>().span().subspan((row / 5 * 2000 + row % 5) * 2110 + 1910, 200),
                              1);
        const Mesh mesh = isosurfaceOf(volumeInMemory(info, std::move(voxels)), {}, {});
        QVERIFY(isClosed(mesh));
        QCOMPARE(mesh.vertices.size(), 2 * (200 * 5 + 200 * 3 + 5 * 3));
        VERIFY_NEAR(volumeWithin(mesh), 200 * 5 * 3 - (199 + 4 + 2) / 2.0 - 5 / 6.0, 1e-6);
    }

private:
    Workspace workspace_{testDevice(), Precision::Single};
};

ADD_SUITE(surfaces, runTests<SurfacesTest>);

} // namespace voxray::surfaces_test

#include "surfaces_test.moc"
