#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <glm/matrix.hpp>

#include <random>

#ifdef Q_OS_UNIX
#include <sys/stat.h>
#endif

namespace voxray::open_volume_test {

class OpenVolumeTest : public QObject {
    Q_OBJECT

    Folder folder_;

private Q_SLOTS:
    void contentsCountForMoreThanNames() {
        const QByteArray nifti = Nifti1().file();
        for (const QString name : {"头部 scan (1).NII.GZ", "plain.nii", "misnamed.nrrd", "none", "x_2x2x2_uint8.raw"})
            for (const QByteArray& bytes : {nifti, gzipped(nifti), bzipped(nifti)})
                QCOMPARE(valuesOf(folder_.open(name, bytes)), series(24));
    }

    void gzipMembersAreJoinedAndPaddingIsIgnored() {
        // With and without bytes after the voxels, since only an exact fit is unpacked at once.
        for (const QByteArray surplus : {"", "more"}) {
            const QByteArray nifti = Nifti1().file() + surplus;
            const QByteArray members = gzipped(nifti.left(100)) + gzipped(nifti.mid(100)) + gzipped({});
            const Volume volume = folder_.open("a.nii.gz", members + QByteArray(512, '\0'));
            QCOMPARE(valuesOf(volume), series(24));
            QCOMPARE(volume.info.warnings.empty(), surplus.isEmpty());
        }
    }

    void unpackedVoxelsStartOnAPage() {
        const Array voxels = folder_.open("a.nii.gz", gzipped(Nifti1().file())).source->read({.size = {4, 3, 2}});
        QCOMPARE(reinterpret_cast<std::uintptr_t>(voxels.bytes().data()) % 4096, 0U);
    }

    void checksumIsTestedAfterTheLastVoxel() {
        QByteArray packed = gzipped(Nifti1().dim({2, 100, 100}).file(ramp<qint16>(10000)));
        VERIFY_REFUSED(folder_.write("a.nii.gz", packed.chopped(3)), "truncated");
        packed[packed.size() - 8] ^= 1;
        VERIFY_REFUSED(folder_.write("a.nii.gz", packed), "CRC");
    }

    void whatIsNoVolumeIsCalledByItsName() {
        VERIFY_REFUSED(folder_.path("absent.nii"), "does not exist");
        VERIFY_REFUSED(folder_.write("nothing.nii", {}), "empty");
        VERIFY_REFUSED(folder_.write("page.nii.gz", "<html>Not found</html>"), "named like NIfTI");
        QVERIFY(QDir().mkdir(folder_.path("scans.raw")));
        VERIFY_REFUSED(folder_.path("scans.raw"), "folder");
#ifdef Q_OS_UNIX
        QCOMPARE(mkfifo(qPrintable(folder_.path("fifo.nii")), 0600), 0);
        VERIFY_REFUSED(folder_.path("fifo.nii"), "pipe");
#endif
    }

    void unreadableFileMentionsPermissions() {
        QFile file(folder_.write("locked.nii", Nifti1().file()));
        file.setPermissions({});
        if (file.open(QIODevice::ReadOnly)) QSKIP("this user may read every file");
        VERIFY_REFUSED(file.fileName(), "permissions");
    }

    void typesAreKnownByTheirUsualSpellings() {
        for (const char* const name : {"uint16", "U16", "unsigned short", "Unsigned_Short", "uint16_t", " ushort "})
            QCOMPARE(elementTypeFromName(name), ElementType::UInt16);
        QCOMPARE(elementTypeFromName("FLOAT"), ElementType::Float32);
        QVERIFY(!elementTypeFromName("long") && !elementTypeFromName("float16") && !elementTypeFromName(""));
    }

    void rawNamesGiveSizeAndType() {
        for (const char* const name :
             {"head_256x128x113_uint16.raw", "HEAD-256X128X113-U16.RAW", "head 256 × 128 × 113 unsigned short.raw",
              "head256x128x113uint16.bin", "head_uint16_256_128_113.raw", "head_256_128_113_16bit.raw",
              "head_256_128_113_16_bit.raw", "short_double_256x128x113_uint16.raw", "be_256x128x113_ushort.raw",
              "signed_distance_256x128x113_uint16.raw", "signed_distance_256x128x113_ushort.raw",
              "head_256x128x113_unsigned_int16.raw", "head_256x128x113_short_unsigned.raw",
              "2x2x2_uint8/head_1x1x2mm_256x128x113.uint16.raw.gz"}) {
            const RawLayout layout = rawLayoutFromName(name);
            QVERIFY2(layout.size == glm::ivec3(256, 128, 113) && layout.type == ElementType::UInt16, name);
            QVERIFY2(!layout.bigEndian, name);
        }
        QCOMPARE(rawLayoutFromName("ct_8x8x8_16bit_signed.raw").type, ElementType::Int16);
        QCOMPARE(rawLayoutFromName("unsigned_distance_8x8x8_int16.raw").type, ElementType::Int16);
        QCOMPARE(rawLayoutFromName("slice_640x480_float.raw").size, glm::ivec3(640, 480, 1));
        QVERIFY(!rawLayoutFromName("head.raw").isGiven());
    }

    void rawNamesGiveSpacingAndByteOrder() {
        const Volume volume = folder_.open("a_4x3x2_int16be_0.5x0,5x2um.raw", ramp<qint16>(24, true));
        QCOMPARE(volume.info.format, "raw");
        QCOMPARE(valuesOf(volume), series(24));
        QCOMPARE(volume.info.spacing(), glm::dvec3(0.5, 0.5, 2));
        QCOMPARE(volume.info.unit, "µm");
        QCOMPARE(valuesOf(folder_.open("a_4x3x2_float32.raw.gz", gzipped(ramp<float>(24)))), series(24));
    }

