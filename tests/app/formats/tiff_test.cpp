#include "app/formats/placement.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/memory_source.hpp"
#include "tests/app/formats/tiff_support.hpp"
#include "tests/suite.hpp"

#include <ctime>

namespace voxray::tiff_test {

QList<TestPage> withTags(QList<TestPage> pages, const std::function<void(TIFF*)>& setTags) {
    for (TestPage& page : pages) page.setMoreTags = setTags;
    return pages;
}

QList<TestPage> withResolution(const QList<TestPage>& pages, double across, double down, int unit = RESUNIT_NONE) {
    return withTags(pages, [=](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, across);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, down);
        TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, unit);
    });
}

/// A little-endian file of one directory and then the pixels, as ImageJ lays it out. Each tag has one LONG.
QByteArray directoryFirst(QMap<int, quint32> tags, const QByteArray& description, const QByteArray& pixels) {
    constexpr int textStart = 200, pixelsStart = 400;
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 4),
                                     {TIFFTAG_IMAGELENGTH, 3},
                                     {TIFFTAG_BITSPERSAMPLE, 16},
                                     {TIFFTAG_PHOTOMETRIC, 1},
                                     {TIFFTAG_STRIPOFFSETS, pixelsStart},
                                     {TIFFTAG_STRIPBYTECOUNTS, 24},
                                     {TIFFTAG_IMAGEDESCRIPTION, textStart}})
        if (!tags.contains(tag)) tags[tag] = value;
    const auto shortOf = [](qsizetype value) { return ramp<quint16>(1, false, static_cast<int>(value)); };
    const auto longOf = [](quint32 value) { return ramp<quint32>(1, false, static_cast<int>(value)); };
    QByteArray bytes = "II" + shortOf(42) + longOf(8) + shortOf(tags.size());
    for (const int tag : tags.keys()) {
        const bool isText = tag == TIFFTAG_IMAGEDESCRIPTION;
        bytes += shortOf(tag) + shortOf(isText ? TIFF_ASCII : TIFF_LONG) +
                 longOf(isText ? pixelsStart - textStart : 1) + longOf(tags[tag]);
    }
    return (bytes.leftJustified(textStart, '\0') + description).leftJustified(pixelsStart, '\0') + pixels;
}

QByteArray omeImage(const QByteArray& attributes, const QByteArray& children = "<TiffData/>") {
    return "<Image><Pixels Type='uint16' SizeX='4' SizeY='3' " + attributes + '>' + children + "</Pixels></Image>";
}

QByteArray ome(const QByteArray& children) {
    return "<?xml version='1.0'?><!-- note --><OME xmlns='http://www.openmicroscopy.org/Schemas/OME/2016-06'>" +
           children + "</OME>";
}

QByteArray slicesAre(int count) {
    return "DimensionOrder='XYZCT' SizeC='1' SizeT='1' SizeZ='" + QByteArray::number(count) + "'";
}

QByteArray sliceIn(int slice, const QByteArray& name) {
    return "<TiffData IFD='0' FirstZ='" + QByteArray::number(slice) + "'><UUID FileName='" + name +
           "'>urn:uuid:" + name + "</UUID></TiffData>";
}

class TiffTest : public QObject {
    Q_OBJECT

    Folder folder_;
    QString write(const QList<TestPage>& pages, const QString& name = "v.tif") {
        return writeTiff(folder_.path(name), pages);
    }
    Volume open(const QList<TestPage>& pages) { return openVolume(write(pages)); }

private Q_SLOTS:
    void init() { folder_ = {}; }

