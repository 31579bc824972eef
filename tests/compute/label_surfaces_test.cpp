#include "compute/surfaces/isosurface.hpp"
#include "compute/surfaces/label_surfaces.hpp"
#include "compute/surfaces/simplification.hpp"
#include "compute/surfaces/smoothing.hpp"
#include "tests/compute/calculating.hpp"
#include "tests/compute/meshes.hpp"
#include "tests/suite.hpp"

#include <numbers>

namespace voxray::label_surfaces_test {

template <class LabelAt> LabelSurfaces surfacesOf(glm::ivec3 size, LabelAt labelAt, std::map<int, double>& voxels) {
    const Volume labels = madeVolume({.size = size}, [&](glm::ivec3 voxel, FieldIndex) {
        const int label = labelAt(glm::dvec3(voxel));
        if (label != 0) ++voxels[label];
        return label;
    });
    return surfacesOfLabels({{labels}, VolumeField{labels}});
}

/// Closed, and the triangles around each vertex are one fan.
bool isManifold(const Mesh& mesh) {
    std::vector<std::map<unsigned, unsigned>> fans(mesh.vertices.size());
    for (const glm::uvec3& triangle : mesh.triangles)
        for (int at = 0; at < 3; ++at) fans[triangle[at]][triangle[(at + 1) % 3]] = triangle[(at + 2) % 3];
    return isClosed(mesh) && std::ranges::all_of(fans, [](const std::map<unsigned, unsigned>& fan) {
               if (fan.size() < 3) return false;
               std::size_t steps = 1;
               for (unsigned at = fan.begin()->second; at != fan.begin()->first; at = fan.at(at)) ++steps;
               return steps == fan.size();
           });
}

std::ptrdiff_t eulerCharacteristicOf(const Mesh& mesh) {
    return std::ssize(mesh.vertices) - std::ssize(mesh.triangles) / 2;
}

double areaOf(const Mesh& mesh) {
    double area = 0;
    for (const glm::uvec3& corners : mesh.triangles) {
        const glm::dvec3 first = mesh.vertices[corners.x];
        area += glm::length(glm::cross(mesh.vertices[corners.y] - first, mesh.vertices[corners.z] - first)) / 2;
    }
    return area;
}

Mesh partOf(const LabelSurfaces& surfaces, int label) {
    Mesh part = surfaces.mesh;
    std::erase_if(part.triangles,
                  [&](glm::uvec3 corners) { return static_cast<int>(surfaces.indexOfVertex[corners.x]) != label; });
    return part;
}

class LabelSurfacesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // Plain marching cubes gives these 9% and 18% too much.
    void aBallHasTheAreaOfASphere() {
        for (const glm::dvec3 spacing : {glm::dvec3(1), glm::dvec3(1, 1, 4)}) {
            const glm::dvec3 centre(22.2, 22.4, 22.3);
            std::map<int, double> voxels;
            LabelSurfaces ball = surfacesOf(
                glm::ivec3(46), [&](glm::dvec3 at) { return glm::distance(at * spacing, centre) < 20 ? 1 : 0; },
                voxels);
            smooth(ball.mesh, 40, ball.voxelsOfVertex);
            for (glm::dvec3& vertex : ball.mesh.vertices) vertex *= spacing;
            for (const std::size_t triangles : {ball.mesh.triangles.size(), std::size_t{800}}) {
                simplify(ball.mesh, triangles);
                VERIFY_NEAR(static_cast<double>(ball.mesh.triangles.size()), static_cast<double>(triangles), 2);
                VERIFY_NEAR(areaOf(ball.mesh) / (4 * std::numbers::pi * 400), 1, 0.01);
                VERIFY_NEAR(volumeWithin(ball.mesh) / (voxels[1] * spacing.z), 1, 2e-4);
                for (const glm::dvec3& vertex : ball.mesh.vertices)
                    VERIFY_NEAR(glm::distance(vertex, centre), 20, 0.4 * spacing.z);
            }
        }
    }

    void thinAndSmallLabelsKeepTheirVolumes() {
        const auto labelAt = [](glm::dvec3 at) {
            if (at == glm::dvec3(0)) return 1;                      // a voxel in the volume's corner
            if (at.y == 2 && at.z == 0) return 2;                   // a thread
            if (at.z == 2) return 3;                                // a sheet
            if (at.z == 3) return at.x == at.y ? 4 : 5;             // voxels that share only edges, within a sheet
            if (at.z > 4) return at == glm::dvec3(5, 5, 6) ? 0 : 6; // a block with a pore
            return 0;
        };
        for (const int iterations : {0, 3, 40, 300}) {
            std::map<int, double> voxels;
            LabelSurfaces surfaces = surfacesOf({20, 20, 9}, labelAt, voxels);
            const Mesh before = surfaces.mesh;
            smooth(surfaces.mesh, iterations, surfaces.voxelsOfVertex);
            QCOMPARE(voxels.size(), 6);
            for (const auto& [label, count] : voxels)
                VERIFY_NEAR(volumeWithin(partOf(surfaces, label)) / count, 1, 1e-3);
            for (std::size_t vertex = 0; vertex < before.vertices.size(); ++vertex)
                for (int axis = 0; axis < 3; ++axis)
                    VERIFY_NEAR(surfaces.mesh.vertices[vertex][axis], before.vertices[vertex][axis], 0.4501);
        }
    }

    // Noise has every case of marching cubes, and handles and pores of one voxel. The largest is simplified in slabs.
    void noiseStaysAManifoldOfItsVolume() {
        std::mt19937 random(3);
        for (const auto& [side, labels, share] : {std::tuple(12, 1, 0.2), {12, 1, 0.9}, {12, 3, 1.0}, {36, 1, 0.5}}) {
            std::map<int, double> voxels;
            const auto labelAt = [&, labels = labels, share = share](glm::dvec3) {
                return std::bernoulli_distribution(share)(random) ? 1 + static_cast<int>(random() % labels) : 0;
            };
            LabelSurfaces surfaces = surfacesOf(glm::ivec3(side), labelAt, voxels);
            smooth(surfaces.mesh, 40, surfaces.voxelsOfVertex);
            for (const auto& [label, count] : voxels)
                VERIFY_NEAR(volumeWithin(partOf(surfaces, label)) / count, 1, 1e-3);
            Mesh simpler = surfaces.mesh;
            simplify(simpler, side > 12 ? simpler.triangles.size() / 2 : 0);
            QVERIFY(simpler.triangles.size() < surfaces.mesh.triangles.size() * 6 / 10);
            QVERIFY(isManifold(simpler));
            QCOMPARE(eulerCharacteristicOf(simpler), eulerCharacteristicOf(surfaces.mesh));
            VERIFY_NEAR(volumeWithin(simpler) / volumeWithin(surfaces.mesh), 1, 1e-5);
        }
    }

    void anIsosurfaceKeepsItsVolume() {
        Mesh mesh = isosurfaceOf(noise({.type = ElementType::Float32, .size = glm::ivec3(12)}, 0, 1), {}, {});
        const double volume = volumeWithin(mesh), area = areaOf(mesh);
        smooth(mesh, 20);
        QVERIFY(areaOf(mesh) < 0.95 * area);
        simplify(mesh, mesh.triangles.size() / 2);
        QVERIFY(isManifold(mesh));
        VERIFY_NEAR(volumeWithin(mesh) / volume, 1, 1e-3);
    }
};

ADD_SUITE(label_surfaces, runTests<LabelSurfacesTest>);

} // namespace voxray::label_surfaces_test

#include "label_surfaces_test.moc"
