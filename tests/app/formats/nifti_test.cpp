#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <cmath>

namespace voxray::nifti_test {

class NiftiTest : public QObject {
    Q_OBJECT

    Folder folder_;

    Volume open(const QByteArray& bytes) const { return folder_.open("scan.nii", bytes); }

private Q_SLOTS:
    void everyTypeReadsInBothByteOrders() {
        const auto check = [&]<class T>(T, qint16 code) {
            for (const bool big : {false, true}) {
                const Volume volume = open(Nifti1(big).type(code, 8 * sizeof(T)).file(ramp<T>(24, big)));
                QCOMPARE(volume.info.format, "nifti1");
                QCOMPARE(volume.info.type, elementTypeOf<T>());
                QCOMPARE(volume.info.size, glm::ivec3(4, 3, 2));
                QCOMPARE(valuesOf(volume), series(24));
                QCOMPARE(warningsOf(volume), "");
            }
        };
        check(std::uint8_t{}, 2), check(std::int8_t{}, 256), check(std::int16_t{}, 4), check(std::uint16_t{}, 512);
        check(std::int32_t{}, 8), check(std::uint32_t{}, 768), check(std::int64_t{}, 1024);
        check(std::uint64_t{}, 1280), check(float{}, 16), check(double{}, 64);
    }

    void complexPartsAreSwappedOneByOne() {
        const Volume volume = open(Nifti1(true).dim({1, 1}).type(32, 64).file(ramp<float>(2, true, 3)));
        QCOMPARE(volume.source->read({.size = {1, 1, 1}}).read<std::complex<float>>()[0], std::complex<float>(3, 4));
    }

    void coloursAreInterleavedChannelsAndNeverRescaled() {
        const Volume rgb = open(Nifti1().type(128, 24).rescale(2, 5).file(ramp<quint8>(72)));
        QCOMPARE(rgb.info.channels, 3);
        QVERIFY(rgb.info.isColour);
        QCOMPARE(valuesOf(rgb, {.channel = 1}), series(24, 1, 3));
        const Volume rgba = open(Nifti1().dim({4, 4, 3, 2, 2}).type(2304, 32).file(ramp<quint8>(192)));
        QCOMPARE(valuesOf(rgba, {.channel = 3, .timepoint = 1}), series(24, 99, 4));
    }

    void timeVariesFasterThanChannels() {
        const Volume volume = open(Nifti1().dim({5, 4, 3, 2, 2, 3}).file(ramp<qint16>(144)));
        QCOMPARE(volume.info.timepoints, 2);
        QCOMPARE(volume.info.channels, 3);
        QCOMPARE(valuesOf(volume, {.channel = 2, .timepoint = 0}), series(24, 96));
    }

    void lengthsBeyondTheRankAreIgnored() {
        const Volume volume = open(Nifti1().dim({2, 4, 6, 9, -1}).pixdim({1, 2, 3, 0}).file());
        QCOMPARE(volume.info.size, glm::ivec3(4, 6, 1));
        QCOMPARE(volume.info.spacing(), glm::dvec3(2, 3, 1));
        QCOMPARE(warningsOf(volume), "");
    }

    void slopeOfZeroOrNanMeansNoRescale() {
        QCOMPARE(valuesOf(open(Nifti1().rescale(0, 7).file())), series(24));
        QCOMPARE(valuesOf(open(Nifti1().rescale(NAN, NAN).file())), series(24));
        QCOMPARE(valuesOf(open(Nifti1().rescale(-0.5, 100).file())), series(24, 100, -0.5));
    }

    void nanVoxelsAreKept() {
        const Volume volume = open(Nifti1().dim({1, 1}).type(16, 32).file(QByteArray::fromHex("0000c07f")));
        QVERIFY(std::isnan(valuesOf(volume)[0]));
    }

    void sformIsTurnedFromRasToLpsWithItsShear() {
        const Volume volume = open(Nifti1().sform({2, 1, 0, 10, 0, 3, 0, 20, 0, 0, 4, 30}).file());
        QVERIFY(volume.info.hasOrientation);
        QVERIFY(places(volume, {1, 1, 1}, {-13, -23, 34}));
    }

    void qformTurnsAndQfacMirrors() {
        // A quarter turn about z takes x to y.
        const Volume volume = open(Nifti1().pixdim({-1, 2, 3, 4}).qform({0, 0, std::sqrt(0.5F), 10, 20, 30}).file());
        QVERIFY(places(volume, {1, 1, 1}, {-7, -22, 26}));
    }

    void sformWinsAndADifferentQformWarns() {
        Nifti1 header;
        header.sform({1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0});
        QCOMPARE(warningsOf(open(header.qform({0, 0, 0, 5, 0, 0}).file())), "");
        const Volume volume = open(header.qform({0, 0, 0, 6, 0, 0}).file());
        QVERIFY(places(volume, {0, 0, 0}, {-5, 0, 0}));
        QVERIFY(warningsOf(volume).contains("differ"));
        QVERIFY(warningsOf(open(header.pixdim({-1}).file())).contains("mirror"));
    }

    void unusableTransformsGiveWayInTurn() {
        Nifti1 header;
        header.pixdim({1, 2, 2, 2}).sform({1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0});
        const Volume byQform = open(header.qform({0, 0, 0, 5, 0, 0}).file());
        QVERIFY(places(byQform, {1, 0, 0}, {-7, 0, 0}));
        QVERIFY(warningsOf(byQform).contains("sform"));
        const Volume bySpacing = open(header.qform({0, 0, 0, NAN, 0, 0}).file());
        QVERIFY(!bySpacing.info.hasOrientation);
        QVERIFY(places(bySpacing, {1, 1, 1}, {2, 2, 2}));
    }

