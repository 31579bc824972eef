#include "tests/app/formats/dicom_jpeg2000.hpp"
#include "tests/app/formats/dicom_support.hpp"
#include "tests/suite.hpp"

#include <QProcess>
#include <QStandardPaths>

#include <random>

namespace voxray::dicom_pixels_test {

const QByteArray jpeg2000 = "1.2.840.10008.1.2.4.90";

/// Red, green and blue of each pixel in turn.
QList<double> coloursOf(const Volume& volume) {
    const QList<double> channels[] = {valuesOf(volume, {0}), valuesOf(volume, {1}), valuesOf(volume, {2})};
    QList<double> colours;
    for (qsizetype pixel = 0; pixel < channels[0].size(); ++pixel)
        for (const QList<double>& channel : channels) colours += channel[pixel];
    return colours;
}

Dicom colourPair(const QByteArray& model, const QByteArray& hex) {
    return ctSlice().size(2, 1).colour(model, 3).bits(8, 8, 7, false).pixels(QByteArray::fromHex(hex), "OB");
}

/// Three frames of 40×30 pixels of 12 bits, which count up.
Dicom greyFrames() {
    return ctSlice()
        .size(40, 30)
        .frames(3)
        .numbers(0x0018'0088, {1})
        .bits(16, 12, 11, false)
        .pixels(ramp<quint16>(3600));
}

class DicomPixelsTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Volume open(const Dicom& image) const { return folder_.open("image", image.file()); }

    /// By one of DCMTK's programs.
    QByteArray recoded(const Dicom& image, const QString& command) const {
        const Folder scratch;
        QStringList words = command.split(' ');
        const QString program = words.takeFirst();
        words << "-q" << scratch.write("in", image.file()) << scratch.path("out");
        return QProcess::execute(program, words) == 0 ? bytesAt(scratch.path("out")) : QByteArray();
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY2(!QStandardPaths::findExecutable("dcmcjpeg").isEmpty(), "DCMTK's programs are not installed");
    }

    void everySyntaxOpensWithAndWithoutAPreamble() {
        // Long values take another way than short ones.
        for (const int columns : {3, 600})
            for (const Syntax syntax : {Syntax::Explicit, Syntax::Implicit, Syntax::BigEndian}) {
                const Dicom slice = ctSlice().size(columns, 2).pixels(ramp<qint16>(2 * columns, false, -300));
                for (const QByteArray& bytes : {slice.file(syntax), slice.file(syntax).mid(132), slice.encoded(syntax)})
                    QCOMPARE(valuesOf(folder_.open("image", bytes)), series(2 * columns, -300));
            }
    }

    void onlyTheStoredBitsCount() {
        Dicom slice = ctSlice().size(3, 1).words(0x7FE0'0010, {0x0FFF, 0xA001, 0x5800}, "OW");
        QCOMPARE(valuesOf(open(slice.bits(16, 12, 11, true))), QList<double>({-1, 1, -2048}));
        QCOMPARE(valuesOf(open(slice.bits(16, 12, 11, false))), QList<double>({4095, 1, 2048}));
        QCOMPARE(valuesOf(open(slice.bits(16, 12, 15, false))), QList<double>({0x0FF, 0xA00, 0x580}));
    }

    void singleBitsAndFloatsAreRead() {
        const Dicom mask = ctSlice().frames(2).bits(1, 1, 0, false).pixels(QByteArray::fromHex("c108"), "OB");
        QCOMPARE(valuesOf(open(mask)), QList<double>({1, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1}));
        Dicom map = ctSlice().without(0x7FE0'0010).without(0x0028'0101).words(0x0028'0100, {32});
        QCOMPARE(valuesOf(open(map.text(0x7FE0'0008, "OF", ramp<float>(6, false, -2)))), series(6, -2));
    }

    void aModalityTableGivesTheValues() {
        const Dicom table = Dicom().words(0x0028'3002, {3, -1, 16}).words(0x0028'3006, {7, 500, 60000}, "OW");
        QCOMPARE(valuesOf(open(ctSlice(0, -2).items(0x0028'3000, {table}))),
                 QList<double>({7, 7, 500, 60000, 60000, 60000}));
    }

    void everyColourModelGivesRgb() {
        QVERIFY(open(colourPair("RGB", "010203040506")).info.isColour);
        QCOMPARE(coloursOf(open(colourPair("RGB", "010203040506"))), series(6, 1));
        QCOMPARE(coloursOf(open(colourPair("RGB", "010402050306").words(0x0028'0006, {1}))), series(6, 1));
        QCOMPARE(coloursOf(open(colourPair("YBR_FULL", "4c55ff808080"))), QList<double>({254, 0, 0, 128, 128, 128}));
        QCOMPARE(coloursOf(open(colourPair("YBR_FULL_422", "4c5655ff"))), QList<double>({254, 0, 0, 255, 10, 10}));
        QCOMPARE(coloursOf(open(colourPair("YBR_PARTIAL_422", "10eb8080"))), QList<double>({0, 0, 0, 255, 255, 255}));

        Dicom indexed = colourPair("RGB", "0009").colour("PALETTE COLOR", 1);
        for (const int channel : {0, 1, 2})
            indexed.words(0x0028'1101 + channel, {2, 4, 16})
                .words(0x0028'1201 + channel, {1000 + channel, 1003 + channel}, "OW");
        QCOMPARE(coloursOf(open(indexed)), series(6, 1000));
    }

    void compressionKeepsTheValues_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<double>("tolerance");
        for (const char* command : {"dcmconv +td", "dcmconv +tb", "dcmcrle", "dcmcjpeg +e1", "dcmcjpeg +el +sv 6",
                                    "dcmcjpls", "dcmcjpls +in"})
            QTest::newRow(command) << command << 0.0;
        QTest::newRow("near-lossless") << "dcmcjpls +en +md 2" << 2.0;
    }
    void compressionKeepsTheValues() {
        QFETCH(QString, command);
        QFETCH(double, tolerance);
        const auto isNear = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
        QVERIFY(
            std::ranges::equal(valuesOf(folder_.open("image", recoded(greyFrames(), command))), series(3600), isNear));
        const Dicom colours = colourPair("RGB", ramp<quint8>(45).toHex()).size(5, 3).words(0x0028'0006, {0});
        QVERIFY(std::ranges::equal(coloursOf(folder_.open("image", recoded(colours, command))), series(45), isNear));
    }

    void framesMaySpanFragments() {
        std::mt19937 random(1);
        QList<int> noise(3600);
        for (int& value : noise) value = static_cast<int>(random() % 4096);
        const QByteArray file = recoded(greyFrames().words(0x7FE0'0010, noise, "OW"), "dcmcjpeg +e1 +fs 1 -ot");
        QCOMPARE(valuesOf(folder_.open("image", file)), QList<double>(noise.begin(), noise.end()));
    }

    void lossyJpegGivesRgb() {
        const Dicom orange = colourPair("RGB", QByteArray("e08020").repeated(256)).size(16, 16).words(0x0028'0006, {0});
        for (const char* command : {"dcmcjpeg +eb", "dcmcjpeg +eb +cr +s4", "dcmcjpeg +ep"}) {
            const QList<double> colour = coloursOf(folder_.open("image", recoded(orange, command)));
            QVERIFY2(glm::distance(glm::dvec3(colour[0], colour[1], colour[2]), {224, 128, 32}) < 4, command);
        }
    }

    void jpegThatEndsEarlyIsNotPaintedOver() {
        QByteArray file = recoded(greyFrames(), "dcmcjpeg +e1");
        file.replace(file.lastIndexOf("\xFF\xDA") + 40, 2, "\xFF\xD9");
        VERIFY_REFUSED(folder_.write("image", file), "JPEG data are corrupt");
    }

    void aStrayJpegMarkerIsNoHang() {
        QByteArray file = recoded(greyFrames(), "dcmcjpeg +e1");
        file[file.indexOf("\xFF\xD8\xFF") + 3] = 1;
        VERIFY_REFUSED(folder_.write("image", file), "JPEG header is broken");
    }

    void jpeg2000KeepsTheValues() {
        const QByteArrayList frames{jpeg2000Ramp(1, -2000), jpeg2000Ramp(1, -800), jpeg2000Ramp(1, 400)};
        const Dicom grey = greyFrames().bits(16, 12, 11, true);
        QCOMPARE(valuesOf(folder_.open("image", grey.file(jpeg2000, frames))), series(3600, -2000));

        const Dicom colour = greyFrames().frames(1).colour("YBR_RCT", 3);
        const Volume volume = folder_.open("image", colour.file(jpeg2000, {jpeg2000Ramp(3, 0)}));
        for (const int channel : {0, 1, 2}) QCOMPARE(valuesOf(volume, {channel}), series(1200, 1200 * channel));
    }

    void jpeg2000ThatEndsEarlyIsNotLeftBlurred() {
        const QByteArray whole = jpeg2000Ramp(1, 0);
        for (qsizetype length = 4; length < whole.size() - 4; length += 2)
            VERIFY_REFUSED(folder_.write("image", greyFrames().frames(1).file(jpeg2000, {whole.left(length)})),
                           "JPEG 2000");
    }

    void claimsAreHeldAgainstTheData() {
        const auto written = [&](const Dicom& image) { return folder_.write("image", image.file()); };
        VERIFY_REFUSED(written(ctSlice().size(65535, 65535).frames(1e6)), "holds 12 bytes");
        VERIFY_REFUSED(written(greyFrames().size(20, 30)), "holds 7200 bytes");
        VERIFY_REFUSED(written(ctSlice().bits(16, 17, 16, false)), "17 bits");
        VERIFY_REFUSED(written(ctSlice().text(0x0020'0032, "DS", "1\\nan\\3")), "0020,0032");
        VERIFY_REFUSED(folder_.write("image", gzipped(ctSlice().file())), "unpack it");
        const QByteArray vastUid = QByteArray::fromHex("08001600 000000d0") + "1.2.840";
        VERIFY_REFUSED(folder_.write("image", ctSlice().fileHeader("1.2.840.10008.1.2") + vastUid), "truncated");
    }

    void numbersMayBeSpelledLoosely() {
        const Volume volume = open(ctSlice().text(0x0020'0032, "DS", QByteArray(" +1.5E1\\2,5 \\-.5\0", 17)));
        QVERIFY(places(volume, {0, 0, 0}, {15, 2.5, -0.5}));
    }

    void endlessNestingIsRefused() {
        const QByteArray level = QByteArray::fromHex("4000 30a7 5351 0000 ffffffff feff 00e0 ffffffff");
        VERIFY_REFUSED(folder_.write("image", ctSlice().without(0x7FE0'0010).file() + level.repeated(200'000)),
                       "nested too deeply");
    }

    void endlessAttributesAreRefused() {
        // In descending order, which takes the parser longest.
        QByteArray file = ctSlice().without(0x7FE0'0010).file();
        for (quint32 tag = 0x6001'FFFF; tag > 0x6001'1000; --tag) file += Dicom().words(tag, {0}).encoded();
        VERIFY_REFUSED(folder_.write("image", file), "far more attributes");
    }

    void aDeflatedClaimIsLimited() {
        const auto claiming = [&](const QByteArray& length) {
            const QByteArray data = ctSlice().without(0x7FE0'0010).encoded() +
                                    QByteArray::fromHex("e07f1000 4f570000" + length) + QByteArray(9999, 'x');
            const QByteArray packed = gzipped(data).mid(10).chopped(8);
            return folder_.write("image", ctSlice().fileHeader("1.2.840.10008.1.2.1.99") + packed);
        };
        VERIFY_REFUSED(claiming("00000040"), "limit");
        VERIFY_REFUSED(claiming("00000001"), "longer than the file can hold");
    }

    void cutFilesAreRefusedAndCorruptOnesNeverCrash() {
        QByteArrayList files{greyFrames().file(), greyFrames().frames(1).file(jpeg2000, {jpeg2000Ramp(1, 0)})};
        for (const char* command : {"dcmcrle", "dcmcjpeg +e1", "dcmcjpeg +ee", "dcmcjpls", "dcmconv +td"})
            files += recoded(greyFrames(), command);
        std::mt19937 random(2);
        for (const QByteArray& good : files)
            for (int round = 0; round < 100; ++round) {
                // The last bytes only close the stream.
                VERIFY_REFUSED(folder_.write("image", good.left(qsizetype(random() % (good.size() - 16)))), ".");
                QByteArray corrupt = good;
                for (int count = 0; count < 3; ++count) corrupt[qsizetype(random() % good.size())] = char(random());
                const QString path = folder_.write("image", corrupt), message = refusalOf(path);
                QVERIFY2(message.isEmpty() || isOneLineAbout(path, message), qPrintable(message));
            }
    }
};

ADD_SUITE(dicom_pixels, runTests<DicomPixelsTest>);

} // namespace voxray::dicom_pixels_test

#include "dicom_pixels_test.moc"
