// Small voxels far from the world's origin.
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QtEndian>

namespace voxray::extremes_test {

class ExtremesTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    void writeCubesAt(const QByteArray& origin) const {
        folder_.write("cubes.nrrd",
                      "NRRD0004\ntype: uchar\ndimension: 3\nspace: LPS\nsizes: 32 32 32\nspace directions: "
                      "(0.25,0,0) (0,0.25,0) (0,0,0.25)\nspace origin: (" +
                          origin + ")\nencoding: raw\n\n" + twoCubes());
    }

    QByteArray contentsOf(const QString& name) const {
        QFile file(folder_.path(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

private Q_SLOTS:
    // At half its value, the large cube begins half a voxel before the tenth.
    void aFarMeshIsExactAsPlyAndRefusedAsStl() {
        const QString mesh = "mesh cubes.nrrd --mode iso --iso-value 50 -o ";
        writeCubesAt("100,0,0");
        VERIFY_SUCCEEDS(runVoxray(folder_, mesh + "near.ply"));
        QVERIFY(contentsOf("near.ply").contains("property float x"));

        writeCubesAt("1e7,0,0");
        VERIFY_REFUSES(runVoxray(folder_, mesh + "far.stl"), 1, "save it as .ply");
        QVERIFY(!QFile::exists(folder_.path("far.stl")));
        VERIFY_SUCCEEDS(runVoxray(folder_, mesh + "far.stl --move -1e7,0,0"));
        VERIFY_SUCCEEDS(runVoxray(folder_, mesh + "far.ply"));
        const QByteArray ply = contentsOf("far.ply"), end = "end_header\n";
        QVERIFY(ply.contains("property double x"));
        const char* const vertices = ply.constData() + ply.indexOf(end) + end.size();
        const qsizetype count = QString::fromLatin1(ply.left(200)).section("vertex ", 1).section('\n', 0, 0).toInt();
        double least = HUGE_VAL;
        for (qsizetype vertex = 0; vertex < count; ++vertex)
            least = std::min(least, qFromLittleEndian<double>(vertices + 24 * vertex));
        QCOMPARE(least - 1e7, 9.5 * 0.25);
    }

    void picturesDoNotDependOnTheOrigin() {
        for (const QString flags : {"--crop-to 0.5,1,1", "--layout axial"}) {
            writeCubesAt("0,0,0");
            const QImage near = pictureFromVoxray(folder_, "render cubes.nrrd --size 48x48 " + flags, "near.png");
            writeCubesAt("1e9,-1e9,1e9");
            const QImage far = pictureFromVoxray(folder_, "render cubes.nrrd --size 48x48 " + flags, "far.png");
            QVERIFY2(differenceBetween(near, far) <= 2, qPrintable(flags));
        }
    }
};

ADD_SUITE(extremes, runTests<ExtremesTest>);

} // namespace voxray::extremes_test

#include "extremes_test.moc"
