#include "tests/app/formats/dicom_support.hpp"
#include "tests/app/formats/tiff_support.hpp"
#include "tests/suite.hpp"

#include <QImage>
#include <QImageReader>
#include <QImageWriter>

namespace voxray::slices_test {

/// Its values count on from 12 times `page`.
QImage countingPicture(int page) {
    QImage picture(4, 3, QImage::Format_Grayscale8);
    for (int index = 0; index < 12; ++index)
        picture.scanLine(index / 4)[index % 4] = static_cast<uchar>(12 * page + index);
    return picture;
}

class SlicesTest : public QObject {
    Q_OBJECT

    Folder folder_;

    /// The files hold the counting pages in the order given.
    QStringList write(const QString& names) {
        QStringList paths;
        for (const QString& name : names.split(' ')) {
            const auto page = static_cast<int>(paths.size());
            paths += folder_.path(name);
            if (name.endsWith(".tif"))
                writeTiff(paths.back(), countingPages(1, {}, 12 * page));
            else
                countingPicture(page).save(paths.back(), nullptr, 100);
        }
        return paths;
    }
    QString top() const { return folder_.path(""); }
    Volume open(const QString& names) {
        folder_ = {};
        write(names);
        return openVolume(top());
    }

    /// The names in each group, or nothing if the files open as one volume.
    QString groupsOf(const QString& names) const {
        QStringList paths, groups;
        for (const QString& name : names.split(' ')) paths += folder_.path(name);
        try {
            openVolume(paths);
        } catch (const SeparateVolumes& separate) {
            for (const QStringList& group : separate.groups)
                groups += group.join(' ').remove(top() + '/').remove(top());
        }
        return groups.join(" | ");
    }

private Q_SLOTS:
    void init() { folder_ = {}; }