    void pagesAreSlicesInAnyByteOrderAndCompression() {
        for (const char* mode : {"wl", "wb", "wl8", "wb8"})
            for (const int codec :
                 {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS}) {
                const auto setTags = [&](TIFF* tiff) {
                    TIFFSetField(tiff, TIFFTAG_COMPRESSION, codec);
                    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 2);
                    if (codec == COMPRESSION_LZW) TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
                };
                const Volume volume =
                    openVolume(writeTiff(folder_.path("v"), withTags(countingPages(70), setTags), mode));
                QCOMPARE(volume.info.size, glm::ivec3(4, 3, 70));
                QCOMPARE(valuesOf(volume), series(12 * 70));
                QCOMPARE(warningsOf(volume), "");
            }
    }

    void manyPagesTakeNoQuadraticTime() {
        constexpr int count = 50'000;
        const VolumeInfo info{.size = {1, 1, count}};
        writeVolume(volumeInMemory(info, Array(info.type, {count})), folder_.path("v.tif"));
        const std::clock_t start = std::clock();
        QCOMPARE(openVolume(folder_.path("v.tif")).info.size.z, count);
        QVERIFY(std::clock() - start < 15 * CLOCKS_PER_SEC); // a walk through all pages for each run of 64 takes 45 s
    }

    void tilesLoseTheirPadding() {
        const auto setTags = [](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
            TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
        };
        const Volume volume = open({{.size = {18, 2}, .pixels = ramp<quint16>(512), .setMoreTags = setTags}});
        QCOMPARE(valuesOf(volume), series(16) + series(2, 256) + series(16, 16) + series(2, 272));
    }

    void samplesBecomeColourChannelsWhetherInterleavedOrNot() {
        TestPage page{.bits = 8, .samples = 3, .pixels = ramp<quint8>(36)};
        QVERIFY(open({page}).info.isColour);
        QCOMPARE(valuesOf(open({page, page}), {.channel = 1}), series(12, 1, 3) + series(12, 1, 3));
        page.setMoreTags = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE); };
        QCOMPARE(valuesOf(open({page}), {.channel = 1}), series(12, 12));
    }

    void narrowSamplesAreWidened() {
        const auto row = [&](int bits, int format, const QByteArray& pixels) {
            const auto setTags = [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, format); };
            return valuesOf(open({{.size = {2, 1}, .bits = bits, .pixels = pixels, .setMoreTags = setTags}}));
        };
        QCOMPARE(row(1, SAMPLEFORMAT_UINT, "\x40"), QList<double>({0, 1}));
        QCOMPARE(row(12, SAMPLEFORMAT_UINT, "\x12\x3a\xbc"), QList<double>({0x123, 0xabc}));
        QCOMPARE(row(4, SAMPLEFORMAT_INT, "\xe7"), QList<double>({-2, 7}));
        QCOMPARE(row(16, SAMPLEFORMAT_IEEEFP, QByteArray::fromHex("003e00c1")), QList<double>({1.5, -2.5}));
    }

    void aPrintResolutionIsNoSpacing() {
        for (const auto& [resolution, unit] :
             {std::pair(72.0, RESUNIT_INCH), {300, RESUNIT_INCH}, {37.79, RESUNIT_CENTIMETER}}) {
            const Volume volume = open(withResolution(countingPages(2), resolution, resolution, unit));
            QCOMPARE(volume.info.spacing(), glm::dvec3(1));
            QCOMPARE(warningsOf(volume), "");
        }
    }

    void anotherResolutionGivesCubesAndAWarning() {
        const Volume volume = open(withResolution(countingPages(2), 100, 100, RESUNIT_CENTIMETER));
        QVERIFY(places(volume, {1, 1, 1}, {0.1, 0.1, 0.1}));
        QCOMPARE(volume.info.unit, "mm");
        QVERIFY(warningsOf(volume).contains("no distance between slices"));
    }

    void theOrientationTagTurnsTheAxes() {
        const auto turned = [&](int orientation) {
            return open(
                withTags(countingPages(1), [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation); }));
        };
        QVERIFY(places(turned(ORIENTATION_BOTLEFT), {3, 2, 0}, {3, -2, 0}));
        QVERIFY(places(turned(ORIENTATION_RIGHTTOP), {3, 2, 0}, {-2, 3, 0}));
    }

    void thumbnailsAreLeftOutAndOtherStacksAreSeries() {
        const TestPage small{.size = {2, 1}, .pixels = ramp<quint16>(2)};
        const Volume volume = open(QList{small} + countingPages(3));
        QCOMPARE(pagesIn(volume), QList({0, 1, 2}));
        QVERIFY(warningsOf(volume).contains("thumbnail"));
        const QString path = write(QList{small, small} + countingPages(3));
        QVERIFY(warningsOf(openVolume(path)).contains("2 series"));
        QCOMPARE(openVolume(path, {.series = 2}).info.size, glm::ivec3(2, 1, 2));
    }

    void aMicroscopesPrivateDescriptionIsSaidToBeUnread() {
        QVERIFY(warningsOf(folder_.open("v.lsm", directoryFirst({{34412, 1}}, {}, ramp<quint16>(12))))
                    .contains("Zeiss LSM"));
    }

    void aHyperstackRunsThroughChannelsThenSlicesThenFrames() {
        const Volume volume = open(countingPages(12, "ImageJ=1.54f\nimages=12\nchannels=2\nslices=3\nframes=2\n"));
        QCOMPARE(pagesIn(volume, {1, 0}), QList({1, 3, 5}));
        QCOMPARE(pagesIn(volume, {0, 1}), QList({6, 8, 10}));
    }

    void imageJsCalibrationIsKeptHoweverItIsTyped() {
        for (const char* text :
             {"ImageJ=1\nimages=2\nunit=\\u00B5m\nspacing=3\nxorigin=2\n",
              "\xef\xbb\xbfimagej = 1\r\n# spacing=9\r\n\r\nUnit\t= micron \r\nSPACING=+3e0\r\nxorigin=2.0",
              "# by hand\nImageJ=1\nunit=um\nzunit=nm\nspacing=3000\nxorigin=2"}) {
            const Volume volume = open(withResolution(countingPages(2, text), 1 / 0.52, 4));
            QVERIFY2(places(volume, {3, 1, 1}, {0.52, 0.25, 3}), text);
            QCOMPARE(volume.info.unit, "µm");
            QCOMPARE(warningsOf(volume), "");
        }
        VERIFY_REFUSED(write(countingPages(2, "ImageJ=1\nspacing=2,5")), "2,5.*point");
    }

    void imageJsCalibrationOfValuesIsApplied() {
        QCOMPARE(valuesOf(open(countingPages(1, "ImageJ=1\ncf=0\nc0=-32768\nc1=2\nvunit=HU"))), series(12, -32768, 2));
        const QString parabola = write(countingPages(2, "ImageJ=1\ncf=1\nc0=-5\nc1=2\nc2=0.5\nzeroclip=true"));
        QList<double> expected;
        for (const double x : series(24)) expected += std::max(x * x / 2 + 2 * x - 5, 0.0);
        QCOMPARE(valuesOf(openVolume(parabola)), expected);
        QCOMPARE(valuesOf(openStreamed(parabola)), expected);
        // Rodbard's curve is halfway between its ends at c2.
        QCOMPARE(valuesOf(open(countingPages(1, "ImageJ=1\ncf=7\nc0=10\nc1=3\nc2=4\nc3=20")))[4], 15.0);
        QVERIFY(warningsOf(open(countingPages(1, "ImageJ=1\ncf=99"))).contains("no known kind"));
    }

    void oneDirectoryMayStandForAllPlanes() {
        const QByteArray bytes = directoryFirst({}, "ImageJ=1\nimages=3\n", ramp<quint16>(36));
        QCOMPARE(valuesOf(folder_.open("v.tif", bytes)), series(36));
        VERIFY_REFUSED(folder_.write("v.tif", bytes.chopped(1)), "truncated.* 2 planes .* 3");
    }

    void aHyperstackThatLacksPagesIsRefused() {
        VERIFY_REFUSED(write(countingPages(5, "ImageJ=1\nimages=6\nchannels=2\nslices=3")), "5 planes .* 6");
    }

    void tifffilesAxesAreFollowed() {
        QCOMPARE(pagesIn(open(countingPages(6, R"({"shape": [2, 3, 3, 4], "axes": "CZYX"})")), {1, 0}),
                 QList({3, 4, 5}));
        const Volume lastChannels = open(countingPages(2, R"({"shape": [2, 3, 4], "axes": "YXC"})"));
        QCOMPARE(lastChannels.info.size, glm::ivec3(3, 2, 1));
        QCOMPARE(valuesOf(lastChannels, {1, 0}), series(6, 1, 4));
        QVERIFY(warningsOf(open(countingPages(10, R"({"shape": [5, 2, 3, 4]})"))).contains("does not name its axes"));
    }

    void omesDimensionOrderIsFollowed() {
        for (const auto& [order, pages] :
             {std::pair("ZCT", QList{3, 4, 5}), {"CZT", {1, 3, 5}}, {"TZC", {6, 8, 10}}, {"TCZ", {2, 6, 10}}}) {
            const QByteArray attributes = "SizeZ='3' SizeC='2' SizeT='2' DimensionOrder='XY" + QByteArray(order) + "'";
            QCOMPARE(pagesIn(open(countingPages(12, ome(omeImage(attributes)))), {1, 0}), pages);
        }
    }

    void omesLengthsShareTheFirstUnit() {
        const QByteArray sizes = " PhysicalSizeX='0.5' PhysicalSizeY='2' PhysicalSizeZ='300' PhysicalSizeZUnit='nm'";
        const QByteArray plane = "<TiffData/><Plane TheZ='0' TheC='0' TheT='0' PositionX='1' PositionXUnit='mm'/>";
        const Volume volume = open(countingPages(2, ome(omeImage(slicesAre(2) + sizes, plane))));
        QVERIFY(places(volume, {1, 1, 1}, {1000.5, 2, 0.3}));
        QCOMPARE(volume.info.unit, "µm");
    }

    void omesLargestImageIsTheFirstSeries() {
        const QString path = write(countingPages(3, ome(omeImage(slicesAre(1), "<TiffData IFD='0'/>") +
                                                        omeImage(slicesAre(2), "<TiffData IFD='1' PlaneCount='2'/>"))));
        QCOMPARE(pagesIn(openVolume(path)), QList({1, 2}));
        QCOMPARE(pagesIn(openVolume(path, {.series = 2})), QList({0}));
        QVERIFY_THROWS_EXCEPTION(SeriesChoiceNeeded, openVolume(path, {.mayAsk = true}));
    }

    void anyFileOfAnOmeSetOpensItAll() {
        folder_.write("v.companion.ome", ome(omeImage(slicesAre(2), sliceIn(0, "b.tif") + sliceIn(1, "a.tif"))));
        const QByteArray pointer = ome("<BinaryOnly MetadataFile='v.companion.ome'/>");
        write(countingPages(1, pointer, 0), "a.tif");
        write(countingPages(1, pointer, 12), "b.tif");
        for (const char* name : {"v.companion.ome", "a.tif", "b.tif", ""})
            QCOMPARE(pagesIn(openVolume(folder_.path(name), {.mayAsk = true})), QList({1, 0}));
        QFile::remove(folder_.path("b.tif"));
        VERIFY_REFUSED(folder_.path("a.tif"), "b.tif\" is missing");
    }

    void pickedFilesOfAnOmeSetGoWithTheirOwnImage() {
        const QByteArray xml = ome(omeImage(slicesAre(2), sliceIn(0, "p1.tif") + sliceIn(1, "p2.tif")) +
                                   omeImage(slicesAre(1), sliceIn(0, "p3.tif")));
        QStringList paths;
        for (const int page : {0, 1, 2})
            paths += write(countingPages(1, xml, 12 * page), QString("p%1.tif").arg(page + 1));
        QCOMPARE(pagesIn(openVolume(paths[2])), QList({2}));
        QCOMPARE(pagesIn(openVolume(paths.mid(0, 2))), QList({0, 1}));
        QVERIFY(warningsOf(openVolume(folder_.path(""))).contains("2 series"));
        std::vector<QStringList> groups;
        try {
            openVolume(paths);
        } catch (const SeparateVolumes& separate) {
            groups = separate.groups;
        }
        QVERIFY(groups == std::vector({paths.mid(0, 2), paths.mid(2)}));
    }

    void aRenamedOmeFileStillOpens() {
        QCOMPARE(pagesIn(open(countingPages(1, ome(omeImage(slicesAre(1), sliceIn(0, "former.tif")))))), QList({0}));
    }

    void inconsistentOmeXmlIsRefused() {
        const auto described = [&](const QByteArray& xml) { return write(countingPages(2, xml)); };
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(3)))), "1 of the 3 planes");
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(2), "<TiffData IFD='1' PlaneCount='2'/>"))), "more pages");
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(2), "<TiffData IFD='0'/><TiffData IFD='0' FirstZ='1'/>"))),
                       "one page for two");
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(2))).replace("X='4'", "X='5'")), "does not describe");
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(2))).chopped(9)), "OME-XML is damaged");
        VERIFY_REFUSED(described(ome(omeImage(slicesAre(2'000'000)))), "limit");
        VERIFY_REFUSED(described("<!DOCTYPE OME><OME></OME>"), "DTD");
    }

    void everyCutIsRefused() {
        const QByteArray whole = bytesAt(write(countingPages(3)));
        for (qsizetype length = 4; length < whole.size(); ++length)
            VERIFY_REFUSED(folder_.write("cut.tif", whole.left(length)), "truncated");
    }

    void claimsAreCheckedBeforeAllocating() {
        const auto tagged = [&](const QMap<int, quint32>& tags) {
            return folder_.write("v.tif", directoryFirst(tags, {}, ramp<quint16>(12)));
        };
        VERIFY_REFUSED(tagged({{TIFFTAG_IMAGEWIDTH, 1'000'000}, {TIFFTAG_IMAGELENGTH, 1'000'000}}), "too short");
        VERIFY_REFUSED(tagged({{TIFFTAG_IMAGEWIDTH, 1'000'000}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}), "truncated");
        VERIFY_REFUSED(tagged({{TIFFTAG_IMAGEWIDTH, 20'000'000}}), "limit");
        VERIFY_REFUSED(tagged({{TIFFTAG_COMPRESSION, 33005}}), "compression number 33005");
        VERIFY_REFUSED(tagged({{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}}), "damaged");
    }

    void pagesThatRunInACircleAreRefused() {
        QByteArray bytes = directoryFirst({}, {}, ramp<quint16>(12));
        bytes[10 + 12 * bytes[8]] = 8;
        VERIFY_REFUSED(folder_.write("v.tif", bytes), "damaged");
    }

    void theWriterSaysWhenItMirrors() {
        Volume volume = open(countingPages(2));
        volume.info.worldFromVoxel = alignedGrid({-1, -1, 1});
        QVERIFY(writeVolume(volume, folder_.path("w.tif")).at(0).text.find("mirror") == std::string::npos);
        volume.info.worldFromVoxel = alignedGrid({-1, 1, 1});
        QVERIFY(writeVolume(volume, folder_.path("w.tif")).at(0).text.find("mirror") != std::string::npos);
    }

    void aSpacingBeyondTheResolutionTagsNeedsOme() {
        Volume volume = open(countingPages(2));
        volume.info.worldFromVoxel = alignedGrid(glm::dvec3(1e-10));
        QVERIFY_THROWS_EXCEPTION(Error, writeVolume(volume, folder_.path("w.tif")));
        writeVolume(volume, folder_.path("w.ome.tiff"));
        QCOMPARE(openVolume(folder_.path("w.ome.tiff")).info.spacing(), volume.info.spacing());
    }
};

ADD_SUITE(tiff, runTests<TiffTest>);

} // namespace voxray::tiff_test

#include "tiff_test.moc"
