#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QStringEncoder>

#include <clocale>
#include <cmath>

namespace voxray::nrrd_test {

const QByteArray shorts = "NRRD0005\ntype: short\nendian: little\n";
const QByteArray grid = shorts + "dimension: 3\nsizes: 4 3 2\n";
const QByteArray oblique = "space directions: (0,0.5,0) (2,0,1) (0,0,3)\nspace origin: (10,20,30)\n";

class NrrdTest : public QObject {
    Q_OBJECT

    Folder folder_;

    QString write(const QByteArray& header, int count = 24) const {
        return folder_.write("scan.nrrd", header + "encoding: raw\n\n" + ramp<qint16>(count));
    }
    Volume open(const QByteArray& header, int count = 24) const { return openVolume(write(header, count)); }

private Q_SLOTS:
    void everyEncodingGivesTheSameVoxels_data() {
        QTest::addColumn<QByteArray>("fields");
        QTest::addColumn<QByteArray>("data");
        const auto row = [](const QByteArray& fields, const QByteArray& data) {
            QTest::newRow(fields.simplified().constData()) << fields << data;
        };
        const QByteArray voxels = ramp<qint16>(24);
        row("raw", voxels);
        row("gzip", gzipped(voxels));
        row("gz", deflated(voxels));
        row("bzip2", bzipped(voxels));
        row("bz2", bzipped(voxels.left(7)) + bzipped(voxels.mid(7)));
        row("hex", voxels.toHex().toUpper().insert(5, "\r\n"));
        row("ascii", "0 1 2\t3\r\n4,5, 6;7 +8 9.0 1e1 11 12 13 14 15 16 17 18 19 20 21 22 23\n\n");
        row("raw\nline skip: 2\nbyte skip: 3", "one\ntwo\nabc" + voxels);
        row("raw\nbyte skip: -1", "anything" + voxels);
        row("gzip\nline skip: 1\nbyte skip: 3", "one\n" + gzipped("abc" + voxels));
        row("gzip\nbyte skip: -1", gzipped("anything" + voxels));
    }
    void everyEncodingGivesTheSameVoxels() {
        QFETCH(QByteArray, fields);
        QFETCH(QByteArray, data);
        const QByteArray header = grid + "encoding: " + fields + '\n';
        folder_.write("my data #1", data);
        for (const Volume& volume :
             {folder_.open("a.nrrd", header + '\n' + data), folder_.open("a.nhdr", header + "data file: my data #1")}) {
            QCOMPARE(volume.info.format, "nrrd");
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void byteOrderAppliesToAllButText() {
        const QByteArray header = "NRRD0004\ntype: float\nendian: big\ndimension: 1\nsizes: 3\nencoding: ";
        QCOMPARE(valuesOf(folder_.open("a.nrrd", header + "gzip\n\n" + gzipped(ramp<float>(3, true)))), series(3));
        const QList<double> values = valuesOf(folder_.open("a.nrrd", header + "text\n\n1.5 -inf NaN"));
        QVERIFY(values[0] == 1.5 && values[1] == -INFINITY && std::isnan(values[2]));
    }

    void namedSpacesBecomeLps() {
        const std::pair<QByteArray, glm::dvec3> spaces[] = {{"left-posterior-superior", {12, 20.5, 34}},
                                                            {"right-anterior-superior", {-12, -20.5, 34}},
                                                            {"LAS", {12, -20.5, 34}},
                                                            {"scanner-xyz", {12, 20.5, 34}}};
        for (const auto& [name, corner] : spaces) {
            const Volume volume = open(grid + "space: " + name + '\n' + oblique);
            QVERIFY2(places(volume, {1, 1, 1}, corner), name.constData());
            QCOMPARE(volume.info.hasOrientation, name != "scanner-xyz");
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void spacingsAndAxisRangesPlaceAFileWithoutDirections() {
        const Volume spaced = open(grid + "space: RAS\nspacings: 0.5 2 3\n");
        QVERIFY(!spaced.info.hasOrientation);
        QVERIFY(places(spaced, {1, 1, 1}, {0.5, 2, 3}));
        const Volume ranged = open(grid + "axis mins: 0 0 0\naxis maxs: 8 8 8\ncenterings: cell node cell\n");
        QVERIFY(places(ranged, {0, 0, 0}, {1, 0, 2}));
        QVERIFY(places(ranged, {3, 2, 1}, {7, 8, 6}));
    }

    void mixedUnitsAreConvertedToTheFirst() {
        const Volume volume = open(grid + "spacings: 1 1 500\nunits: \"Microns\" \"\xb5m\" \"nm\"\n");
        QCOMPARE(volume.info.unit, "µm");
        QVERIFY(places(volume, {1, 1, 1}, {1, 1, 0.5}));
        QVERIFY(warningsOf(open(grid + "spacings: 1 1 1\nunits: mm mm parsec\n")).contains("taken as the same"));
    }

    void singleSliceGetsAThirdAxis() {
        const Volume volume =
            open(shorts + "dimension: 2\nsizes: 6 4\nspace: LPS\nspace directions: (0,2,0) (0,0,3)\n");
        QCOMPARE(volume.info.size, glm::ivec3(6, 4, 1));
        QVERIFY(places(volume, {1, 1, 1}, {1, 2, 3}));
    }

    void flatDirectionsGiveWayToCubes() {
        const Volume volume = open(grid + "space: LPS\nspace directions: (1,0,0) (1,0,0) (0,0,1)\n");
        QCOMPARE(volume.info.worldFromVoxel, glm::dmat4(1));
        QVERIFY(!volume.info.hasOrientation && !volume.info.warnings.empty());
    }

    void furtherAxesBecomeChannelsAndTime() {
        const QByteArray four = shorts + "dimension: 4\n";
        const QByteArray directions = "space: LPS\nspace directions: none (1,0,0) (0,1,0) (0,0,1)\n";
        for (const QByteArray& hint : {directions, QByteArray("kinds: RGB-color space space space\n"),
                                       QByteArray("spacings: nan 1 1 1\n"), QByteArray()})
            QCOMPARE(valuesOf(open(four + "sizes: 3 4 3 2\n" + hint, 72), {.channel = 2}), series(24, 2, 3));

        const Volume timed = open(
            four + "sizes: 4 3 2 3\nspace: RAST\n" + "space directions: (1,0,0,0) (0,1,0,0) (0,0,1,0) (0,0,0,9)\n", 72);
        QCOMPARE(valuesOf(timed, {.timepoint = 2}), series(24, 48));
        QVERIFY(places(timed, {1, 1, 1}, {-1, -1, 1}));

        const Volume between = open(four + "sizes: 2 1 3 2\nkinds: space space list space\n", 12);
        QCOMPARE(valuesOf(between, {.channel = 1}), (QList<double>{2, 3, 8, 9}));

        const Volume both =
            open(shorts + "dimension: 5\nsizes: 2 4 3 2 3\nkinds: vector space space space list\n", 144);
        QCOMPARE(valuesOf(both, {.channel = 1, .timepoint = 2}), series(24, 97, 2));
    }

    void listsAndPatternsJoinTheirFilesInOrder() {
        folder_.write("s008.raw", ramp<qint16>(12, false, 12));
        folder_.write("S010.RAW", ramp<qint16>(12));
        const QByteArray header = grid + "encoding: raw\ndata file: ";
        for (const char* const files : {"s%03d.raw 10 7 -2", "s%03d.raw 10 8 -2 3", "LIST\ns010.raw\n\n./s008.raw\n"})
            QCOMPARE(valuesOf(folder_.open("a.nhdr", header + files)), series(24));
        VERIFY_REFUSED(folder_.write("a.nhdr", header + "LIST 1\ns010.raw\ns008.raw"), "2 files.*need 6");
        VERIFY_REFUSED(folder_.write("a.nhdr", header + "s%03d.raw 8 9 1"), "s009.raw\" is missing");
        VERIFY_REFUSED(folder_.write("a.nhdr", header + "s%03d.raw 8 9 0"), "step");
        VERIFY_REFUSED(folder_.write("a.nhdr", header + "s%d.raw 0 2000000000 1"), "limit");
    }

    void aZeroByteIsNoPartOfAFileName() {
        VERIFY_REFUSED(folder_.write("a.nhdr", grid + "encoding: raw\ndata file: a" + '\0' + "b"), "as the name");
    }

    void dataFileIsFoundAfterAMoveOrUnpacking() {
        folder_.write("moved.raw", ramp<qint16>(24));
        for (const char* const rest : {"raw\ndata file: C:\\scans\\moved.raw", "gzip\ndata file: moved.raw"}) {
            const Volume volume = folder_.open("a.nhdr", grid + "encoding: " + rest);
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(volume.info.warnings.size(), 1U);
        }
    }

    void editedHeadersReadLikeCleanOnes_data() {
        QTest::addColumn<QByteArray>("header");
        const QByteArray clean = grid + "space: RAS\n" + oblique + "encoding: raw\n";
        const auto row = [&](const char* name, const char* from, const char* to) {
            QTest::newRow(name) << QByteArray(clean).replace(from, to);
        };
        row("CRLF", "\n", "\r\n");
        row("CR", "\n", "\r");
        row("trailing spaces", "\n", " \t\n");
        row("blank rows", "\ns", "\n\n# note\n\ns");
        row("comments", "\n", " # note\n");
        row("no space", ": ", ":");
        row("wide", " ", "  \t");
        row("spaced vectors", ",", " , ");
        row("semicolons", ",", ";");
        row("commas", "4 3 2", "4,3,2");
        row("spelling", "0.5", "+5E-1");
        row("whole decimals", "4 3 2", "4.0, 3.0, 2.0");
        row("other programs' keys", "type:", "sizes:=7\ntype:");
        row("byte order mark", "NRRD", "\xef\xbb\xbfNRRD");
        QTest::newRow("upper case") << clean.toUpper();
    }
    void editedHeadersReadLikeCleanOnes() {
        QFETCH(QByteArray, header);
        const QByteArray lineEnd = header.endsWith("\r\n") ? "\r\n" : header.right(1);
        // The first byte of these voxels is a line feed.
        const QByteArray voxels = ramp<qint16>(24, false, 10);
        folder_.write("edited.raw", voxels);
        const QByteArray detached = header + lineEnd + "data file: edited.raw" + lineEnd + lineEnd;
        QStringEncoder utf16(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom);
        for (const Volume& volume :
             {folder_.open("a.nrrd", header + lineEnd + voxels), folder_.open("a.nhdr", detached),
              folder_.open("a.nrrd", header + lineEnd + lineEnd + voxels),
              folder_.open("a.nhdr", utf16(QString::fromUtf8(detached)))}) {
            QCOMPARE(valuesOf(volume), series(24, 10));
            QVERIFY(places(volume, {1, 1, 1}, {-12, -20.5, 34}));
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void numbersDoNotDependOnTheLocale() {
        const std::string before = std::setlocale(LC_ALL, nullptr);
        const auto restore = qScopeGuard([&] {
            std::setlocale(LC_ALL, before.c_str());
            QLocale::setDefault(QLocale::system());
        });
        // Where this locale is not installed, only Qt's changes.
        std::setlocale(LC_ALL, "de_DE.UTF-8");
        QLocale::setDefault(QLocale::German);
        QCOMPARE(open(grid + "spacings: 0.5 1.250 2\n").info.spacing(), glm::dvec3(0.5, 1.25, 2));
    }

    void bentHeadersOpenWithAWarning() {
        for (const QByteArray& header :
             QByteArrayList{grid + oblique, grid + "spacing: 1 2 3\n", shorts + "sizes: 4 3 2\n",
                            grid + "space: sideways\n" + oblique, QByteArray(grid).replace("endian: little\n", "")}) {
            const Volume volume = open(header);
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(volume.info.warnings.size(), 1U);
        }
    }

    void ambiguousHeadersAreRefusedWithTheLine() {
        VERIFY_REFUSED(write(grid + "spacings: 0,5 0,5 1\n"), "line 6.*\"0,5\".*like 1.5");
        VERIFY_REFUSED(write(grid + "space: LPS\nspace directions: (0,5,0,0) (0,1,0) (0,0,1)\n"), "line 7.*point");
        VERIFY_REFUSED(write(grid + "sizes: 2 3 4\n"), "line 6 contradicts line 5");
        VERIFY_REFUSED(write(shorts + "dimension: 3\nsizes: 4 3\n"), "2 values where 3");
        VERIFY_REFUSED(write(shorts + "dimension: 3\nsizes: 4 0 2\n"), "less than 1");
        VERIFY_REFUSED(write(shorts + "dimension: 3\n"), "sizes");
        VERIFY_REFUSED(write("NRRD0004\ntype: \x1b[31mblock\n"), "type.*block");
    }

    void dataThatDoNotFitAreRefused() {
        const auto file = [&](const QByteArray& rest) {
            return folder_.write("bad.nrrd", shorts + "sizes: 2\n" + rest);
        };
        VERIFY_REFUSED(write(grid, 23), "truncated");
        VERIFY_REFUSED(file("encoding: ascii\n\n100"), "1 numbers where.*2");
        VERIFY_REFUSED(file("encoding: ascii\n\n1,5 2,5"), "more numbers.*point");
        VERIFY_REFUSED(file("encoding: ascii\n\n1 40000"), "\"40000\".*int16");
        VERIFY_REFUSED(file("encoding: hex\n\n0000zz00"), "hexadecimal");
        VERIFY_REFUSED(file("encoding: raw\nline skip: 9\n\n1234"), "lines");
        VERIFY_REFUSED(file("encoding: raw\n"), "no data file");
        VERIFY_REFUSED(file("encoding: raw\ndata file: .\n"), "folder");
    }

    void headersPastTheLimitsAreRefused() {
        VERIFY_REFUSED(write(shorts + "sizes: 20000000 1 1\n"), "along an axis.*limit");
        VERIFY_REFUSED(write(shorts + "sizes: 70000 1\nkinds: list space\n"), "channels.*limit");
        VERIFY_REFUSED(write(shorts + "sizes: 16000000 16000000 16000000\n"), "limit");
        VERIFY_REFUSED(write(shorts + QByteArray(9'000'000, '#')), "header.*limit");
    }
};

ADD_SUITE(nrrd, runTests<NrrdTest>);

} // namespace voxray::nrrd_test

#include "nrrd_test.moc"
