#include "compute/surfaces/isosurface.hpp"
#include "compute/surfaces/precision.hpp"
#include "compute/volume/regions.hpp"
#include "compute/volume/statistics.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/suite.hpp"

namespace voxray::extreme_values_test {

Volume doublesOf(glm::ivec3 size, const std::function<double(glm::ivec3)>& valueAt) {
    return madeVolume({.type = ElementType::Float64, .size = size},
                      [&](glm::ivec3 voxel, FieldIndex) { return valueAt(voxel); });
}

class ExtremeValuesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The numbers from 0 to n − 1 have a variance of (n² − 1) / 12.
    void aRampHasItsMeanAndDeviationAtAnyScale() {
        const Volume labels =
            madeVolume({.type = ElementType::UInt16, .size = {64, 3, 3}}, [](glm::ivec3, FieldIndex) { return 1; });
        for (const auto& [middle, step] : {std::pair(0.0, 5e306),
                                           {1e300, 1e298},
                                           {0.0, -1e300},
                                           {1e-300, 1e-301},
                                           {0.0, 0x1p-1060},
                                           {0x1p50, 1.0}}) {
            const Volume ramp = doublesOf({64, 3, 3}, [middle = middle, step = step](glm::ivec3 voxel) {
                return middle + (voxel.x - 31.5) * step;
            });
            for (const RegionStatistics& found :
                 {statisticsWithin({ramp}, {}), statisticsOfLabels({labels}, 2, 0, VolumeField{ramp})[1]}) {
                VERIFY_NEAR((found.mean - middle) / step, 0, 1e-9);
                VERIFY_NEAR(found.deviation / std::abs(step), std::sqrt((64 * 64 - 1) / 12.0), 1e-4);
            }
            VERIFY_NEAR((measure(ramp).value().mean - middle) / step, 0, 1e-9);
        }
    }

    void smallValuesOutlastLargeOnesThatCancel() {
        const Volume volume = doublesOf({10, 1, 1}, [](glm::ivec3 voxel) {
            return voxel.x == 0 ? 1e300 : voxel.x == 9 ? -1e300 : 5;
        });
        VERIFY_NEAR(statisticsWithin({volume}, {}).mean, 4, 1e-12);
        VERIFY_NEAR(statisticsWithin({volume}, {}).deviation / 1e300, std::sqrt(0.2), 1e-12);
        VERIFY_NEAR(measure(volume).value().mean, 4, 1e-12);
    }

    void anInterceptDoesNotSwampTheDeviation() {
        Volume volume = doublesOf({2, 1, 1}, [](glm::ivec3 voxel) { return voxel.x; });
        volume.info.rescale = {-1e-3, 1e15};
        VERIFY_NEAR(statisticsWithin({volume}, {}).deviation, 5e-4, 1e-15);
    }

    void aSurfaceLiesBetweenVoxelsAtAnyScale() {
        for (const double scale : {1e300, 1.0, 1e-300}) {
            const Volume ramp = doublesOf({4, 2, 2}, [&](glm::ivec3 voxel) { return voxel.x * scale; });
            const Mesh mesh = isosurfaceOf(ramp, {}, {.level = 1.25 * scale});
            VERIFY_NEAR(std::ranges::min(mesh.vertices, {}, [](glm::dvec3 vertex) { return vertex.x; }).x, 1.25, 1e-9);
        }
    }

    // Floats near 2²⁴ are 2 apart, so the edge along x vanishes, and the diagonal loses that side.
    void floatsDistortAMeshThatIsFarFromTheOrigin() {
        const auto triangleAt = [](double x) { return Mesh{{{x, 0, 0}, {x + 0.75, 0, 0}, {x, 1, 0}}, {{0, 1, 2}}}; };
        QCOMPARE(distortionInSinglePrecision(triangleAt(100)), 0);
        VERIFY_NEAR(distortionInSinglePrecision(triangleAt(0x1p24)), (1 + 0.75 / 1.25) / 3, 1e-12);
    }
};

ADD_SUITE(extreme_values, runTests<ExtremeValuesTest>);

} // namespace voxray::extreme_values_test

#include "extreme_values_test.moc"