    void slicesAreInNaturalOrderInEveryFormat() {
        for (const char* suffix : {"tif", "png", "BMP", "jpg"}) {
            const Volume volume = open(QString("s8.%1 S9.%1 s10.%1 s011.%1").arg(suffix));
            const int tolerance = QString(suffix) == "jpg" ? 1 : 0;
            QVERIFY2(std::ranges::equal(valuesOf(volume), series(48),
                                        [&](double a, double b) { return std::abs(a - b) <= tolerance; }),
                     suffix);
            QCOMPARE(volume.info.channels, 1);
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void sixteenBitsAndColoursAreKept() {
        QImage deep(1, 1, QImage::Format_Grayscale16), colour(1, 1, QImage::Format_RGB32);
        *reinterpret_cast<quint16*>(deep.bits()) = 54'321;
        colour.fill(qRgb(10, 20, 30));
        QVERIFY(deep.save(folder_.path("deep.png")) && colour.save(folder_.path("colour.bmp")));
        QCOMPARE(valuesOf(openVolume(folder_.path("deep.png"))), QList<double>{54'321});
        const Volume volume = openVolume(folder_.path("colour.bmp"));
        QVERIFY(volume.info.isColour);
        QCOMPARE(valuesOf(volume, {.channel = 2}), QList<double>{30});
    }

    void namesSplitChannelsAndTime() {
        const Volume volume = open("e4_t001_z0_ch00.tif e4_t001_z0_ch01.tif e4_t001_z1_ch00.tif e4_t001_z1_ch01.tif "
                                   "e4_t002_z0_ch00.tif e4_t002_z0_ch01.tif e4_t002_z1_ch00.tif e4_t002_z1_ch01.tif");
        QCOMPARE(pagesIn(volume, {1, 0}), QList({1, 3}));
        QCOMPARE(pagesIn(volume, {0, 1}), QList({4, 6}));
        QCOMPARE(pagesIn(open("a1_ch00.png a2_ch00.png a1_ch01.png a2_ch01.png"), {1, 0}), QList({2, 3}));
    }

    void wordsThatEndLikeAnAxisNameNone() {
        for (const char* names : {"ct1.tif ct2.tif", "rec1.tif rec2.tif", "sample_c_1.tif sample_c_2.tif"})
            QCOMPARE(pagesIn(open(names)), QList({0, 1}));
    }

    void aClockThatPassesTheMinuteKeepsItsOrder() {
        QCOMPARE(pagesIn(open("12-59-58.tif 12-59-59.tif 13-00-00.tif")), QList({0, 1, 2}));
    }

    void namesWithoutNumbersAreStackedWithAWarning() {
        const Volume volume = open("a.png B.png c.png");
        QCOMPARE(pagesIn(volume), QList({0, 1, 2}));
        QVERIFY(warningsOf(volume).contains("order of their names"));
    }

    void stacksJoinOnlyAlongANamedAxis() {
        const auto stacks = [&](const QString& pattern) {
            folder_ = {};
            for (const int number : {0, 1})
                writeTiff(folder_.path(pattern.arg(number)), countingPages(2, {}, 24 * number));
            return openVolume(top());
        };
        QCOMPARE(pagesIn(stacks("cell_t%1.tif"), {0, 1}), QList({2, 3}));
        QVERIFY(warningsOf(stacks("cell%1.tif")).contains("2 series"));
    }

    void previewsAndClutterAreLeftOut() {
        write("s1.png s2.png s3.png overview.png");
        QVERIFY(countingPicture(0).copy(0, 0, 2, 2).save(folder_.path("s0.png")));
        folder_.write("._s1.png", "of macOS");
        folder_.write("Thumbs.db", "of Windows");
        const Volume volume = openVolume(top());
        QCOMPARE(pagesIn(volume), QList({0, 1, 2}));
        QVERIFY(warningsOf(volume).contains("\"s0.png\" was left out, being of another size"));
        QVERIFY(warningsOf(volume).contains("overview.png"));
    }

    void aStrayDicomFileDoesNotHideTheSlices() {
        for (const QString suffix : {".tif", ".btf"}) {
            folder_ = {};
            for (const int page : {0, 1, 2})
                writeTiff(folder_.path(QString::number(page) + suffix), countingPages(1, {}, 12 * page));
            folder_.write("scout.dcm", ctSlice().file());
            QCOMPARE(pagesIn(openVolume(top())), QList({0, 1, 2}));
        }
    }

    void theLargestSeriesHasMostVoxelsNotMostFiles() {
        write("s1.png s2.png");
        for (const char* name : {"p1.png", "p2.png", "p3.png"})
            QVERIFY(countingPicture(0).copy(0, 0, 2, 2).save(folder_.path(name)));
        QCOMPARE(pagesIn(openVolume(top())), QList({0, 1}));
        QCOMPARE(openVolume(top(), {.series = 2}).info.size, glm::ivec3(2, 2, 3));
    }

    void aMissingSliceKeepsItsPlaceInAnyStep() {
        for (const char* names : {"s1.tif s2.tif s5.tif s6.tif", "s10.png s20.png s50.png s60.png",
                                  "z0.5.tif z1.0.tif z2.5.tif z3.0.tif", "s2_17.tif s4_40.tif s10_95.tif s12_99.tif"}) {
            const Volume volume = open(names);
            QCOMPARE(pagesIn(volume), QList({0, 1, 1, 2, 2, 3}));
            QVERIFY(warningsOf(volume).contains("2 missing slices repeat"));
            QCOMPARE(valuesOf(openStreamed(top())), valuesOf(volume));
        }
        QVERIFY(warningsOf(open("s1.tif s2.tif s4.tif")).contains("from 2 to 4"));
        QCOMPARE(warningsOf(open("s10.tif s20.tif s30.tif")), "");
    }

    void aWideGapAndAMissingTimepointAreBlank() {
        const Volume wide = open("s1.tif s2.tif s11.tif");
        QCOMPARE(valuesOf(wide), series(24) + series(8 * 12, 0, 0) + series(12, 24));
        QCOMPARE(valuesOf(openStreamed(top())), valuesOf(wide));
        const Volume movie = open("t1.tif t2.tif t4.tif");
        QCOMPARE(valuesOf(movie, {0, 2}), series(12, 0, 0));
        QCOMPARE(pagesIn(movie, {0, 3}), QList({2}));
    }

    void aSliceThatOneChannelLacksKeepsItsPlace() {
        const Volume volume = open("s1_ch0.tif s2_ch0.tif s3_ch0.tif s1_ch1.tif s3_ch1.tif");
        QCOMPARE(pagesIn(volume, {1, 0}), QList({3, 3, 4}));
        QVERIFY(warningsOf(volume).contains("lack files"));
    }

    void numbersThatAreNoCountLeaveNoGaps() {
        for (const char* names : {"s3.tif s17.tif s203.tif s500.tif", "s1.tif s2.tif s3.tif s9999.tif"})
            QCOMPARE(pagesIn(open(names)), QList({0, 1, 2, 3}));
        QCOMPARE(open("120040.tif 120050.tif 120100.tif 120110.tif").info.size.z, 4);
    }

    void aMissingViewIsNeitherInventedNorClosedUp() {
        write("p1.tif p2.tif p4.tif");
        const QList<double> values = valuesOf(openVolume(top(), {.staysOnDisk = true, .slicesAreViews = true}));
        QCOMPARE(values.mid(0, 24) + values.mid(36), series(36));
        QVERIFY(std::ranges::all_of(values.mid(24, 12), [](double value) { return std::isnan(value); }));
    }

    void pickedFilesJoinOnlyAsPartsOfOneVolume() {
        write("gfp.png dapi.png s1.tif s2.tif m1.tif m2.tif");
        folder_.write("mask.nii", Nifti1().file());
        folder_.write("notes.txt", "mine");
        for (const char* name : {"cell1.tif", "cell2.tif", "a_ch1.tif", "a_ch2.tif"})
            writeTiff(folder_.path(name), countingPages(2));
        writeTiff(folder_.path("a_ch3.tif"), QList<TestPage>(2, {.bits = 8, .pixels = ramp<quint8>(12)}));
        for (const char* name : {"movie1.tif", "movie2.tif"})
            writeTiff(folder_.path(name), countingPages(2, "ImageJ=1\nimages=2\nframes=2"));
        for (const char* groups :
             {"gfp.png | dapi.png", "cell2.tif | cell1.tif", "movie1.tif | movie2.tif", "s1.tif s2.tif | mask.nii",
              "s1.tif s2.tif | m1.tif m2.tif", "a_ch1.tif a_ch2.tif | a_ch3.tif", "mask.nii | gfp.png notes.txt"})
            QCOMPARE(groupsOf(QString(groups).remove("| ")), groups);
        for (const char* names : {"s1.tif s2.tif notes.txt", "a_ch1.tif a_ch2.tif", "cell1.tif notes.txt"})
            QCOMPARE(groupsOf(names), "");
    }

    void aSeriesNumberStillChoosesAmongPickedFiles() {
        const QStringList paths = write("a1.tif a2.tif a3.tif b1.tif b2.tif");
        QCOMPARE(pagesIn(openVolume(paths, {.series = 2})), QList({3, 4}));
        QVERIFY_THROWS_EXCEPTION(SeparateVolumes, openVolume(paths, {.series = 1, .wantsEachSeries = true}));
    }

    void joinedChannelsAreNamedAfterTheirFiles() {
        const QStringList paths = write("img_ch2.tif img_ch10.tif");
        const Volume volume = openVolume({paths[1], paths[0]});
        QCOMPARE(volume.info.semantics.channel(1).name, "ch10");
        QCOMPARE(pagesIn(volume, {1, 0}), QList({1}));
    }

    void aVolumeBesideTheSlicesIsSaidToBeLeftOut() {
        write("s1.tif s2.tif");
        folder_.write("mask.nii", Nifti1().file());
        QVERIFY(warningsOf(openVolume(top())).contains("\"mask.nii\" was left out"));
    }

    void severalFilesAreSortedAndNoOthersJoinThem() {
        const QStringList paths = write("s1.tif s2.tif s3.tif");
        QCOMPARE(pagesIn(openVolume({paths[2], paths[1]})), QList({1, 2}));
    }

    void oneSliceOffersItsNeighboursOnlyIfItMayAsk() {
        for (const char* names : {"s1.tif s2.tif s3.tif other.tif", "p1.png p2.png p3.png other.png"}) {
            const QStringList paths = write(names);
            QCOMPARE(pagesIn(openVolume(paths[1])), QList({1}));
            QVERIFY(choicesFor({paths[3]}).empty());
            const std::vector<SeriesChoice> choices = choicesFor({paths[1]});
            QCOMPARE(choices.size(), 2U);
            QCOMPARE(pagesIn(openChoice(choices[0])), QList({0, 1, 2}));
            QCOMPARE(pagesIn(openChoice(choices[1])), QList({1}));
        }
    }

    void slicesThatDoNotFitTogetherAreRefused() {
        write("s1_ch0.tif s2_ch0.tif s3_ch1.tif");
        VERIFY_REFUSED(top(), "channel 1 .* 1 files where 2");
        writeTiff(folder_.path("s2_ch1.tif"), {{.bits = 8, .pixels = ramp<quint8>(12)}});
        VERIFY_REFUSED(top(), "s2_ch1.tif\" do not fit");
        folder_ = {};
        write("s1.tif s01.tif s2.tif");
        VERIFY_REFUSED(top(), "same number");
    }

    void aCutSliceIsRefusedByName() {
        for (const char* suffix : {"tif", "png", "bmp", "jpg"}) {
            folder_ = {};
            const QByteArray whole = bytesAt(write(QString("s1.%1 s2.%1 s3.%1").arg(suffix))[1]);
            for (qsizetype length = whole.size() - 1; length >= 0; length -= 7) {
                folder_.write(QString("s2.") + suffix, whole.left(length));
                VERIFY_REFUSED(top(), "\"s2\\..*(truncated|damaged)");
            }
        }
    }

    void brokenChunksAreFoundBeforeLibpngPrintsOfThem() {
        const QByteArray whole = bytesAt(write("v.png").front());
        VERIFY_REFUSED(folder_.write("v.png", QByteArray(whole).replace("IHDR", "\rIHD")), "no name");
        VERIFY_REFUSED(folder_.write("v.png", QByteArray(whole).replace("IDAT", "iDAT")), "no pixels");
    }

    void damagedPixelsAreRefused() {
        QImage noise(64, 64, QImage::Format_Grayscale8);
        for (int index = 0; index < 64 * 64; ++index) noise.bits()[index] = static_cast<uchar>(index * index % 251);
        for (const char* name : {"v.png", "v.jpg"}) {
            QVERIFY(noise.save(folder_.path(name)));
            QByteArray bytes = bytesAt(folder_.path(name));
            VERIFY_REFUSED(folder_.write(name, bytes.replace(bytes.size() / 2, 2, "\xff\xd9")), "damaged");
        }
    }

    void aColourJpegHasThePixelsThatQtSees() {
        QImage picture(40, 24, QImage::Format_RGB32);
        for (int index = 0; index < 40 * 24; ++index)
            picture.setPixel(index % 40, index / 40, qRgb(index % 40 * 6, index / 4, index * index % 251));
        for (const bool isProgressive : {false, true}) {
            const QString path = folder_.path("v.jpg");
            {
                QImageWriter writer(path);
                writer.setProgressiveScanWrite(isProgressive);
                QVERIFY(writer.write(picture));
            }
            const QImage seen = QImage(path).convertedTo(QImage::Format_RGB888);
            for (const int channel : {0, 1, 2}) {
                QList<double> expected;
                for (int index = 0; index < 40 * 24; ++index) expected += seen.constBits()[3 * index + channel];
                QCOMPARE(valuesOf(openVolume(path), {.channel = channel}), expected);
            }
        }
    }

    void aHarmlessFlawIsNeitherRefusedNorLogged() {
        QTest::failOnWarning(QRegularExpression());
        QByteArray jpeg = bytesAt(write("v.jpg").front());
        jpeg[jpeg.indexOf("JFIF") + 5] = 9; // an unknown version
        QCOMPARE(folder_.open("v.jpg", jpeg).info.size, glm::ivec3(4, 3, 1));
        QByteArray png = bytesAt(write("v.png").front());
        png.insert(png.indexOf("IDAT") - 4, QByteArray("\0\0\0\1iCCPxxxxx", 13));
        QCOMPARE(valuesOf(folder_.open("v.png", png)), series(12));
    }

    void readingLeavesQtsSettingsAloneAndPassesItsLimit() {
        QImage large(1024, 1024, QImage::Format_RGB32);
        large.fill(Qt::red);
        const QtMessageHandler handler = qInstallMessageHandler(nullptr);
        const int limit = QImageReader::allocationLimit();
        QImageReader::setAllocationLimit(1);
        const auto restore = qScopeGuard([&] { QImageReader::setAllocationLimit(limit); });
        qInstallMessageHandler(handler);
        for (const char* name : {"v.png", "v.bmp", "v.jpg"})
            for (const QImage::Format format :
                 {QImage::Format_Mono, QImage::Format_Indexed8, QImage::Format_Grayscale8, QImage::Format_Grayscale16,
                  QImage::Format_RGB32, QImage::Format_ARGB32, QImage::Format_RGBX64, QImage::Format_RGBA64}) {
                QVERIFY(large.convertedTo(format).save(folder_.path(name)));
                QCOMPARE(refusalOf(folder_.path(name)), "");
            }
        QCOMPARE(QImageReader::allocationLimit(), 1);
        QVERIFY(qInstallMessageHandler(handler) == handler);
    }
};

ADD_SUITE(slices, runTests<SlicesTest>);

} // namespace voxray::slices_test

#include "slices_test.moc"