    void spatialUnitIsKept() {
        constexpr quint8 seconds = 8;
        QCOMPARE(open(Nifti1().put<quint8>(123, {2 | seconds}).file()).info.unit, "mm");
        QCOMPARE(open(Nifti1().put<quint8>(123, {3}).file()).info.unit, "µm");
        QCOMPARE(open(Nifti1().file()).info.unit, "mm");
    }

    void niftiTwoHoldsLongerAxes() {
        QByteArray header(544, '\0');
        qToBigEndian<qint32>(540, &header[0]);
        header.replace(4, 8, QByteArray("n+2\0\r\n\x1a\n", 8));
        qToBigEndian<qint16>(8, &header[12]);
        qToBigEndian<qint16>(32, &header[14]);
        qToBigEndian<qint64>(1, &header[16]);
        qToBigEndian<qint64>(40000, &header[24]);
        qToBigEndian(0.25, &header[112]);
        qToBigEndian<qint64>(544, &header[168]);
        const Volume volume = open(header + ramp<qint32>(40000, true));
        QCOMPARE(volume.info.format, "nifti2");
        QCOMPARE(volume.info.spacing().x, 0.25);
        QCOMPARE(valuesOf(volume), series(40000));
        VERIFY_REFUSED(folder_.write("scan.nii", header.remove(8, 1)), "as text");
    }

    void pairOpensByEitherNameHoweverItIsPacked() {
        const QByteArray header = Nifti1().magic("ni1").voxelOffset(0).header();
        const QByteArray voxels = ramp<qint16>(24);
        for (const QString& path :
             {folder_.write("a.hdr", header), folder_.write("a.img", voxels), folder_.write("b.hdr", header),
              folder_.write("b.img.gz", gzipped(voxels)), folder_.write("C.HDR.GZ", gzipped(header)),
              folder_.write("c.Img.gz", gzipped(voxels))})
            QCOMPARE(valuesOf(openVolume(path)), series(24));
    }

    void missingHalfOfAPairIsNamed() {
        VERIFY_REFUSED(folder_.write("lone.hdr", Nifti1().magic("ni1").header()), "lone.img\" is missing");
        QVERIFY(refusalOf<RawLayoutNeeded>(folder_.write("stray.img", ramp<qint16>(24))).contains("stray.hdr"));
    }

    void voxelsThatBeginLikeGzipStayVoxels() {
        folder_.write("chance.hdr", Nifti1().magic("ni1").voxelOffset(0).dim({1, 4}).type(2, 8).header());
        QCOMPARE(valuesOf(folder_.open("chance.img", "\x1f\x8b\x08\x01")), (QList<double>{31, 139, 8, 1}));
    }

    void gzipAsLongAsItsVoxelsIsStillUnpacked() {
        folder_.write("tie.hdr", Nifti1().magic("ni1").voxelOffset(0).dim({1, 100}).type(2, 8).header());
        const QByteArray padded = gzipped(QByteArray(100, 7)).leftJustified(100, '\0');
        QCOMPARE(valuesOf(folder_.open("tie.img.gz", padded)), series(100, 7, 0));
    }

    void analyzeHasPositiveSpacingSpmsScaleAndNoOrientation() {
        folder_.write("old.img", ramp<qint16>(24, true));
        const Volume volume =
            folder_.open("old.hdr", Nifti1(true).magic("").voxelOffset(0).pixdim({0, -2, 3, 4}).rescale(9, 0).header());
        QCOMPARE(volume.info.format, "analyze");
        QVERIFY(!volume.info.hasOrientation);
        QVERIFY(places(volume, {1, 1, 1}, {2, 3, 4}));
        QCOMPARE(valuesOf(volume), series(24, 0, 9));
    }

    void bentHeadersOpenWithAWarning() {
        for (const QByteArray& bytes :
             {Nifti1().voxelOffset(0).file(), Nifti1().type(4, 0).file(), Nifti1().dim({4, 4, 3, 2, 0}).file(),
              Nifti1(true).put<qint32>(0, {0}).file(), Nifti1().magic("ni1").file(), Nifti1().rescale(1, NAN).file(),
              Nifti1().pixdim({1, 0}).file(), QByteArray(Nifti1().file() + "more")}) {
            const Volume volume = open(bytes);
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(volume.info.warnings.size(), 1U);
        }
    }

    void impossibleHeadersAreRefusedWithTheCause() {
        const auto file = [&](const QByteArray& bytes) { return folder_.write("bad.nii", bytes); };
        VERIFY_REFUSED(file(Nifti1().dim({9}).file()), "9 dimensions");
        VERIFY_REFUSED(file(Nifti1().dim({3, -4}).file()), "-4 voxels");
        VERIFY_REFUSED(file(Nifti1().type(1536, 128).file()), "128-bit");
        VERIFY_REFUSED(file(Nifti1().voxelOffset(NAN).file()), "vox_offset");
        VERIFY_REFUSED(file(Nifti1().file().left(200)), "truncated.*header");
        VERIFY_REFUSED(file(Nifti1().file().chopped(1)), "truncated.*399.*400");
        VERIFY_REFUSED(file(Nifti1().dim({3, 30000, 30000, 30000}).file()), "truncated");
        VERIFY_REFUSED(file(Nifti1().dim({4, 30000, 30000, 30000, 10}).file()), "540.0 TB.*limit");
        VERIFY_REFUSED(file(gzipped(Nifti1().dim({3, 3000, 3000, 3000}).file())), "cannot hold the 54.0 GB");
    }
};

ADD_SUITE(nifti, runTests<NiftiTest>);

} // namespace voxray::nifti_test

#include "nifti_test.moc"
