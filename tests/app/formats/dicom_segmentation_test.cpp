#include "app/formats/readers/dicom/series_numbers.hpp"
#include "tests/app/formats/dicom_support.hpp"
#include "tests/suite.hpp"

#include <QFileInfo>
#include <QSet>

#include <random>

namespace voxray::dicom_segmentation_test {

struct Frame {
    int segment = 1;
    double z = 0;
    QByteArray digits; ///< one for each of 3×2 pixels
    double x = 10;
};

/// The lowest bit first.
QByteArray packed(const QByteArray& digits) {
    QByteArray bytes((digits.size() + 7) / 8, '\0');
    for (qsizetype at = 0; at < digits.size(); ++at)
        bytes[at / 8] = static_cast<char>(bytes[at / 8] | (digits[at] - '0') << at % 8);
    return bytes;
}

Dicom segment(int number, const QByteArray& name) {
    return Dicom().words(0x0062'0004, {number}).text(0x0062'0005, "LO", name);
}

/// Of single bits, with 2 mm between slices.
Dicom segmentation(const std::vector<Frame>& frames) {
    Dicom file = ctSlice().without(0x0020'0032).modality("SEG").series("1.2.9").bits(1, 1, 0, false);
    file.text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.66.4").text(0x0062'0001, "CS", "BINARY");
    std::vector<Dicom> groups;
    QByteArray digits;
    for (const Frame& frame : frames) {
        groups.push_back(Dicom()
                             .items(0x0020'9113, {Dicom().at({frame.x, 20, frame.z})})
                             .items(0x0062'000A, {Dicom().words(0x0062'000B, {frame.segment})}));
        digits += frame.digits;
    }
    file.items(0x5200'9229, {Dicom().items(0x0028'9110, {Dicom().numbers(0x0018'0088, {2})})});
    return file.frames(static_cast<double>(frames.size())).items(0x5200'9230, groups).pixels(packed(digits), "OB");
}

Dicom ofBytes(const QByteArray& type, const std::vector<Frame>& frames, const QByteArray& hex) {
    return segmentation(frames)
        .text(0x0062'0001, "CS", type)
        .bits(8, 8, 7, false)
        .pixels(QByteArray::fromHex(hex), "OB");
}

QByteArray digitsOf(const Volume& volume, int channel = 0) {
    QByteArray digits;
    for (const double value : valuesOf(volume, {channel})) digits += QByteArray::number(value);
    return digits;
}

class DicomSegmentationTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Volume open(const Dicom& image) const { return folder_.open("image", image.file()); }

private Q_SLOTS:
    void segmentsKeepTheirNumbersNamesAndColours() {
        // sRGB's red is L* 53.24, a* 80.09, b* 67.20.
        const Dicom rib = segment(7, "C\xF4te 1, gauche").words(0x0062'000D, {34891, 53479, 50166});
        Dicom file = segmentation({{7, 0, "110000"}, {2, 0, "000011"}}).text(0x0008'0005, "CS", "ISO_IR 100");
        const Volume volume = open(file.items(0x0062'0002, {segment(2, "Liver"), rib}));
        QCOMPARE(digitsOf(volume), "770022");
        QVERIFY(volume.info.channels == 1 && volume.info.semantics.content == Content::Labels);
        const LabelTable labels = *volume.info.semantics.channel(0).labels;
        QCOMPARE(labels.at(2), LabelDescription{"Liver"});
        QCOMPARE(labels.at(7).name, "Côte 1, gauche");
        QVERIFY(glm::distance(*labels.at(7).colour, {1, 0, 0}) < 0.004);
        QCOMPARE(valuesOf(open(segmentation({{300, 0, "100000"}}))).front(), 300);
    }

    void framesThatAreNotStoredAreEmpty() {
        const QString path =
            folder_.write("image", segmentation({{1, 12, "000001"}, {1, 0, "100000"}, {1, 6, "001100"}}).file());
        for (const Volume& volume : {openVolume(path), openStreamed(path)}) {
            QCOMPARE(digitsOf(volume), "100000" + QByteArray(12, '0') + "001100" + QByteArray(12, '0') + "000001");
            QVERIFY(places(volume, {0, 0, 1}, {10, 20, 2}));
            QCOMPARE(warningsOf(volume), "");
        }
        QCOMPARE(open(segmentation({{1, 0, "100000"}, {1, 800, "100000"}})).info.size.z, 401);
    }

    void positionsOverruleASpacingThatTheyContradict() {
        const Volume volume = open(segmentation({{1, 0, "100000"}, {1, 3, "100000"}, {1, 9, "100000"}}));
        QCOMPARE(firstOfEachSlice(volume), QList<double>({1, 1, 0, 1}));
        QVERIFY(warningsOf(volume).contains("does not fit"));
        // From −1 to 6 mm, without stripes.
        const Volume uneven = open(segmentation({{1, 0, "100000"}, {1, 2, "100000"}, {1, 5, "100000"}}));
        QCOMPARE(firstOfEachSlice(uneven), series(14, 1, 0));
        QVERIFY(places(uneven, {0, 0, 0}, {10, 20, -0.75}));
    }

    void framesMayBeCroppedEachToItsSegment() {
        const Volume volume = open(segmentation({{1, 0, "100001"}, {2, 0, "100001", 9}}));
        QCOMPARE(digitsOf(volume), "2010000201");
        QVERIFY(places(volume, {0, 0, 0}, {9, 20, 0}));
    }

    void overlappingSegmentsTakeAsFewChannelsAsNeedBe() {
        // A chain of 1, 3, 4 and 2, for which taking them in order would need three.
        Dicom file = segmentation({{1, 0, "110000"}, {2, 0, "000110"}, {3, 0, "011000"}, {4, 0, "001100"}});
        const QString path = folder_.write("image", file.items(0x0062'0002, {segment(1, "A"), segment(2, "B")}).file());
        for (const Volume& volume : {openVolume(path), openStreamed(path)}) {
            QCOMPARE(volume.info.channels, 2);
            QCOMPARE(digitsOf(volume, 0), "114400");
            QCOMPARE(digitsOf(volume, 1), "033220");
            QCOMPARE(*volume.info.semantics.channel(1).labels, LabelTable({{2, {"B"}}}));
        }
    }

    void singleBitsMayBeCompressedOrPaddedToBytes() {
        const QByteArrayList frames{"110001", "011010", "000111", "101010", "111111", "000001"};
        std::vector<Frame> placed;
        QByteArrayList deflated, rle, rleOfBytes;
        QByteArray padded;
        const QByteArray header = QByteArray::fromHex("01000000 40000000").leftJustified(64, '\0');
        for (const QByteArray& digits : frames) {
            placed.push_back({1, 2.0 * static_cast<double>(placed.size()), digits});
            deflated += gzipped(packed(digits)).mid(10).chopped(8);
            rle += header + '\0' + packed(digits);
            rleOfBytes += header + '\5' + QByteArray(digits).replace('0', '\0').replace('1', '\1');
            padded += packed(digits);
        }
        Dicom file = segmentation(placed);
        for (const QByteArray& bytes :
             {file.file(), file.file("1.2.840.10008.1.2.8.1", deflated), file.file("1.2.840.10008.1.2.5", rle),
              file.file("1.2.840.10008.1.2.5", rleOfBytes)})
            QCOMPARE(digitsOf(folder_.open("image", bytes)), frames.join());
        deflated.back() = "rubbish";
        VERIFY_REFUSED(folder_.write("image", file.file("1.2.840.10008.1.2.8.1", deflated)), "deflated data");

        for (const Frame& frame : std::vector(placed)) placed.push_back({1, frame.z + 12, frame.digits});
        QCOMPARE(digitsOf(open(segmentation(placed).pixels(padded + padded, "OB"))), frames.join().repeated(2));
    }

    void aLabelMapKeepsItsNumbersAndTakesItsPalette() {
        Dicom file = ofBytes("LABELMAP", {{0, 0}, {0, 4}}, "000102020100 020000000001").colour("PALETTE COLOR", 1);
        file.items(0x0062'0002, {segment(0, "Background"), segment(2, "Kidney")});
        for (const int channel : {0, 1, 2})
            file.words(0x0028'1101 + channel, {3, 0, 16})
                .words(0x0028'1201 + channel, {0, 0, channel == 1 ? 65535 : 0}, "OW");
        const Volume volume = open(file);
        QCOMPARE(digitsOf(volume), "012210000000200001");
        QCOMPARE(*volume.info.semantics.channel(0).labels, LabelTable({{2, {"Kidney", glm::dvec3(0, 1, 0)}}}));

        const Volume swapped = open(file.words(0x0028'0120, {2}).items(0x0062'0002, {segment(0, "Skin")}));
        QCOMPARE(digitsOf(swapped), "210012000000022221");
        QCOMPARE(swapped.info.semantics.channel(0).labels->at(2).name, "Skin");
    }

    void fractionsAreLabelsFromOneHalfOrValuesOnRequest() {
        Dicom file = ofBytes("FRACTIONAL", {{1, 0}, {2, 0}}, "c86463000000 000065c80002").words(0x0062'000E, {200});
        const QString path = folder_.write("image", file.items(0x0062'0002, {segment(1, "A"), segment(2, "B")}).file());
        QCOMPARE(digitsOf(openVolume(path)), "112200");
        QCOMPARE(openVolume(path).info.warnings.at(0).remedy, Remedy::SecondSeriesAlone);
        const Volume fractions = openChoice(choicesFor({path}).at(1));
        QCOMPARE(valuesOf(fractions, {1}), QList<double>({0, 0, 0.505, 1, 0, 0.01}));
        QVERIFY(fractions.info.semantics.content == Content::Values && fractions.info.semantics.channel(1).name == "B");

        const Volume masks = open(file.pixels(QByteArray::fromHex("c8c800000000 0000c8c80000"), "OB"));
        QCOMPARE(digitsOf(masks), "112200");
        QCOMPARE(warningsOf(masks), "");
        QVERIFY(choicesFor({path}).empty());
    }

    void corruptSegmentationsOpenOrAreRefusedInOneLine() {
        Dicom file = segmentation({{1, 0, "110000"}, {2, 0, "011000"}, {2, 6, "000011", 9}});
        const QByteArray good = file.items(0x0062'0002, {segment(1, "A"), segment(2, "B")}).file();
        std::mt19937 random(3);
        for (int round = 0; round < 500; ++round) {
            QByteArray corrupt = good;
            corrupt[qsizetype(random() % good.size())] = char(random());
            const QString path = folder_.write("image", corrupt), message = refusalOf(path);
            QVERIFY2(message.isEmpty() || isOneLineAbout(path, message), qPrintable(message));
        }
    }

    void seriesOfVersion1CountedEachSegmentByItsFrames() {
        Disc disc;
        QStringList paths{
            disc.add(segmentation({{1, 0, "100000"}, {1, 2, "100000"}, {1, 4, "100000"}, {2, 0, "010000"}}))};
        for (const int z : {0, 2}) paths += disc.add(ctSlice(z, 5));
        const QStringList folder{QFileInfo(paths.front()).path()};
        for (const auto& [then, now, segment] : {std::array{1, 2, 1}, {2, 1, 0}, {3, 2, 2}}) {
            QCOMPARE(dicom::seriesOfVersion1(folder, then).value().series, now);
            QCOMPARE(dicom::seriesOfVersion1(folder, then).value().segment, segment);
        }
        QCOMPARE(dicom::seriesOfVersion1(paths, 3).value().paths, paths.first(1));
        QCOMPARE(dicom::seriesOfVersion1(paths, 3).value().series, 1);
        QVERIFY(!dicom::seriesOfVersion1(paths, 4));
    }

    void foldersJoinOnlyIfTheyShareASeries() {
        Disc upper, lower, other;
        const auto folderOf = [](const QString& path) { return QFileInfo(path).path(); };
        const QString first = folderOf(lower.add(ctSlice(0, 5))), second = folderOf(upper.add(ctSlice(2, 5)));
        QCOMPARE(openVolume(QStringList{first, second}).info.size.z, 2);
        const QStringList strangers{first, folderOf(other.add(ctSlice(2, 5).series("1.2.77")))};
        QVERIFY_THROWS_EXCEPTION(SeparateVolumes, openVolume(strangers));
    }

    void aSegmentationComesWithItsImageAndDoesNotReplaceIt() {
        Disc disc;
        const Dicom mask = segmentation({{1, 0, "100000"}, {1, 2, "100000"}, {1, 4, "100000"}});
        const auto drawnOn = [&](const QByteArray& uid) {
            return disc.add(Dicom(mask).text(0x0020'0052, "UI", "1.7").items(0x0008'1115, {Dicom().series(uid)}));
        };
        const auto namesOf = [](const Volume& volume) {
            QSet<QString> names;
            for (const std::string& path : volume.info.segmentations) names += QFileInfo(path.c_str()).fileName();
            return names;
        };
        QStringList slices;
        for (const int z : {0, 2}) slices += disc.add(ctSlice(z, 5).text(0x0020'0052, "UI", "1.7"));
        const QString own = drawnOn("1.2.4"), ofAnAbsentSeries = drawnOn("1.2.8");
        const Volume volume = disc.open({.mayAsk = true});
        QCOMPARE(firstOfEachSlice(volume), series(2, 5, 0));
        QCOMPARE(warningsOf(volume), "");
        const QSet<QString> both{QFileInfo(own).fileName(), QFileInfo(ofAnAbsentSeries).fileName()};
        QCOMPARE(namesOf(volume), both);
        QCOMPARE(disc.open({.series = 2}).info.semantics.content, Content::Labels);

        disc.add(ctSlice().series("1.2.5"));
        drawnOn("1.2.5");
        QCOMPARE(namesOf(disc.open()), both);
        try {
            openVolume(QStringList{own} + slices);
            QFAIL("the segmentation was dropped");
        } catch (const SeparateVolumes& separate) {
            QCOMPARE(separate.groups, std::vector<QStringList>({{own}, slices}));
        }
    }
};

ADD_SUITE(dicom_segmentation, runTests<DicomSegmentationTest>);

} // namespace voxray::dicom_segmentation_test

#include "dicom_segmentation_test.moc"
