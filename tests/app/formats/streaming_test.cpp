// Volumes that stay in their files, and the cache of their pyramids.
#include "app/formats/write_volume.hpp"
#include "compute/pyramid/pyramid.hpp"
#include "compute/volume/boxes.hpp"
#include "tests/app/formats/random_volume.hpp"
#include "tests/app/formats/support.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <csignal>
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
        // A mark among the levels shows that the cached ones are used.
        QFile file(cached().front().filePath());
        QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(10'000) && file.write("\xff\xff") == 2 && file.flush());
        QVERIFY(errorOfLevels(*pyramidOfFile(path)) > 1000);

        QFile data(folder_.path("v.raw"));
        const QDateTime before = QFileInfo(data).lastModified();
        QTest::qSleep(10);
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
