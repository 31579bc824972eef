// Volumes that stay in their files, and the cache of their pyramids.
#include "app/formats/write_volume.hpp"
#include "compute/pyramid/pyramid.hpp"
#include "compute/volume/boxes.hpp"
#include "tests/app/formats/random_volume.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <csignal>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace voxray::streaming_test {

constexpr glm::ivec3 rampSize{96, 80, 72};

/// Linear, so that each level's values are known.
double rampAt(glm::dvec3 voxel) {
    return 16 * voxel.x + 32 * voxel.y + 64 * voxel.z;
}

Volume rampVolume(double offset = 0) {
    const VolumeInfo info{.type = ElementType::UInt16, .size = rampSize};
    Array voxels(info.type, {info.voxelCount()});
    for (std::size_t index = 0; std::uint16_t & voxel : voxels.edit<std::uint16_t>())
        voxel = static_cast<std::uint16_t>(rampAt(cellIn(rampSize, index++)) + offset);
    return volumeInMemory(info, std::move(voxels));
}

/// By this process so far, from any file.
qint64 bytesReadSoFar() {
    return bytesAt("/proc/self/io").split('\n').front().split(' ').back().toLongLong();
}

void overwrite(const QString& path, qint64 offset, const QByteArray& bytes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadWrite) || !file.seek(offset) || file.write(bytes) < 0) qFatal("cannot change a file");
}

void flipByte(const QString& path, qint64 offset) {
    overwrite(path, offset, QByteArray(1, static_cast<char>(~bytesAt(path).at(offset))));
}

