#include "app/project/files/transfer_function_file.hpp"
#include "app/project/layers/values.hpp"
#include "compute/error.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray::slicer_property_test {

class SlicerPropertyTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    /// With single quotes for double ones.
    QString fileOf(const QByteArray& component) const {
        QByteArray text = "{'@schema': 'v1', 'volumeProperties': [{'components': [{" + component + "}]}]}";
        return folder_.write("look.vp.json", text.replace('\'', '"'));
    }

    /// Of voxels of 2 mm.
    static Layer plainLayer() {
        const VolumeInfo info{
            .size = glm::ivec3(2), .unit = "mm", .worldFromVoxel = glm::scale(glm::dmat4(1), glm::dvec3(2))};
        Layer layer;
        layer.payload = valuesOf(fieldOf(volumeInMemory(info, Array(info.type, {info.voxelCount()}))));
        return layer;
    }

private Q_SLOTS:
    void aJsonVolumePropertyGivesColoursOpacitiesAndGradients() {
        const QByteArray functions =
            "'scalarOpacityUnitDistance': 4,"
            "'rgbTransferFunction': {'points': [{'x': 0, 'color': [1, 0, 0]}, {'x': 200, 'color': [0, 0.5, 1]}]},"
            "'scalarOpacity': {'points': [{'x': 50, 'y': 0, 'midpoint': 0.25, 'sharpness': 0}, {'x': 150, 'y': 0.8}]},"
            "'gradientOpacity': {'points': [{'x': 0, 'y': 0}, {'x': 20, 'y': 1}]}";
        QVERIFY(holdsTransfer(fileOf(functions)));
        const Layer layer = withTransferFile(plainLayer(), fileOf(functions));
        QCOMPARE(layer.appearance.transfer.at(75).opacity, 0.4); // half way at the midpoint
        QCOMPARE(layer.appearance.transfer.at(150).colour.r, 0.25);
        QCOMPARE(layer.appearance.transfer.at(100).colour.g, 0.25);
        QCOMPARE(layer.appearance.density, 0.5);
        QVERIFY(layer.appearance.gradientOpacity == GradientOpacity({{0, 0}, {10, 1}}));
        QVERIFY(withTransferFile(plainLayer(), fileOf(functions + ", 'disableGradientOpacity': true"))
                    .appearance.gradientOpacity.empty());
    }

    void aGreyFunctionServesAsTheColours() {
        const QString path = fileOf("'grayTransferFunction': {'points': [{'x': 0, 'y': 0}, {'x': 8, 'y': 1}]},"
                                    "'scalarOpacity': {'points': [{'x': 0, 'y': 1}]}");
        QVERIFY(withTransferFile(plainLayer(), path).appearance.transfer.at(2).colour == glm::dvec3(0.25));
    }

    void aPropertyWithoutItsPointsIsRefused() {
        for (const char* component : {"", "'rgbTransferFunction': {'points': [{'x': '0', 'color': [1, 0, 0]}]}"})
            QVERIFY_THROWS_EXCEPTION(Error, withTransferFile(plainLayer(), fileOf(component)));
    }
};

ADD_SUITE(slicer_property, runTests<SlicerPropertyTest>);

} // namespace voxray::slicer_property_test

#include "slicer_property_test.moc"
