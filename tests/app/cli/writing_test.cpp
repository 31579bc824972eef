#include "app/figure/mp4_writer.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/files/mesh_file.hpp"
#include "app/project/files/picture_file.hpp"
#include "app/project/files/surface_file.hpp"
#include "app/project/files/text_file.hpp"
#include "app/project/files/transfer_function_file.hpp"
#include "app/project/scans/geometry_file.hpp"
#include "app/project/scans/slab_files.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/disk.hpp"
#include "tests/suite.hpp"

#include <sys/stat.h>

namespace voxray::writing_test {

using Write = std::function<void(const QString& path)>;

/// By the name of the file that each writes.
const QMap<QString, Write>& allWriters() {
    static const QMap<QString, Write> all = [] {
        const Scratch folder;
        const auto source = openSource({folder.write("cubes_32x32x32_uint8.raw", twoCubes())}, {});
        const Project project = withSources({}, {source});
        const QByteArray pixels = twoCubes();
        const QImage picture(reinterpret_cast<const uchar*>(pixels.constData()), 128, 64, QImage::Format_RGBA8888);
        QMap<QString, Write> made;
        for (const QString& suffix : writtenSuffixes())
            made["volume" + suffix] = [=](const QString& path) { writeVolume(source->volume, path); };
        for (const char* name : {"picture.png", "picture.jpg", "picture.tif"})
            made[name] = [own = picture.copy()](const QString& path) { writePicture(own, path); };
        for (const char* name : {"mesh.stl", "mesh.ply"})
            made[name] = [](const QString& path) {
                writeMesh({.vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .triangles = {{0, 1, 2}}}, path, "mm");
            };
        made["scene.voxray"] = [=](const QString& path) { writeTextFile(path, sceneText(project, path)); };
        made["preset.json"] = [=](const QString& path) { writeTransferFile(project.layers.front(), path); };
        made["surface.json"] = [](const QString& path) {
            writeSurface(unrollingOf({.points = {{0, 0, 0}, {9, 0, 0}}, .reach = {0, 1}})->surface, path);
        };
        made["geometry.txt"] = [](const QString& path) {
            writeGeometry(circularGeometry({100, 150, {8, 8}, {1, 1}}, 12, 0, 30), path);
        };
        made["movie.mp4"] = [own = picture.copy()](const QString& path) {
            Mp4Writer movie(path, {128, 64}, 30);
            movie.add(own);
            movie.finish();
        };
        return made;
    }();
    return all;
}

QString failureOf(const std::function<void()>& work) {
    try {
        work();
        return "none";
    } catch (const Error& error) {
        return error.what();
    }
}

unsigned modeOf(const QString& path) {
    struct stat status {};
    return stat(qPrintable(path), &status) == 0 ? status.st_mode & 07777 : 0;
}

class WritingTest : public QObject {
    Q_OBJECT

    const QString cubes_ = "cubes_32x32x32_uint8.raw";

    static void addWriters() {
        QTest::addColumn<QString>("name");
        for (const QString& name : allWriters().keys()) QTest::newRow(qPrintable(name)) << name;
    }

private Q_SLOTS:
    void aFullDiskLeavesTheOldFileWhole_data() { addWriters(); }
    void aFullDiskLeavesTheOldFileWhole() {
        QFETCH(QString, name);
        const Scratch folder;
        const auto write = [&] { allWriters()[name](folder.path(name)); };
        write();
        const QMap<QString, QByteArray> before = treeOf(folder.path());
        qsizetype longest = 0;
        for (const QByteArray& bytes : before) longest = std::max(longest, bytes.size());
        for (const qsizetype room : {qsizetype{0}, qsizetype{1}, longest / 2, longest - 1}) {
            const QString failure = failureOf([&] {
                const FullDisk disk(room);
                write();
            });
            VERIFY_CONTAINS(failure, name + ": ");
            VERIFY_CONTAINS(failure, "File too large");
            QVERIFY(treeOf(folder.path()) == before);
        }
    }

    void permissionsAndLinksStay_data() { addWriters(); }
    void permissionsAndLinksStay() {
        QFETCH(QString, name);
        const Scratch folder;
        const QString path = folder.path(name), link = folder.path("link-" + name);
        QVERIFY(QFile::link(name, link));
        allWriters()[name](link);
        const unsigned mode = QFileInfo(path).isDir() ? 02750 : 0604;
        QCOMPARE(chmod(qPrintable(path), mode), 0);
        allWriters()[name](link);
        QVERIFY(QFileInfo(link).isSymLink());
        QCOMPARE(modeOf(path), mode);
    }

