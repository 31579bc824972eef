// Scenes of version 1 whose volumes are now read in another way. Each must equal a present scene that says the same.
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QtEndian>

namespace voxray::migration_test {

class MigrationTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    QImage pictureOf(int version, const QString& keys) const {
        folder_.write("scene.voxray", QString(R"({"version": %1, %2})").arg(version).arg(keys).toUtf8());
        return pictureFromVoxray(folder_, "render scene.voxray --size 64x64", "picture.png");
    }

    static bool showsSomething(const QImage& picture) {
        QImage black(picture.size(), picture.format());
        black.fill(Qt::black);
        return differenceBetween(picture, black) > 100;
    }

private Q_SLOTS:
    void initTestCase() { folder_.write("cubes_32x32x32_uint8.raw", twoCubes()); }

    void ofSeveralVolumesTheOneThatWasShownIs() {
        VERIFY_SUCCEEDS(runVoxray(folder_, "convert cubes_32x32x32_uint8.raw -o gfp.tif"));
        VERIFY_SUCCEEDS(runVoxray(folder_, "convert cubes_32x32x32_uint8.raw --crop :,:,:20 -o dapi.tif"));
        const QString keys = R"("volumes": [{"paths": [%1]}], "layers": [{"volume": 1}], "mode": "mip")";
        const QImage then = pictureOf(1, keys.arg(R"("dapi.tif", "gfp.tif")"));
        QVERIFY(showsSomething(then));
        QCOMPARE(differenceBetween(then, pictureOf(2, keys.arg(R"("gfp.tif")"))), 0);
    }

    void theLookAndTheViewFollowAnAnalyzeImage() {
        QByteArray header(348, '\0');
        const auto put = [&]<class T>(qsizetype offset, std::initializer_list<T> numbers) {
            qToLittleEndian<T>(numbers.begin(), std::ssize(numbers), header.data() + offset);
        };
        put(0, {qint32{348}});
        put(40, std::initializer_list<qint16>{3, 32, 32, 32, 1});
        put(70, std::initializer_list<qint16>{2, 8});
        put(80, {1.0F, 1.0F, 1.0F});
        put(112, {64.0F});                                  // SPM's scale
        put(253, std::initializer_list<qint16>{1, 32, 20}); // and its origin, counted from 1
        folder_.write("spm.hdr", header);
        folder_.write("spm.img", twoCubes());

        const QString keys =
            R"("volumes": [{"paths": ["spm.hdr"]}], "view": "anterior", "distance": 90, "target": [%1], "crosshair": [%1],
                                "layers": [{"points": [[%2, 1, 1, 1, 0], [%3, 1, 1, 1, 1]]}], "clip": [[%4]])";
        const QImage then = pictureOf(1, keys.arg("15, 15, 15", "40", "250", "0, 0, 18, 0, 0, 1"));
        QVERIFY(showsSomething(then));
        QVERIFY(differenceBetween(then, pictureOf(2, keys.arg("15, 16, -4", "2560", "16000", "0, 31, -1, 0, 0, 1"))) <=
                1);
    }

    void aSequencesChannelIsATimepoint() {
        QByteArray frames;
        for (const char voxel : twoCubes()) frames.append(2, '\0').append(voxel);
        folder_.write("beat.seq.nrrd", "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 3 32 32 32\n"
                                       "kinds: list domain domain domain\nencoding: raw\n\n" +
                                           frames);
        const QString volumes = R"("volumes": [{"paths": ["beat.seq.nrrd"]}], "mode": "mip", "distance": 90, )";
        const QImage then = pictureOf(1, volumes + R"("layers": [{"channel": 1, "visible": false}, {"channel": 3}])");
        QVERIFY(showsSomething(then));
        QCOMPARE(differenceBetween(then, pictureOf(2, volumes + R"("layers": [{}], "timepoint": 3)")), 0);
    }
};

ADD_SUITE(migration, runTests<MigrationTest>);

} // namespace voxray::migration_test

#include "migration_test.moc"
