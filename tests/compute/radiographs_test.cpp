#include "compute/ct/radiographs.hpp"
#include "tests/compute/phantom.hpp"
#include "tests/suite.hpp"

namespace voxray::radiographs_test {

double errorAgainst(const Volume& found, const Rig& rig) {
    const std::vector<Complex> one = valuesOf(found), other = valuesOf(rig.scan().projections);
    double squares = 0;
    for (std::size_t at = 0; at < one.size(); ++at) squares += std::norm(one[at] - other.at(at));
    return std::sqrt(squares / static_cast<double>(other.size()));
}

VolumeInfo centredGrid(glm::ivec3 size, const glm::dmat4& worldFromVoxel = glm::dmat4(1)) {
    VolumeInfo info{.type = ElementType::Float32, .size = size, .worldFromVoxel = worldFromVoxel};
    info.worldFromVoxel[3] -= glm::dvec4(info.centre(), 0);
    return info;
}

class RadiographsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The integrals reach 1.4, and the error is that of the voxels' steps.
    void ofEllipsoidsEqualTheirLineIntegrals() {
        VolumeInfo info = centredGrid({150, 100, 50}, slantedGrid());
        const VolumeField attenuation{volumeOfWorld(info, densityAt)};
        info.type = ElementType::Int16;
        const VolumeField hounsfield{volumeOfWorld(info, [](glm::dvec3 world) {
            return glm::length(world) > 34 ? -3024 : densityAt(world) / 0.025 * 1000 - 1000;
        })};
        for (const bool isParallel : {false, true}) {
            const Rig rig{{71, 57}, evenDegrees(3, 77), isParallel, 2, 10};
            for (const Tracer tracer : {tracersOf(testDevice()).front(), Tracer::Buffer})
                VERIFY_NEAR(errorAgainst(radiographsOf(testDevice(), attenuation, rig.geometry(),
                                                       {.detector = rig.detector, .tracer = tracer}),
                                         rig),
                            0, 0.01);
            VERIFY_NEAR(
                errorAgainst(radiographsOf(testDevice(), hounsfield, rig.geometry(), {rig.detector, 0.025}), rig), 0,
                0.01);
        }
    }

    // Upright, turned onto its side, and with rays along each of the grid's axes. The limit makes five slabs.
    void allTracersAndSlabsGiveTheLineIntegrals() {
        const VolumeField object{
            volumeOfWorld(centredGrid({75, 71, 90}, glm::scale(glm::dmat4(1), {0.8, 0.8, 0.7})), densityAt)};
        for (const Rig& rig : {Rig{{71, 57}, evenDegrees(5, 43)}, Rig{{61, 67}, evenDegrees(5, 43), true, 1, 90},
                               Rig{.detector = {71, 57}, .degrees = evenDegrees(5, 43), .elevationDegrees = 44}}) {
            for (const Tracer tracer : tracersOf(testDevice()))
                VERIFY_NEAR(errorAgainst(radiographsOf(testDevice(), object, rig.geometry(),
                                                       {.detector = rig.detector, .tracer = tracer}),
                                         rig),
                            0, 0.01);
            const Device small(fastestDevice(), {.memoryLimit = 1'600'000});
            VERIFY_VALUES(radiographsOf(small, object, rig.geometry(), {rig.detector}),
                          valuesOf(radiographsOf(testDevice(), object, rig.geometry(), {rig.detector})), 1e-3);
        }
    }

    void raysBeginAtTheSourceAndKeepNegativeValues() {
        const VolumeField block{volumeOfWorld(centredGrid({4, 300, 4}), [](glm::dvec3) { return -0.5; })};
        ScanGeometry geometry = Rig{{1, 1}, {0, 0}}.geometry();
        geometry[1].reset();
        VERIFY_VALUES(radiographsOf(testDevice(), block, geometry, {}), std::vector<Complex>({-0.5 * (120 + 150), NAN}),
                      0.01);
    }
};

ADD_SUITE(radiographs, runTests<RadiographsTest>);

} // namespace voxray::radiographs_test

#include "radiographs_test.moc"
