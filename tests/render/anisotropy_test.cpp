// Voxels that are very long or very flat.
#include "app/project/views.hpp"
#include "tests/render/support.hpp"
#include "tests/suite.hpp"

#include <numbers>

namespace voxray::anisotropy_test {

/// In voxels it is a ball of radius 10. Its value is 0.75, and 1 in the middle slices.
Project openedWith(glm::dvec3 spacing, Mode mode) {
    const VolumeInfo grid = centredGrid(glm::ivec3(33), {{spacing.x, 0, 0}, {0, spacing.y, 0}, {0, 0, spacing.z}});
    Layer layer = solidOf(
        sampled(grid,
                [&](glm::dvec3 point) {
                    return glm::length(point / spacing) > 10 ? 0 : std::abs(point.z / spacing.z) < 1.5 ? 1 : 0.75;
                }),
        white);
    layer.appearance.window = {{0, 1}};
    Project project = projectWith(layer, mode);
    project.views.camera = openingView(grid);
    project.views.camera = framingVisible(project, 1);
    project.views.slices = framingSlices(project);
    return project;
}

double litShareOf(const Picture& picture) {
    const auto lit = std::ranges::count_if(picture.colours, [](glm::dvec4 colour) { return colour.r > 0.3; });
    return static_cast<double>(lit) / static_cast<double>(picture.colours.size());
}

class AnisotropyTest : public QObject {
    Q_OBJECT

    Renderer renderer_{testDevice()};

private Q_SLOTS:
    void rodsAndFilmsOpenWithTheirCrossSectionInView() {
        for (const glm::dvec3 spacing : {glm::dvec3(1, 1, 1e3), {1e6, 1, 1}, {1, 1, 1e-3}, {1, 1e-6, 1}}) {
            for (const Mode mode : {Mode::Composite, Mode::Maximum, Mode::Isosurface}) {
                const Project project = openedWith(spacing, mode);
                const double disc = std::numbers::pi * 100 / std::pow(2 * project.views.camera.halfHeightAtTarget(), 2);
                QVERIFY(disc > 0.4);
                VERIFY_NEAR(litShareOf(drawn(renderer_, project, {48, 48})), disc, 0.06);
            }
        }
    }

    void aFilmSeenAtASlantShowsItsBrightestSlice() {
        Project project = openedWith({1, 1, 1e-6}, Mode::Maximum);
        project.views.camera.azimuthDegrees = 40;
        const Picture picture = drawn(renderer_, project, {48, 48});
        for (int at = 20; at < 28; ++at) VERIFY_NEAR(picture.at(at, at).r, 1, 0.01);
    }

    void aSliceShowsOneLayerOfVoxels() {
        for (const double edge : {1e-6, 1e3, 1e6}) {
            Project project = openedWith({1, 1, edge}, Mode::Maximum);
            VERIFY_NEAR(project.views.slices.halfHeight, 16.5, 1);
            for (const auto& [slice, value] : {std::pair(1, 1.0), {2, 0.75}, {11, 0.0}}) {
                project.views.slices.crosshair.z = slice * edge;
                VERIFY_NEAR(drawn(renderer_, sceneOfPane(project, Pane::Axial), {9, 9}).middle().r, value, 0.02);
            }
        }
        Project rod = openedWith({1, 1, 1e6}, Mode::Maximum);
        rod.views.slices.crosshair.y = 12;
        VERIFY_NEAR(drawn(renderer_, sceneOfPane(rod, Pane::Coronal), {9, 9}).middle().r, 0, 0.02);
    }

    void aRodSeenFromTheSideIsAHairline() {
        Project project = openedWith({1, 1, 1e5}, Mode::Maximum);
        project.views.camera = framingWhole({}, extentOf(project), 1);
        const Picture picture = drawn(renderer_, project, {8, 800});
        QVERIFY(picture.at(3, 400).r > 0.7 && picture.at(4, 400).r > 0.7);
        QCOMPARE(picture.at(1, 400).a, 0);
    }
};

ADD_SUITE(anisotropy, runTests<AnisotropyTest>);

} // namespace voxray::anisotropy_test

#include "anisotropy_test.moc"