/// Empty if it can be read.
QString refusalToRead(const Volume& volume, const VoxelBox& box) {
    try {
        volume.source->read(box);
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

Volume noiseVolume(glm::ivec3 size, int channels, int timepoints) {
    Dice dice(1);
    return filledAtRandom({.type = ElementType::UInt16, .size = size, .channels = channels, .timepoints = timepoints},
                          dice);
}

bool hasSameField(const Volume& one, const Volume& other, FieldIndex field) {
    const VoxelBox box{.size = one.info.size, .field = field};
    return std::ranges::equal(one.source->read(box).bytes(), other.source->read(box).bytes());
}

/// Of any voxel in the levels, from the ramp's value at its centre. Infinite without levels.
double errorOfLevels(const Pyramid& pyramid, double offset = 0) {
    double largest = pyramid.levels.empty() ? INFINITY : 0;
    for (const Volume& level : pyramid.levels)
        for (std::size_t index = 0; const double value : valuesOf(level)) {
            const glm::dvec4 voxel(cellIn(level.info.size, index++), 1);
            largest = std::max(largest, std::abs(value - offset - rampAt(level.info.worldFromVoxel * voxel)));
        }
    return largest;
}

std::shared_ptr<const Pyramid> pyramidOfFile(const QString& path, std::optional<std::int64_t> cacheBytes = {},
                                             const Progress& progress = {}) {
    return openVolume(path, {.allowance = {200'000, cacheBytes}}).source->pyramid({}, Interpolation::Linear, progress);
}

class StreamingTest : public QObject {
    Q_OBJECT

    Folder folder_;
    QDir cache_{folder_.path("voxray/pyramids")};

    QFileInfoList cached() const {
        return cache_.entryInfoList(QDir::Files | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
    }

    QString written(const QString& name, double offset = 0) const {
        writeVolume(rampVolume(offset), folder_.path(name));
        return folder_.path(name);
    }

private Q_SLOTS:
    void initTestCase() { qputenv("XDG_CACHE_HOME", QFile::encodeName(folder_.path({}))); }
    void init() { cache_.removeRecursively(); }

    void anyBoxEqualsThatOfTheWholeVolume_data() {
        QTest::addColumn<QString>("suffix");
        for (const QString& suffix : writtenSuffixes()) QTest::newRow(qPrintable(suffix)) << suffix;
    }
    void anyBoxEqualsThatOfTheWholeVolume() {
        QFETCH(QString, suffix);
        for (quint32 seed = 0; seed < 24; ++seed) {
            Dice dice(seed);
            const Folder folder;
            const QString path = folder.path("v" + suffix);
            writeVolume(randomVolume(dice, static_cast<ElementType>(seed % 10)), path);
            const Volume whole = openVolume(path), streamed = openStreamed(path);
            QVERIFY(streamed.source->isStreamed() && !whole.source->isStreamed());
            QVERIFY(streamed.info.worldFromVoxel == whole.info.worldFromVoxel &&
                    streamed.info.rescale == whole.info.rescale);
            for (int round = 0; round < 6; ++round) {
                VoxelBox box{.field = {dice.bounded(whole.info.channels), dice.bounded(whole.info.timepoints)}};
                for (int axis = 0; axis < 3; ++axis) {
                    box.origin[axis] = dice.bounded(whole.info.size[axis]);
                    box.size[axis] = 1 + dice.bounded(whole.info.size[axis] - box.origin[axis]);
                }
                QVERIFY2(std::ranges::equal(streamed.source->read(box).bytes(), whole.source->read(box).bytes()),
                         qPrintable(QString::number(seed)));
            }
        }
    }

    void eachLevelHoldsTheMeansOfWhatItCovers() {
        for (const char* name : {"v.nrrd", "v.nii.gz", "v.tif", "v.ome.zarr"})
            QCOMPARE(errorOfLevels(*pyramidOfFile(written(name))), 0);
    }

    void aFileWithItsOwnPyramidIsNotReadForIt() {
        const QString path = written("v.ome.zarr");
        QVERIFY(QFile::resize(path + "/0/0/0/0", 20));
        const Volume volume = openVolume(path, {.allowance = {1 << 20}});
        const std::shared_ptr<const Pyramid> pyramid = volume.source->pyramid({}, Interpolation::Linear, {});
        QCOMPARE(errorOfLevels(*pyramid), 0);
        QVERIFY_THROWS_EXCEPTION(Error, volume.source->read({.size = glm::ivec3(1)}));
    }

    void labelsAreThinnedWithoutNewValues() {
        const Volume volume = openVolume(written("v.ome.zarr"), {.allowance = {1 << 20}});
        const Volume level = volume.source->pyramid({}, Interpolation::Nearest, {})->levels.at(0);
        QCOMPARE(valuesOf(level).first(3), series(3, 0, rampAt({2, 0, 0})));
    }

    void aPyramidIsBuiltOnceUntilItsFileChanges() {
        const QString path = written("v.nhdr");
        pyramidOfFile(path);
        QCOMPARE(cached().size(), 1);
        int reports = 0;
        pyramidOfFile(path, {}, [&](double) { ++reports; });
        QCOMPARE(reports, 2); // one for each file, and none for a slab

        QFile data(folder_.path("v.raw"));
        const QDateTime before = QFileInfo(data).lastModified();
        QVERIFY(data.open(QIODevice::ReadWrite) &&
                data.write(QByteArrayView(rampVolume(7).source->read({.size = rampSize}).bytes()).toByteArray()) > 0);
        QVERIFY(data.flush() && data.setFileTime(before, QFile::FileModificationTime));
        QCOMPARE(errorOfLevels(*pyramidOfFile(path), 7), 0);
        QCOMPARE(cached().size(), 1);
    }

    void aKilledBuildOrACutFileIsBuiltAgain() {
        const QString path = written("v.nrrd");
        const pid_t child = fork();
        if (child == 0) {
            pyramidOfFile(path, {}, [reports = 0](double) mutable { return ++reports == 2 ? std::raise(SIGKILL) : 0; });
            _exit(0);
        }
        int status = 0;
        QVERIFY(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
        QCOMPARE(errorOfLevels(*pyramidOfFile(path)), 0);
        for (const qint64 length : {cached().back().size() - 1, qint64{5000}, qint64{0}}) {
            QVERIFY(QFile::resize(cached().back().filePath(), length));
            QCOMPARE(errorOfLevels(*pyramidOfFile(path)), 0);
        }
    }

    void theCacheKeepsToItsLimit() {
        for (const std::int64_t limit : {6'000'000, 100'000, 0}) {
            cache_.removeRecursively();
            for (int offset = 0; offset < 5; ++offset) {
                const QString path = written(QString("v%1.nii.gz").arg(offset), offset);
                QCOMPARE(errorOfLevels(*pyramidOfFile(path, limit), offset), 0);
                qint64 bytes = 0;
                for (const QFileInfo& entry : cached()) bytes += entry.size();
                QVERIFY(bytes <= limit && (bytes > 0) == (limit > 1'000'000));
            }
        }
    }

    void aDamagedPyramidIsBuiltAgain() {
        const QString path = written("v.nii.gz");
        pyramidOfFile(path);
        const QString file = cached().front().filePath();
        const QByteArray sound = bytesAt(file);
        const std::function<void()> damages[] = {[&] { flipByte(file, 3); },
                                                 [&] { flipByte(file, 10'000); },
                                                 [&] { flipByte(file, sound.size() / 2); },
                                                 [&] { overwrite(file, 8192, QByteArray(8192, '\0')); },
                                                 [&] { overwrite(file, 8192, sound.mid(16'384, 8192)); },
                                                 [&] { QFile::resize(file, 8192); }};
        for (const bool isInUse : {false, true})
            for (const std::function<void()>& damage : damages) {
                if (!isInUse) damage();
                const Volume volume = openVolume(path, {.allowance = {200'000}});
                const std::shared_ptr<const Pyramid> pyramid = volume.source->pyramid({}, Interpolation::Linear, {});
                if (isInUse) damage();
                QVERIFY(hasSameField(volume, rampVolume(), {}));
                QCOMPARE(errorOfLevels(*pyramid), 0);
                QVERIFY(isInUse || bytesAt(file) == sound);
            }
    }

    void aCacheThatIsRemovedWhileInUseDoesNoHarm() {
        const std::shared_ptr<const Pyramid> pyramid = pyramidOfFile(written("v.nrrd"));
        QVERIFY(QFile::resize(cached().front().filePath(), 0) && cache_.removeRecursively());
        QCOMPARE(errorOfLevels(*pyramid), 0);
    }

    void aFullCacheDriveChangesNoAnswer() {
        const Volume series = noiseVolume({20, 20, 20}, 1, 8);
        const QString path = written("v.nii.gz"), seriesPath = folder_.path("series.nii.gz");
        writeVolume(series, seriesPath);
        std::signal(SIGXFSZ, SIG_IGN);
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit tight{30'000, usual.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
        const double error = errorOfLevels(*pyramidOfFile(path));
        const bool isSame = hasSameField(openStreamed(seriesPath), series, {0, 7});
        setrlimit(RLIMIT_FSIZE, &usual);
        QVERIFY(error == 0 && isSame && cached().isEmpty());
    }

    void theCacheIsPrivateWhateverTheUmask() {
        const auto modeOf = [](const QString& path) {
            struct stat status {};
            return stat(QFile::encodeName(path).constData(), &status) == 0 ? status.st_mode & 0777 : 0;
        };
        const QString path = written("v.nrrd");
        QDir(folder_.path("voxray")).removeRecursively();
        const mode_t usual = umask(0);
        QList<unsigned> whileBuilding;
        pyramidOfFile(path, {}, [&](double) {
            for (const QFileInfo& file : cached()) whileBuilding = {modeOf(file.filePath()), modeOf(cache_.path())};
        });
        // As the last version left it.
        chmod(QFile::encodeName(cache_.path()).constData(), 0755);
        const QString old = folder_.write("voxray/pyramids/0123-4567.pyramid", "voxels");
        pyramidOfFile(path);
        umask(usual);
        QCOMPARE(whileBuilding, QList<unsigned>({0600, 0700}));
        QVERIFY(modeOf(cache_.path()) == 0700 && modeOf(folder_.path("voxray")) == 0700 && !QFile::exists(old));
    }

    void aSourceThatChangesIsAnError_data() { anyBoxEqualsThatOfTheWholeVolume_data(); }
    void aSourceThatChangesIsAnError() {
        QFETCH(QString, suffix);
        const QString path = written("v" + suffix);
        const Volume volume = openStreamed(path);
        QCOMPARE(refusalToRead(volume, {.size = rampSize}), "");
        written("v" + suffix, 7);
        QVERIFY(refusalToRead(volume, {.size = rampSize}).contains("has changed"));
    }

    void aChangeInPlaceIsAnErrorThoughItKeepsTheTime() {
        const QString path = written("v.nii");
        const Volume streamed = openStreamed(path), sliced = openVolume(path, {.staysOnDisk = true});
        QFile file(path);
        const QDateTime before = QFileInfo(file).lastModified();
        flipByte(path, 5000);
        QVERIFY(file.open(QIODevice::ReadOnly) && file.setFileTime(before, QFile::FileModificationTime));
        QVERIFY(isOneLineAbout(path, refusalToRead(streamed, {.size = rampSize})));
        QVERIFY(refusalToRead(sliced, {.size = rampSize}).contains("has changed"));
    }

    void aSliceThatIsReplacedIsAnError() {
        const Folder slices;
        for (int z = 0; z < 4; ++z) writeVolume(noiseVolume({8, 8, 1}, 1, 1), slices.path(QString("s%1.tif").arg(z)));
        const Volume volume = openStreamed(slices.path({}));
        writeVolume(noiseVolume({8, 8, 1}, 1, 1), slices.path("s2.tif"));
        QVERIFY(refusalToRead(volume, {.size = {8, 8, 4}}).contains(R"("s2.tif" has changed)"));
    }

    void aChunkThatIsRewrittenOrRemovedIsAnError() {
        const VoxelBox box{{0, 0, 70}, glm::ivec3(1)};
        const QString path = folder_.path("v.ome.zarr"), chunk = path + "/0/1/0/0";
        const std::function<void()> changes[] = {[&] { overwrite(chunk, 0, bytesAt(path + "/0/0/0/0")); },
                                                 [&] { QFile::remove(chunk); },
                                                 [&] { QDir(path + "/0/1").removeRecursively(); }};
        for (const std::function<void()>& change : changes) {
            const Volume volume = openStreamed(written("v.ome.zarr"));
            change();
            QVERIFY(refusalToRead(volume, box).contains("has changed"));
        }
        const Volume volume = openStreamed(written("v.ome.zarr"));
        QFile::remove(chunk);
        QVERIFY_THROWS_EXCEPTION(Error, volume.source->boundsOf(box));
    }

    void aCompressedSeriesIsReadInLinearTime() {
        if (bytesReadSoFar() == 0) QSKIP("this system does not count what is read");
        constexpr int count = 60;
        // Whether it goes backwards, and the room in the cache. NRRD interleaves its channels.
        const std::tuple<QString, int, bool, std::optional<std::int64_t>> cases[] = {
            {"t.nii.gz", 1, false, 0}, {"t.nii.gz", 1, true, {}}, {"c.nii.gz", 20, true, {}}, {"c.nrrd", 20, true, {}}};
        for (const auto& [name, channels, isBackwards, room] : cases) {
            const Volume whole = noiseVolume({32, 32, 16}, channels, count / channels);
            writeVolume(whole, folder_.path(name));
            const qint64 before = bytesReadSoFar();
            const Volume streamed = openVolume(folder_.path(name), {.allowance = {100'000, room}});
            for (int step = 0; step < 2 * count; ++step) {
                const int field = isBackwards ? count - 1 - step / 2 : step / 2;
                QVERIFY(hasSameField(streamed, whole, {field % channels, field / channels}));
            }
            // Once to check or unpack it, and twice as asked.
            QVERIFY2(bytesReadSoFar() - before < 4 * QFileInfo(folder_.path(name)).size(), qPrintable(name));
        }
    }

    void aDamagedUnpackedSeriesIsUnpackedAgain() {
        const Volume whole = noiseVolume({20, 20, 20}, 1, 8);
        writeVolume(whole, folder_.path("t.nii.gz"));
        const Volume streamed = openStreamed(folder_.path("t.nii.gz"));
        QVERIFY(hasSameField(streamed, whole, {}));
        flipByte(cached().front().filePath(), cached().front().size() - 5000);
        QVERIFY(hasSameField(streamed, whole, {0, 7}));
    }

    void aPartOfADamagedGzipFileIsRefusedLikeTheWhole() {
        for (const int timepoints : {1, 8}) {
            const QString path = folder_.path("t.nii.gz");
            writeVolume(noiseVolume({20, 20, 20}, 1, timepoints), path);
            flipByte(path, QFileInfo(path).size() - 6);
            for (const std::int64_t room : {0, 1 << 30})
                QVERIFY(refusalToRead(openVolume(path, {.allowance = {0, room}}), {.size = {5, 5, 5}}).contains("CRC"));
        }
    }

    void aFileThatIsCutLaterIsNamed() {
        const QString path = written("v.nrrd");
        const Volume volume = openStreamed(path);
        QVERIFY(QFile::resize(path, 5000));
        try {
            valuesOf(volume);
            QFAIL("it was read");
        } catch (const Error& error) {
            QVERIFY2(isOneLineAbout(path, error.what()), error.what());
        }
    }
};

ADD_SUITE(streaming, runTests<StreamingTest>);

} // namespace voxray::streaming_test

#include "streaming_test.moc"
