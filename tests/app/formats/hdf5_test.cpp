#include "app/formats/readers/hdf5/hdf5_library.hpp"
#include "app/formats/readers/hdf5/isolation.hpp"
#include "compute/pyramid/pyramid.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <blosc.h>
#include <lz4.h>
#include <zstd.h>

#include <csignal>
#include <random>

namespace voxray::hdf5_test {

using Lengths = std::vector<hsize_t>;
using Settings = std::function<void(hid_t creation)>;

Hdf5Handle spaceOf(const Lengths& shape) {
    return Hdf5Handle(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
}

/// The file is complete once this is gone.
class NewFile {
public:
    explicit NewFile(const QString& path)
        : file_(H5Fcreate(qPrintable(path), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)),
          links_(H5Pcreate(H5P_LINK_CREATE)) {
        H5Pset_create_intermediate_group(links_, 1);
    }
    operator hid_t() const { return file_; }

    Hdf5Handle create(const QByteArray& name, const Lengths& shape, hid_t type, const Settings& settings = {}) const {
        const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
        if (settings) settings(creation);
        return Hdf5Handle(H5Dcreate2(file_, name, type, spaceOf(shape), links_, creation, H5P_DEFAULT));
    }

    /// Each value is its own place, plus `first`.
    const NewFile& ramp(const QByteArray& name, const Lengths& shape, hid_t type = H5T_STD_U16LE,
                        const Settings& settings = {}, int first = 0) const {
        const QList<double> values = series(int(H5Sget_simple_extent_npoints(spaceOf(shape))), first);
        checked(H5Dwrite(create(name, shape, type, settings), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         values.data()));
        return *this;
    }

    const NewFile& numbers(const QByteArray& holder, const QByteArray& name, const std::vector<double>& values) const {
        return attribute(holder, name, H5T_NATIVE_DOUBLE, values.size(), values.data());
    }
    const NewFile& texts(const QByteArray& holder, const QByteArray& name,
                         const std::vector<const char*>& values) const {
        const Hdf5Handle type(H5Tcopy(H5T_C_S1));
        H5Tset_size(type, H5T_VARIABLE);
        return attribute(holder, name, type, values.size(), values.data());
    }
    /// As Imaris writes them: lists of letters. Each setting is "name=text".
    void letters(const QByteArray& holder, const QByteArrayList& settings) const {
        for (const QByteArray& setting : settings) {
            const QByteArrayList parts = setting.split('=');
            attribute(holder, parts[0], H5T_C_S1, parts[1].size(), parts[1].data());
        }
    }
    void group(const QByteArray& name) const { H5Gclose(H5Gcreate2(file_, name, links_, H5P_DEFAULT, H5P_DEFAULT)); }

private:
    const NewFile& attribute(const QByteArray& holder, const QByteArray& name, hid_t type, hsize_t count,
                             const void* values) const {
        const Hdf5Handle id(
            H5Acreate_by_name(file_, holder, name, type, spaceOf({count}), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
        checked(H5Awrite(id, type, values));
        return *this;
    }

    Hdf5Handle file_;
    Hdf5Handle links_;
};

void compressedChunks(hid_t creation) {
    H5Pset_chunk(creation, 3, Lengths{2, 3, 2}.data());
    H5Pset_shuffle(creation);
    H5Pset_deflate(creation, 1);
}

/// 3×2×2 voxels within datasets of 4×3×2, with 2 channels and 11 timepoints, whose names do not sort as numbers.
void writeImaris(const QString& path) {
    const NewFile file(path);
    for (int field = 0; field < 22; ++field) {
        const QByteArray channel = "/DataSet/ResolutionLevel 0/TimePoint " + QByteArray::number(field / 2) +
                                   "/Channel " + QByteArray::number(field % 2);
        file.ramp(channel + "/Data", {2, 3, 4}, H5T_STD_U16LE, compressedChunks, 100 * field);
        file.letters(channel, {"ImageSizeX=3", "ImageSizeY=2", "ImageSizeZ=2"});
    }
    file.ramp("/DataSet/ResolutionLevel 1/TimePoint 0/Channel 0/Data", {8, 8, 8});
    file.group("/DataSetInfo/Image");
    file.letters("/DataSetInfo/Image",
                 {"ExtMin0=10", "ExtMax0=11.5", "ExtMin1=-4", "ExtMax1=0", "ExtMin2=0", "ExtMax2=6", "Unit=nm"});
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

    void isolatedJobMayCrashOrLoop() {
#ifdef Q_OS_UNIX
        const auto finishes = [](void (*work)()) {
            return runIsolated({[=](const MessageSink&) { work(); }, {}, [] {}, std::chrono::seconds(1)});
        };
        QVERIFY(finishes([] {}));
        QVERIFY(!finishes([] { std::raise(SIGSEGV); }));
        QVERIFY(!finishes([] {
            for (const volatile bool spins = true; spins;) {
            }
        }));
#endif
    }
};

ADD_SUITE(hdf5, runTests<Hdf5Test>);

} // namespace voxray::hdf5_test

#include "hdf5_test.moc"