    void givenLayoutWinsOverNameAndHeader() {
        const QString path = folder_.write("a_9x9x9_int16.nii", Nifti1().file());
        const Volume volume = openVolume(path, {.raw = {.size = glm::ivec3(2, 2, 5), .headerBytes = 360}});
        QCOMPARE(volume.info.format, "raw");
        QCOMPARE(valuesOf(volume), series(20, 4));
    }

    void unknownOrUnfittingLayoutIsAskedFor() {
        const auto question = [&](const QString& name, const RawLayout& layout = {}) {
            return refusalOf<RawLayoutNeeded>(folder_.write(name, ramp<qint16>(25)), {.raw = layout});
        };
        QVERIFY(question("unknown.xyz").contains("no known format"));
        QVERIFY(question("a_5x5x1.raw").contains("give the type"));
        QVERIFY(question("a_4x3x2_int16.raw").contains(QRegularExpression("48 bytes.* 50")));
        QVERIFY(question("a_4x3x3_int16.raw").contains(QRegularExpression("72 bytes.* 50")));
        QVERIFY(question("a_5x5x0_int16.raw").contains("out of range"));
        QVERIFY(question("a_5x5x1_int16.raw", {.spacing = glm::dvec3(1, 0, 1)}).contains("spacing"));
        QVERIFY(question("a_5x5x1_int16.raw", {.headerBytes = -1}).contains("offset"));
    }

    void progressRisesToOneAndCanCancel() {
        const QByteArray voxels(qsizetype{4} << 20, '\0');
        for (const QString& path :
             {folder_.write("a_1024x1024x4_uint8.raw", voxels),
              folder_.write("a_1024x1024x4_uint8.raw.gz", gzipped(voxels)),
              folder_.write("a.nii.gz", gzipped(Nifti1().dim({3, 1024, 1024, 2}).file(voxels + "streamed")))}) {
            QList<double> heard;
            openVolume(path, {.progress = [&](double fraction) { heard += fraction; }});
            QVERIFY(std::is_sorted(heard.begin(), heard.end()) && heard.back() == 1);
            const auto cancelMidway = [](double fraction) {
                if (fraction > 0.2 && fraction < 0.8) throw Cancelled();
            };
            QVERIFY(!refusalOf<Cancelled>(path, {.progress = cancelMidway}).isEmpty());
        }
    }

    void patternsCoverTheUsualNames() {
        for (const char* const name : {"a.nii", "a.nii.gz", "a.hdr", "a.img", "a.nrrd", "a.nhdr", "a.raw"})
            QVERIFY2(QDir::match(volumeFilePatterns(), name), name);
    }

    void damageGivesAWholeVolumeOrOneLine_data() {
        QTest::addColumn<QByteArray>("sound");
        const QByteArray nifti = Nifti1().qform({0, 0, 0, 1, 2, 3}).sform({1, 0, 0, 1, 0, 1, 0, 2, 0, 0, 1, 3}).file();
        const QByteArray nrrd = "NRRD0005\ntype: short\nendian: big\ndimension: 4\nsizes: 2 2 3 2\nspace: RAS\n"
                                "kinds: list space space space\nspace directions: none (1,0,0) (0,1,0) (0,0,1)\n"
                                "space units: \"mm\" \"mm\" \"mm\"\nline skip: 0\nbyte skip: 0\nencoding: ";
        const QByteArray voxels = ramp<qint16>(24);
        QTest::newRow("a.nii") << nifti;
        QTest::newRow("a.nii.gz") << gzipped(nifti);
        QTest::newRow("raw.nrrd") << QByteArray(nrrd + "raw\n\n" + voxels);
        QTest::newRow("gzip.nrrd") << QByteArray(nrrd + "gzip\n\n" + gzipped(voxels));
        QTest::newRow("bzip2.nrrd") << QByteArray(nrrd + "bzip2\n\n" + bzipped(voxels));
        QTest::newRow("hex.nrrd") << QByteArray(nrrd + "hex\n\n" + voxels.toHex());
        QTest::newRow("text.nrrd") << QByteArray(nrrd + "text\n\n" + QByteArray(" 7").repeated(24));
    }
    void damageGivesAWholeVolumeOrOneLine() {
        QFETCH(QByteArray, sound);
        const QString name = QTest::currentDataTag();
        QCOMPARE(refusalOf(folder_.write(name, sound)), "");
        for (qsizetype length = 0; length < sound.size(); ++length)
            VERIFY_REFUSED(folder_.write(name, sound.left(length)), ".");

        std::mt19937 random(1);
        const QByteArray telling("0129-.,e() \n\0\x7f\x80\xff", 16);
        for (int round = 0; round < 500; ++round) {
            QByteArray bytes = sound;
            for (auto changes = 1 + random() % 3; changes > 0; --changes) {
                const char byte = random() % 2 ? telling[static_cast<qsizetype>(random() % telling.size())]
                                               : static_cast<char>(random());
                bytes[static_cast<qsizetype>(random() % bytes.size())] = byte;
            }
            const QString path = folder_.write(name, bytes);
            try {
                const Volume volume = openVolume(path);
                const double determinant = glm::determinant(volume.info.worldFromVoxel);
                QVERIFY(std::isnormal(determinant) && std::isfinite(glm::length(volume.info.centre())));
                const FieldIndex last{volume.info.channels - 1, volume.info.timepoints - 1};
                QCOMPARE(static_cast<std::size_t>(valuesOf(volume, last).size()), volume.info.voxelCount());
            } catch (const Error& error) {
                QVERIFY2(isOneLineAbout(path, error.what()), error.what());
            }
        }
    }
};

ADD_SUITE(open_volume, runTests<OpenVolumeTest>);

} // namespace voxray::open_volume_test

#include "open_volume_test.moc"
