#include "compute/pyramid/pyramid.hpp"
#include "tests/app/formats/hdf5_files.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDateTime>

#include <blosc.h>
#include <lz4.h>
#include <zstd.h>

#include <random>

namespace voxray::hdf5_test {

using namespace hdf5_files;

/// 3×2×2 voxels within datasets of 4×3×2, with 2 channels and 11 timepoints, whose names do not sort as numbers.
void writeImaris(const QString& path, const QByteArray& parent = {}) {
    const NewFile file(path);
    const QByteArray info = parent + "/DataSetInfo/";
    for (const char* section : {"Image", "Channel 0", "Channel 1", "TimeInfo"}) file.group(info + section);
    for (int field = 0; field < 22; ++field) {
        const QByteArray channel = parent + "/DataSet/ResolutionLevel 0/TimePoint " + QByteArray::number(field / 2) +
                                   "/Channel " + QByteArray::number(field % 2);
        file.ramp(channel + "/Data", {2, 3, 4}, H5T_STD_U16LE, compressedChunks, 100 * field);
        file.letters(channel, {"ImageSizeX=3", "ImageSizeY=2", "ImageSizeZ=2"});
    }
    for (int time = 0; time < 11; ++time) {
        const QDateTime when = QDateTime(QDate(2024, 12, 31), QTime(23, 59)).addMSecs(qint64{10'250} * time);
        file.letters(info + "TimeInfo",
                     {when.toString("'TimePoint%1='yyyy-MM-dd HH:mm:ss.zzz").arg(time + 1).toUtf8()});
    }
    file.ramp(parent + "/DataSet/ResolutionLevel 1/TimePoint 0/Channel 0/Data", {8, 8, 8});
    file.letters(info + "Image",
                 {"ExtMin0=10", "ExtMax0=11.5", "ExtMin1=-4", "ExtMax1=0", "ExtMin2=0", "ExtMax2=6", "Unit=nm"});
    file.letters(info + "Channel 0", {"Name=Beads, 1 \xb5m", "Color=1.000 0.500 0.000", "ColorRange=10.000 200,5"});
    file.letters(info + "Channel 1", {"Name=(name not specified)", "Color=1 1 1", "ColorMode=TableColor"});
    if (!parent.isEmpty()) file.link("DataSet", parent + "/DataSet").link("DataSetInfo", parent + "/DataSetInfo");
}

QByteArray bigEndian32(qsizetype number) {
    return ramp<quint32>(1, true, int(number));
}

class Hdf5Test : public QObject {
    Q_OBJECT

    Folder folder_;
    const QString path_ = folder_.path("a.h5");

    /// Of 1×4×8 bytes.
    QString withPackedChunk(H5Z_filter_t filter, const QByteArray& packed) const {
        const auto settings = [&](hid_t creation) {
            H5Pset_chunk(creation, 3, Lengths{1, 4, 8}.data());
            H5Pset_filter(creation, filter, H5Z_FLAG_OPTIONAL, 0, nullptr);
        };
        checked(H5Dwrite_chunk(NewFile(path_).create("v", {1, 4, 8}, H5T_STD_U8LE, settings), H5P_DEFAULT, 0,
                               Lengths(3).data(), packed.size(), packed.data()));
        return path_;
    }

private Q_SLOTS:
    void lastAxisIsXAndTheTypeIsKept() {
        using enum ElementType;
        for (const auto& [stored, type] : {std::pair(H5T_STD_I8LE, Int8),
                                           {H5T_STD_U16BE, UInt16},
                                           {H5T_STD_I64LE, Int64},
                                           {H5T_IEEE_F32BE, Float32}})
            for (const Settings& settings : {Settings(), Settings(compressedChunks)}) {
                NewFile(path_).ramp("/scan/data", {3, 4, 5}, stored, settings).ramp("/scan/angles", {100});
                const Volume volume = openVolume(path_);
                QCOMPARE(volume.info.type, type);
                QCOMPARE(volume.info.size, glm::ivec3(5, 4, 3));
                QCOMPARE(valuesOf(volume), series(60));
                QCOMPARE(warningsOf(volume), "");
            }
    }

    void volumeOfSeveralRequestsIsJoined() {
        NewFile(path_).ramp("v", {21, 40, 41}, H5T_STD_U16LE, [](hid_t creation) {
            H5Pset_chunk(creation, 3, Lengths{2, 3, 2}.data());
        });
        QCOMPARE(valuesOf(openVolume(path_)), series(21 * 40 * 41));
        NewFile(path_).ramp("v", {3, 400, 500}, H5T_IEEE_F64LE);
        QCOMPARE(valuesOf(openVolume(path_)), series(600'000));
    }

    void datasetsAreSeriesLargestFirst() {
        NewFile(path_).ramp("a", {2, 2, 2}).ramp("b", {3, 3, 3});
        QVERIFY(warningsOf(openVolume(path_)).contains(R"(1: "/b" (3×3×3); 2: "/a")"));
        QCOMPARE(valuesOf(openVolume(path_, {.series = 2})), series(8));
    }

    void axesGoByLabelsOrAreGuessedWithAWarning() {
        NewFile(path_).ramp("v", {2, 5, 6, 3}).texts("v", "DIMENSION_LABELS", {"t", "z", "y", "x"});
        QCOMPARE(valuesOf(openVolume(path_), {.timepoint = 1}), series(90, 90));
        QCOMPARE(warningsOf(openVolume(path_)), "");
        NewFile(path_).ramp("v", {2, 5, 6, 3});
        QCOMPARE(valuesOf(openVolume(path_), {.channel = 1}), series(60, 1, 3));
        QVERIFY(warningsOf(openVolume(path_)).contains("length 3 as channels"));
        NewFile(path_).ramp("v", {7, 2, 2, 2});
        QCOMPARE(openVolume(path_).info.timepoints, 7);
    }

    void attributesGiveSpacingAndRescale() {
        NewFile(path_)
            .ramp("g/v", {2, 2, 2})
            .numbers("g", "element_size_um", {3, 2, 0.5})
            .numbers("g/v", "scale_factor", {2})
            .numbers("g/v", "add_offset", {-5});
        const Volume volume = openVolume(path_);
        QCOMPARE(volume.info.spacing(), glm::dvec3(0.5, 2, 3));
        QCOMPARE(volume.info.unit, "µm");
        QCOMPARE(valuesOf(volume), series(8, -5, 2));
        QCOMPARE(warningsOf(volume), "");

        NewFile(path_)
            .ramp("v", {2, 2, 2})
            .texts("v", "DIMENSION_LABELS", {"x", "y", "z"})
            .numbers("v", "element_size_um", {3, 2, 0.5});
        QVERIFY(warningsOf(openVolume(path_)).contains("check the spacing"));
    }

    void usualFiltersNeedNoPlugin() {
        const QByteArray voxels = ramp<quint8>(4).repeated(8);
        QByteArray out(100, '\0');
        const auto first = [&](auto length) { return QByteArray(out.data(), qsizetype(length)); };
        const QByteArray block = first(LZ4_compress_default(voxels.data(), out.data(), 28, 100));
        const std::pair<H5Z_filter_t, QByteArray> chunks[] = {
            // Four literal bytes, then 4 and 24 more from four back.
            {32000, '\3' + voxels.left(4) + "\x40\x03\xe0\x0f\x03"},
            {32001, first(blosc_compress_ctx(5, 0, 1, 32, voxels.data(), out.data(), 100, "blosclz", 0, 1))},
            // The second block is stored as it is.
            {32004, bigEndian32(0) + bigEndian32(32) + bigEndian32(28) + bigEndian32(block.size()) + block +
                        bigEndian32(4) + voxels.left(4)},
            {32015, first(ZSTD_compress(out.data(), 100, voxels.data(), 32, 1))}};
        for (const auto& [filter, packed] : chunks) {
            QCOMPARE(valuesOf(openVolume(withPackedChunk(filter, packed))),
                     QList<double>(voxels.begin(), voxels.end()));
            VERIFY_REFUSED(withPackedChunk(filter, packed.chopped(1)), "damaged");
        }
        VERIFY_REFUSED(withPackedChunk(32000, "\x40\x03"), "damaged");
        VERIFY_REFUSED(withPackedChunk(32099, voxels), "needs the filter.*32099");
    }

    void imarisIsCroppedAndPlacedByItsExtents() {
        writeImaris(path_);
        const Volume volume = openVolume(path_);
        QCOMPARE(volume.info.format, "imaris");
        QCOMPARE(volume.info.unit, "nm");
        QVERIFY(volume.info.channels == 2 && volume.info.timepoints == 11 && volume.info.warnings.empty());
        QCOMPARE(valuesOf(volume, {1, 10}), series(3, 2100) + series(3, 2104) + series(3, 2112) + series(3, 2116));
        QVERIFY(places(volume, {-0.5, -0.5, -0.5}, {10, -4, 0}) && places(volume, {2.5, 1.5, 1.5}, {11.5, 0, 6}));
    }

    void imarisBehindSoftLinksHasItsChannelsAndTimes() {
        writeImaris(path_, "/Workflows/InitialImages");
        const VolumeInfo info = openVolume(path_).info;
        QVERIFY(info.format == "imaris" && info.timepoints == 11 && info.spacing() == glm::dvec3(0.5, 2, 3));
        const ChannelDescription first = info.semantics.channel(0), second = info.semantics.channel(1);
        QCOMPARE(first.name, "Beads, 1 µm");
        QVERIFY(first.colour == glm::dvec3(1, 0.5, 0) && first.displayRange == (ValueRange{10, 200.5}));
        QVERIFY(second.name.empty() && !second.colour && !second.displayRange);
        QCOMPARE(info.timeStep.value(), 10.25);
    }

    void attributesGiveTheUnitOfValueAndTheTimeStep() {
        const auto infoWith = [&](const std::function<void(const NewFile&)>& add) {
            add(NewFile(path_).ramp("g/v", {2, 2, 2, 2}).texts("g/v", "DIMENSION_LABELS", {"t", "z", "y", "x"}));
            return openVolume(path_).info;
        };
        VolumeInfo info = infoWith([](const NewFile& file) {
            file.texts("g/v", "units", {"K"}).numbers("g", "dt", {250}).texts("g", "time_unit", {"ms"});
        });
        QVERIFY(info.semantics.unit == "K" && info.timeStep == 0.25);
        info = infoWith([](const NewFile& file) {
            file.numbers("g/v", "spacing", {2, 1, 1, 1}).texts("g/v", "units", {"min", "um", "um", "um"});
        });
        QVERIFY(info.semantics.unit.empty() && info.unit == "µm" && info.timeStep == 120);
        info = infoWith([](const NewFile& file) {
            file.numbers("g/v", "spacing", {2, 1, 1, 1}).texts("g/v", "units", {"mm"});
        });
        QVERIFY(info.semantics.unit.empty() && !info.timeStep);
    }

    void berkeleyEmdIsPlacedByItsDimensions() {
        {
            const NewFile file(path_);
            file.ramp("e/data", {2, 4, 3, 2}).quantity("e/dim1", {0, 40}, "[m_s]");
            file.quantity("e/dim2", {1, 1.5}, "[n_m]").quantity("e/dim3", {0, 20, 40}, "A");
            file.quantity("e/dim4", {0, 0.003}, "[u_m]");
            file.texts("e/dim2", "name", {"x"}).texts("e/dim3", "name", {"y"}).texts("e/dim4", "name", {"z"});
        }
        const Volume volume = openVolume(path_);
        QVERIFY(volume.info.size == glm::ivec3(4, 3, 2) && volume.info.unit == "nm");
        QVERIFY(places(volume, {1, 1, 1}, {1.5, 2, 3}));
        QCOMPARE(volume.info.timeStep.value(), 0.04);
        QCOMPARE(valuesOf(volume, {.timepoint = 1}).first(4), series(4, 24, 6));
        QCOMPARE(warningsOf(volume), "");
    }

    void veloxEmdHasItsFramesLast() {
        const QByteArray json = R"({"Scan": {"FrameTime": "0.5"}, "BinaryResult": {"Detector": "HAADF",
            "PixelSize": {"width": "2e-10", "height": "3e-10"}, "PixelUnitX": "m"}})";
        std::vector<double> columns(1000);
        for (qsizetype at = 0; at < json.size(); ++at) columns[2 * at] = json[at];
        NewFile(path_)
            .ramp("Data/Image/a1/Data", {3, 4, 2})
            .dataset("Data/Image/a1/Metadata", {500, 2}, columns, H5T_STD_U8LE);
        const Volume volume = openVolume(path_);
        QCOMPARE(valuesOf(volume, {.timepoint = 1}), series(12, 1, 2));
        QVERIFY(volume.info.unit == "nm" && places(volume, {1, 1, 0}, {0.2, 0.3, 0}) && volume.info.timeStep == 0.5);
        QCOMPARE(volume.info.semantics.channel(0).name, "HAADF");
    }

    void imarisStreamsFromItsOwnLevels() {
        {
            const NewFile file(path_);
            for (const int level : {0, 1}) {
                const QByteArray channel =
                    "/DataSet/ResolutionLevel " + QByteArray::number(level) + "/TimePoint 0/Channel 0";
                const QByteArray side = level == 0 ? "=30" : "=15";
                file.ramp(channel + "/Data", Lengths(3, 32 >> level), H5T_STD_U16LE, compressedChunks, 1000 * level);
                file.letters(channel, {"ImageSizeX" + side, "ImageSizeY" + side, "ImageSizeZ" + side});
            }
            file.group("/DataSetInfo/Image");
            file.letters("/DataSetInfo/Image",
                         {"ExtMin0=0", "ExtMax0=60", "ExtMin1=0", "ExtMax1=60", "ExtMin2=0", "ExtMax2=60"});
        }
        const Volume volume = openStreamed(path_);
        QCOMPARE(valuesOf(volume), valuesOf(openVolume(path_)));
        const Volume level = volume.source->pyramid({}, Interpolation::Linear, {})->levels.at(0);
        QCOMPARE(valuesOf(level).first(17), series(15, 1000) + series(2, 1016));
        QVERIFY(places(level, {0, 1, 14}, {0.5, 2.5, 28.5}));
    }

    void imarisThatLacksAChannelIsRefused() {
        writeImaris(path_);
        H5Ldelete(Hdf5Handle(H5Fopen(qPrintable(path_), H5F_ACC_RDWR, H5P_DEFAULT)),
                  "/DataSet/ResolutionLevel 0/TimePoint 3/Channel 1", H5P_DEFAULT);
        VERIFY_REFUSED(path_, "TimePoint 3/Channel 1.*missing");
    }

    void whatIsNoVolumeIsRefusedByCause() {
        NewFile(path_).ramp("table", {5, 5});
        VERIFY_REFUSED(path_, "no dataset");
        NewFile(path_).ramp("minc-2.0/image/0/image", {2, 2, 2});
        VERIFY_REFUSED(path_, "MINC");
        NewFile(path_).create("v", {2, 2, 2}, H5T_STD_U8LE,
                              [](hid_t creation) { H5Pset_external(creation, "v.raw", 0, 8); });
        VERIFY_REFUSED(path_, "other files");
        NewFile(path_).create("v", {100'000, 100'000, 100'000}, H5T_STD_U8LE, compressedChunks);
        VERIFY_REFUSED(path_, "limit");
        NewFile(path_).ramp(QByteArray("g/").repeated(40) + 'v', {2, 2, 2});
        VERIFY_REFUSED(path_, "limit");
    }

    void linksThatLoopAreHarmless() {
        H5Lcreate_hard(NewFile(path_).ramp("g/v", {2, 2, 2}), "g", H5L_SAME_LOC, "g/again", H5P_DEFAULT, H5P_DEFAULT);
        QCOMPARE(warningsOf(openVolume(path_)), "");
    }

    void truncatedFilesAreRefusedAndCorruptOnesNeverCrash() {
        NewFile(path_).ramp("g/v", {3, 4, 5}, H5T_STD_U16LE, compressedChunks).texts("g/v", "units", {"mm"});
        const QByteArray whole = bytesAt(path_);
        for (qsizetype length = whole.size() - 1; length >= 8; length -= 499)
            VERIFY_REFUSED(folder_.write("a.h5", whole.left(length)), "truncated|damaged");
        std::mt19937 random(1);
        for (int round = 0; round < 100; ++round) {
            QByteArray corrupt = whole;
            for (int count = 0; count < 4; ++count) corrupt[qsizetype(random() % whole.size())] = char(random());
            const QString refusal = refusalOf(folder_.write("a.h5", corrupt));
            QVERIFY2(refusal.isEmpty() || isOneLineAbout(path_, refusal), qPrintable(refusal));
        }
    }
};

ADD_SUITE(hdf5, runTests<Hdf5Test>);

} // namespace voxray::hdf5_test

#include "hdf5_test.moc"
