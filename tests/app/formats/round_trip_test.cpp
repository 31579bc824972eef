#include "app/formats/placement.hpp"
#include "app/formats/write_volume.hpp"
#include "compute/volume/derived.hpp"
#include "compute/volume/statistics.hpp"
#include "tests/app/formats/random_volume.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDirIterator>
#include <QProcess>

#ifdef Q_OS_UNIX
#include <csignal>
#include <sys/resource.h>
#endif

namespace voxray::round_trip_test {

using Contents = QMap<QString, QByteArray>;

/// Of all files at any depth, by their path within the folder.
Contents contentsOf(const Folder& folder) {
    Contents contents;
    const QDir top(folder.path(""));
    for (QDirIterator entry(top.path(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories); entry.hasNext();) {
        QFile file(entry.next());
        if (file.open(QIODevice::ReadOnly)) contents[top.relativeFilePath(file.fileName())] = file.readAll();
    }
    return contents;
}

QString warningsOnWriting(const Volume& volume, const QString& path) {
    return warningsOf({{.warnings = writeVolume(volume, path)}, nullptr});
}

/// Noise, so that it is as large in any format.
Volume plainVolume(quint32 seed, glm::ivec3 size = {40, 30, 20}) {
    Dice dice(seed);
    return filledAtRandom({.type = ElementType::UInt16, .size = size}, dice);
}

/// x runs 2 to the back, y 0.5 to the left, and z 3 up, which is mirrored.
const VolumeInfo scan{.type = ElementType::Int16,
                      .size = {4, 3, 2},
                      .unit = "mm",
                      .worldFromVoxel = {{0, 2, 0, 0}, {0.5, 0, 0, 0}, {0, 0, 3, 0}, {10, -20, 30, 1}},
                      .hasOrientation = true};

/// Writes the scan, after a change, with voxels that count up along x, y, z, channels and time. Returns the warnings.
QString writeScan(const QString& path, const std::function<void(VolumeInfo&)>& change = {}) {
    VolumeInfo info = scan;
    if (change) change(info);
    VolumeInfo ofIntegers = info;
    ofIntegers.type = ElementType::Int32;
    ofIntegers.rescale = {};
    Array voxels(ofIntegers.type, {info.voxelCount() * info.channels * info.timepoints});
    std::ranges::generate(voxels.edit<std::int32_t>(), [next = 0]() mutable { return next++; });
    return warningsOnWriting({info, retyped(volumeInMemory(ofIntegers, std::move(voxels)), info.type).source}, path);
}

/// The files that read_back.py expects.
void writeSamples(const Folder& folder, const QString& suffix) {
    const auto write = [&](const QString& name, const std::function<void(VolumeInfo&)>& change) {
        writeScan(folder.path(name + suffix), change);
    };
    for (int index = 0; index < elementTypeCount; ++index) {
        const auto type = static_cast<ElementType>(index);
        write(nameOf(type).data(), [&](VolumeInfo& info) { info.type = type; });
    }
    write("sheared", [](VolumeInfo& info) {
        info.worldFromVoxel = {{2, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 3, 4, 0}, {10, -20, 30, 1}};
    });
    write("unoriented", [](VolumeInfo& info) {
        info.worldFromVoxel = alignedGrid({1, 2, 3});
        info.hasOrientation = false;
    });
    write("rescaled", [](VolumeInfo& info) { info.rescale = {-0.5, 7}; });
    write("series", [](VolumeInfo& info) {
        info.channels = 2;
        info.timepoints = 3;
    });
    write("colour", [](VolumeInfo& info) {
        info.type = ElementType::UInt8;
        info.channels = 3;
        info.isColour = true;
    });
    write("long", [](VolumeInfo& info) {
        info.type = ElementType::Int32;
        info.size = {40'000, 9, 7};
    });
    write("LIST 100%d", {});
}

class RoundTripTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aVolumeComesBackAsItWasOrAWarningSaysWhatChanged_data() { addSuffixes(keepsNoGeometry); }
    void aVolumeComesBackAsItWasOrAWarningSaysWhatChanged() {
        QFETCH(QString, suffix);
        for (int seed = 0; seed < 8 * elementTypeCount; ++seed) {
            Dice dice(seed);
            const Folder folder;
            const Volume volume = randomVolume(dice, static_cast<ElementType>(seed % elementTypeCount));
            const QString path = folder.path(randomName(dice, suffix));
            const QString warnings = warningsOnWriting(volume, path);
            const QString context = QString(" with seed %1 and the warnings: %2").arg(seed).arg(warnings);
            QVERIFY2(refusalOf(path).isEmpty(), qPrintable(refusalOf(path) + context));

            const Volume read = openVolume(path);
            const QStringList changes = unannouncedChanges(volume.info, read.info, warnings);
            QVERIFY2(changes.isEmpty(), qPrintable(changes.join(", ") + context));
            QVERIFY2(hasSameValues(volume, read), qPrintable(context));
            QVERIFY2(read.info.warnings.empty(), qPrintable(warningsOf(read) + context));
            QVERIFY2(!warnings.contains("of the source"), qPrintable(context));
        }
    }

    void aPlainVolumeGivesNoWarningButThatNiftiNeedsAnOrientation_data() { addSuffixes(keepsNoGeometry); }
    void aPlainVolumeGivesNoWarningButThatNiftiNeedsAnOrientation() {
        QFETCH(QString, suffix);
        const Folder folder;
        const Volume volume = withSpacing(plainVolume(1), {0.5, 0.5, 2}, "µm");
        const QString warnings = warningsOnWriting(volume, folder.path("v" + suffix));
        QCOMPARE(warnings.section(',', 0, 0), suffix.contains("nii") ? "NIfTI needs an anatomical orientation" : "");
    }

    void whatAVolumeSaysComesBackOrAWarningNamesIt_data() { addSuffixes(); }
    void whatAVolumeSaysComesBackOrAWarningNamesIt() {
        QFETCH(QString, suffix);
        const Folder folder;
        const QString path = folder.path("v" + suffix);
        const QString warnings = writeScan(path, [](VolumeInfo& info) {
            info.channels = 2;
            info.timepoints = 3;
            info.timeStep = 2.5;
            info.space = ReferenceSpace::Mni152;
            info.semantics = {.unit = "HU", .intent = {3, {12}}, .channels = {{"GFP", glm::dvec3(0, 1, 0)}, {"DAPI"}}};
        });
        const VolumeInfo read = openVolume(path).info;
        for (const auto& [isKept, what] :
             {std::pair(read.timeStep == 2.5, "time step"),
              {read.space == ReferenceSpace::Mni152, "template"},
              {read.semantics.unit == "HU", "unit of the values"},
              {read.semantics.intent.parameters[0] == 12, "intent"},
              {read.semantics.channel(1).name == "DAPI", "channels' names"},
              {read.semantics.channel(0).colour == glm::dvec3(0, 1, 0), "channels' colours"}})
            QVERIFY2(isKept != warnings.contains(what), qPrintable(what + QString(": ") + warnings));
    }

    void manySlabsAndLongAxesComeBackWhole_data() { addSuffixes(); }
    void manySlabsAndLongAxesComeBackWhole() {
        QFETCH(QString, suffix);
        const Folder folder;
        const Volume volume = plainVolume(1, {33'000, 19, 7});
        writeVolume(volume, folder.path("v" + suffix));
        QVERIFY(hasSameValues(volume, openVolume(folder.path("v" + suffix))));
    }

    void aCutFileIsRefusedOrGivesTheSameVoxels_data() { addSuffixes(); }
    void aCutFileIsRefusedOrGivesTheSameVoxels() {
        damageAtRandom(
            [](QByteArray& bytes, Dice& dice) {
                bytes.truncate(dice.oneIn(3) ? bytes.size() - dice.bounded(1, 10) : dice.bounded(bytes.size()));
            },
            [](const Volume& whole, const Volume& read) {
                return read.info.size == whole.info.size && hasSameValues(whole, read) &&
                       read.info.worldFromVoxel == whole.info.worldFromVoxel;
            });
    }

    void aCorruptFileIsRefusedOrCanBeMeasured_data() { addSuffixes(); }
    void aCorruptFileIsRefusedOrCanBeMeasured() {
        damageAtRandom(
            [](QByteArray& bytes, Dice& dice) {
                const qsizetype reach = dice.oneIn(2) ? bytes.size() : std::min<qsizetype>(bytes.size(), 400);
                for (int count = dice.bounded(1, 4); count > 0; --count)
                    bytes[dice.bounded(reach)] = dice.pick<char>({0, -1, '9', '-', static_cast<char>(dice.generate())});
            },
            [](const Volume&, const Volume& read) {
                measure(read);
                return isUsable(read.info.worldFromVoxel);
            });
    }

    void theOutputMayBeTheInput_data() { addSuffixes(); }
    void theOutputMayBeTheInput() {
        QFETCH(QString, suffix);
        const Folder folder, fresh;
        const QString path = folder.path("v" + suffix);
        const auto partOf = [](const Volume& volume) { return cropped(volume, {0, 0, 0}, {5, 6, 7}); };
        writeVolume(plainVolume(1), path);
        writeVolume(partOf(openVolume(path)), path);
        QVERIFY(hasSameValues(partOf(plainVolume(1)), openVolume(path)));
        writeVolume(partOf(plainVolume(1)), fresh.path("v" + suffix));
        QCOMPARE(contentsOf(folder).keys(), contentsOf(fresh).keys());
    }

    void cancellingAtAnyReportLeavesTheOldFile_data() { addSuffixes(); }
    void cancellingAtAnyReportLeavesTheOldFile() {
        QFETCH(QString, suffix);
        const Folder folder;
        const QString path = folder.path("v" + suffix);
        writeVolume(plainVolume(1), path);
        const Contents before = contentsOf(folder);
        for (const double when : {0.0, 0.5, 0.9}) {
            const Progress cancel = [&](double fraction) {
                if (fraction >= when) throw Cancelled();
            };
            QVERIFY_THROWS_EXCEPTION(Cancelled, writeVolume(plainVolume(2), path, cancel));
            QVERIFY(contentsOf(folder) == before);
        }
    }

    void aFullDiskLeavesTheOldFile_data() { addSuffixes(); }
    void aFullDiskLeavesTheOldFile() {
#ifdef Q_OS_UNIX
        QFETCH(QString, suffix);
        const Folder folder;
        const QString path = folder.path("v" + suffix);
        writeVolume(plainVolume(1), path);
        const Contents before = contentsOf(folder);
        std::signal(SIGXFSZ, SIG_IGN);
        // The small volume fits in Qt's buffer, and its voxels on the disk, so only the last flush fails.
        for (const auto& [size, room] : {std::pair(glm::ivec3(40, 30, 20), 10'000), { glm::ivec3(2), 100 }}) {
            rlimit usual{};
            getrlimit(RLIMIT_FSIZE, &usual);
            const rlimit tight{static_cast<rlim_t>(room), usual.rlim_max};
            setrlimit(RLIMIT_FSIZE, &tight);
            const QString message = refusalToWrite(plainVolume(2, size), path);
            setrlimit(RLIMIT_FSIZE, &usual);
            QVERIFY2(isOneLineAbout(path, message), qPrintable(message));
            QVERIFY(contentsOf(folder) == before);
        }
#else
        QSKIP("a file's size can be limited only on Unix");
#endif
    }

    void aFolderOfOtherFilesIsNeverReplaced_data() {
        addSuffixes();
    }
    void aFolderOfOtherFilesIsNeverReplaced() {
        QFETCH(QString, suffix);
        const Folder folder;
        const QString path = folder.path("v" + suffix);
        QVERIFY(QDir().mkdir(path));
        folder.write("v" + suffix + "/notes.txt", "mine");
        QVERIFY(isOneLineAbout(path, refusalToWrite(plainVolume(1), path)));
        QVERIFY(contentsOf(folder) == Contents({{"v" + suffix + "/notes.txt", "mine"}}));
    }

    void otherProgramsReadTheSame_data() {
        QTest::addColumn<QString>("program");
        for (const char* suffix : {".nii", ".nii.gz"}) QTest::newRow(suffix) << "nibabel";
        for (const char* suffix : {".nrrd", ".nhdr"}) QTest::newRow(suffix) << "teem";
        for (const char* suffix : {".mha", ".mhd"}) QTest::newRow(suffix) << "vtk";
        for (const char* suffix : {".tif", ".ome.tif", ".btf"}) QTest::newRow(suffix) << "tifffile";
    }
    void otherProgramsReadTheSame() {
        QFETCH(QString, program);
        const Folder folder;
        writeSamples(folder, QTest::currentDataTag());
        QProcess python;
        python.setWorkingDirectory(folder.path(""));
        python.start("/usr/bin/python3", {QFINDTESTDATA("read_back.py"), program, QTest::currentDataTag()});
        QVERIFY2(python.waitForFinished(-1), "Python is not installed");
        constexpr int vtkIsMissing = 77; // it is too large for ./dev to install
        if (python.exitCode() == vtkIsMissing) QSKIP("VTK is not installed");
        QVERIFY2(python.exitStatus() == QProcess::NormalExit && python.exitCode() == 0, python.readAllStandardError());
    }

    void niftiConvertsAUnitThatItLacks() {
        const Folder folder;
        QCOMPARE(writeScan(folder.path("v.nii"), [](VolumeInfo& info) { info.unit = "nm"; }),
                 "NIfTI has no unit \"nm\", so lengths are converted to µm");
        QVERIFY(places(openVolume(folder.path("v.nii")), {1, 0, 0}, {0.01, -0.018, 0.03}));
    }

    void niftiWarnsOfAPositionBeyondSinglePrecision() {
        const auto moveFarOut = [](VolumeInfo& info) { info.worldFromVoxel[3].x = 0x1p24 + 1; };
        QVERIFY(writeScan(Folder().path("v.nii"), moveFarOut).endsWith("moves the volume by 2 voxels"));
    }

    void niftiAppliesARescaleBeyondSinglePrecision() {
        const Folder folder;
        const auto raise = [](VolumeInfo& info) { info.rescale = {1, 0x1p24 + 1}; };
        QVERIFY(writeScan(folder.path("v.nii"), raise).contains("int32"));
        QCOMPARE(valuesOf(openVolume(folder.path("v.nii"))), series(24, 0x1p24 + 1));
    }

    void aMetaImageHeaderNamesTheSidesThatItsAxesComeFrom() {
        const Folder folder;
        QCOMPARE(writeScan(folder.path("v.mha")), "");
        QVERIFY(contentsOf(folder)["v.mha"].contains("\nAnatomicalOrientation = ARI\n"));
    }

    void aDetachedHeaderTakesNoOtherFilesName() {
        const Folder folder;
        folder.write("v.raw", "mine");
        for (const char* name : {"v.nhdr", "v.mhd", "v.nhdr", "v.mhd"}) writeScan(folder.path(name));
        QCOMPARE(contentsOf(folder).keys(), QStringList({"v-2.raw", "v-3.raw", "v.mhd", "v.nhdr", "v.raw"}));
        QCOMPARE(contentsOf(folder)["v.raw"], "mine");
    }

    void voxelsThatTwoHeadersShareAreLeftAlone() {
        const Folder folder;
        writeScan(folder.path("v.nhdr"));
        folder.write("other.mhd", "NDims = 3\nDimSize = 4 3 2\nElementType = MET_SHORT\nElementDataFile = v.raw\n");
        writeScan(folder.path("v.nhdr"), [](VolumeInfo& info) { info.type = ElementType::Float32; });
        QCOMPARE(contentsOf(folder)["v.raw"], ramp<qint16>(24));
        QCOMPARE(valuesOf(openVolume(folder.path("v.nhdr"))), series(24));
    }

    void aMissingFolderOrAnUnknownSuffixIsRefused() {
        const Folder folder;
        for (const QString& path : {folder.path("absent/v.nii"), folder.path("v.png")})
            QVERIFY(isOneLineAbout(path, refusalToWrite(plainVolume(1), path)));
        QVERIFY(QDir(folder.path("")).isEmpty());
    }

private:
    static constexpr const char* keepsNoGeometry = ".npy";

    static void addSuffixes(const QString& leftOut = {}) {
        QTest::addColumn<QString>("suffix");
        for (const Writer& writer : writers())
            for (const QString& suffix : writer.suffixes)
                if (suffix != leftOut) QTest::newRow(qPrintable(suffix)) << suffix;
    }

    static QString refusalToWrite(const Volume& volume, const QString& path) {
        try {
            writeVolume(volume, path);
        } catch (const Error& error) {
            return error.what();
        }
        return {};
    }

    /// Damages one file of a written volume at a time. What still opens must be `acceptable`.
    static void damageAtRandom(void (*damage)(QByteArray&, Dice&),
                               bool (*acceptable)(const Volume& whole, const Volume& read)) {
        QFETCH(QString, suffix);
        for (int seed = 0; seed < elementTypeCount; ++seed) {
            Dice dice(seed);
            const Folder folder;
            const QString path = folder.path("v" + suffix);
            writeVolume(randomVolume(dice, static_cast<ElementType>(seed)), path);
            const Volume whole = openVolume(path);
            const Contents contents = contentsOf(folder);
            for (int trial = 0; trial < 25; ++trial) {
                const QString name = dice.pick(contents.keys());
                QByteArray damaged = contents[name];
                damage(damaged, dice);
                folder.write(name, damaged);
                const QString refusal = refusalOf(path);
                const QString context = QString("seed %1, %2 with %3 of %4 bytes: %5")
                                            .arg(seed)
                                            .arg(name)
                                            .arg(damaged.size())
                                            .arg(contents[name].size())
                                            .arg(refusal);
                QVERIFY2(refusal.isEmpty() ? acceptable(whole, openVolume(path)) : isOneLineAbout(path, refusal),
                         qPrintable(context));
                folder.write(name, contents[name]);
            }
        }
    }
};

ADD_SUITE(round_trip, runTests<RoundTripTest>);

} // namespace voxray::round_trip_test

#include "round_trip_test.moc"