    void aWriteProtectedFileIsLeftAlone_data() { addWriters(); }
    void aWriteProtectedFileIsLeftAlone() {
        QFETCH(QString, name);
        const Scratch folder;
        const QString path = folder.path(name);
        allWriters()[name](path);
        chmod(qPrintable(path), 0555);
        VERIFY_CONTAINS(failureOf([&] { allWriters()[name](path); }), "write-protected");
        chmod(qPrintable(path), 0755);
    }

    void aFullDiskLeavesNoSlabs() {
        const Scratch folder;
        Volume volume = openVolume(folder.write(cubes_, twoCubes()));
        const QString failure = failureOf([&] {
            const CheckpointedJob pieces({}, folder.path("out.nii"), "slabs");
            const FullDisk disk(32 * 32 * 32 - 1);
            slabsInFiles(volume.info, slabsOf(volume.info, {}), [&](auto&, auto&) { return volume; }, pieces, {});
        });
        VERIFY_CONTAINS(failure, "File too large");
        QCOMPARE(treeOf(folder.path()).keys(), QStringList{cubes_});
    }

    void cancellingLeavesNothing() {
        const Scratch folder;
        const Volume volume = openVolume(folder.write(cubes_, twoCubes()));
        for (const char* name : {"out.zarr", "out.nhdr", "out.nii.gz"})
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     writeVolume(volume, folder.path(name), [](double) { throw Cancelled(); }));
        QCOMPARE(treeOf(folder.path()).keys(), QStringList{cubes_});
    }

    void theProgramSaysThatTheDiskIsFull() {
        const Scratch folder;
        folder.write(cubes_, twoCubes());
        VERIFY_REFUSES(runVoxray(folder, "convert " + cubes_ + " -o out.nii", {}, "prlimit --fsize=999"), 1,
                       "File too large");
        folder.write("to-full", "exec \"$@\" > /dev/full");
        VERIFY_REFUSES(runVoxray(folder, "info " + cubes_, {}, "sh to-full"), 1, "No space left");
    }

    void aMovieThatFfmpegCutShortIsNotTakenForWhole() {
        const Scratch folder;
        folder.write("ffmpeg", "#!/bin/sh\n" + QStandardPaths::findExecutable("ffmpeg").toUtf8() + " \"$@\"\n" +
                                   "truncate -s -1 movie.mp4\n");
        chmod(qPrintable(folder.path("ffmpeg")), 0755);
        folder.write(cubes_, twoCubes());
        const QString old = folder.write("out.mp4", "precious");
        VERIFY_REFUSES(runVoxray(folder, "render " + cubes_ + " --size 16x16 --movie turntable --frames 2 -o out.mp4",
                                 {{"PATH", folder.path() + ':' + qgetenv("PATH")}}),
                       1, "unfinished");
        QCOMPARE(readTextFile(old), "precious");
    }

    void aSignalLeavesNothingBehind_data() {
        QTest::addColumn<int>("signal");
        QTest::addColumn<QString>("arguments");
        const QString zarr = "convert " + cubes_ + " --resize 128x128x1000000 -o out.zarr";
        QTest::newRow("Zarr, Ctrl+C") << SIGINT << zarr;
        QTest::newRow("Zarr, hang-up") << SIGHUP << zarr;
        QTest::newRow("MP4") << SIGTERM
                             << "render " + cubes_ + " --size 16x16 --movie turntable --frames 100000 -o out.mp4";
    }
    void aSignalLeavesNothingBehind() {
        QFETCH(int, signal);
        QFETCH(QString, arguments);
        const Scratch folder;
        folder.write(cubes_, twoCubes());
        const auto entries = [&] { return QDir(folder.path()).entryList(QDir::AllEntries | QDir::Hidden); };
        const QStringList before = entries();
        QProcess program;
        program.setWorkingDirectory(folder.path());
        program.setChildProcessModifier([=] { std::signal(signal, SIG_DFL); }); // a job in the background ignores some
        program.start(QCoreApplication::applicationDirPath() + "/../voxray", arguments.split(' '));
        const auto hasBegun = [&] {
            const QFileInfoList hidden = QDir(folder.path()).entryInfoList({".voxray-*"}, QDir::Dirs | QDir::Hidden);
            return !hidden.isEmpty() && !QDir(hidden.front().filePath()).isEmpty();
        };
        QVERIFY(QTest::qWaitFor(hasBegun, 240'000));
        kill(static_cast<pid_t>(program.processId()), signal);
        QVERIFY(program.waitForFinished(240'000));
        QCOMPARE(program.exitStatus(), QProcess::CrashExit);
        QCOMPARE(entries(), before);
    }
};

ADD_SUITE(writing, runTests<WritingTest>);

} // namespace voxray::writing_test

#include "writing_test.moc"
