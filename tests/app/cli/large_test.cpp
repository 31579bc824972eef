// The commands under a memory limit, and as the ranks of a cluster.
#include "tests/app/cli/program.hpp"
#include "tests/app/scan_files.hpp"
#include "tests/suite.hpp"

#include <QDateTime>
#include <QDirIterator>

namespace voxray::large_test {

class LargeTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString movie_ = "render a.nrrd --movie turntable --frames 5 --size 64x48 --no-scene -o ",
                  scan_ = "reconstruct views.nrrd --geometry matrices.txt --grid 50x50x40 -o ";

    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }

    Outcome runRanks(int ranks, const QString& arguments) const {
        return runVoxray(
            folder_, arguments, {},
            QString(
                "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca pml ob1 -n %1")
                .arg(ranks));
    }

    /// Of a file, or of all files in a folder with their names. Empty if there is none.
    QMap<QString, QByteArray> contentsOf(const QString& name) const {
        QMap<QString, QByteArray> contents;
        const auto add = [&](const QString& path) {
            if (QFile file(path); file.open(QIODevice::ReadOnly))
                contents[path.mid(folder_.path(name).size())] = file.readAll();
        };
        add(folder_.path(name));
        for (QDirIterator files(folder_.path(name), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();)
            add(files.next());
        return contents;
    }

    bool areEqual(const QString& one, const QString& other) const {
        return !contentsOf(one).isEmpty() && contentsOf(one) == contentsOf(other);
    }

    QStringList leftOvers() const {
        return QDir(folder_.path()).entryList({"*.unfinished-*", ".voxray-*"}, QDir::Dirs | QDir::Hidden);
    }

    static bool hasMpi() {
#ifdef VOXRAY_HAS_MPI
        return true;
#else
        return false;
#endif
    }

private Q_SLOTS:
    void initTestCase() {
        const VolumeInfo grid{.type = ElementType::Int16, .size = {70, 66, 150}, .channels = 2};
        writeVolume(noise(grid, -900, 900), folder_.path("a.nrrd"));
        writeVolume(noise({.type = ElementType::Float32, .size = grid.size}, 1, 2, 2), folder_.path("b.nii.gz"));
        const Rig rig{{72, 40}, evenDegrees(60, 6)};
        writeVolume(rig.scan().projections, folder_.path("views.nrrd"));
        folder_.write("matrices.txt", tableOf(rig.geometry()).toUtf8());
    }

    void aSizeMayBeSpeltInManyWays() {
        for (const char* size : {"1M", "1m", "1MB", "1MiB", "\"1 mb\"", "1024K", "1048576", "0.0009765625G"})
            VERIFY_CONTAINS(run(QString("calc \"fft(a)\" a=b.nii.gz -o x.nrrd --memory-limit ") + size).errors,
                            "where 1.0 MB must do");
        for (const char* size : {"512", "1,5G", "-1G", "M", "1X", "9999999999T"})
            VERIFY_REFUSES(run(QString("info a.nrrd --memory-limit ") + size), 2, "such as 512M");
    }

    void infoAndConvertGiveTheSame() {
        for (const QString file : {"a.nrrd", "b.nii.gz"}) {
            const Outcome whole = run("info --json " + file);
            VERIFY_SUCCEEDS(whole);
            QCOMPARE(run("info --json --memory-limit 100K " + file).out, whole.out);
            for (const QString rest : {".ome.zarr", ".nrrd --resample 1.7 --crop 3:60,:,5: --type uint8"}) {
                VERIFY_SUCCEEDS(run("convert " + file + " -o whole" + rest));
                VERIFY_SUCCEEDS(run("convert --memory-limit 100K " + file + " -o part" + rest));
                QVERIFY(areEqual("whole" + rest.section(' ', 0, 0), "part" + rest.section(' ', 0, 0)));
            }
        }
    }

    void pointwiseCalculationsAndReductionsStream() {
        const QString inputs = "\" a=a.nrrd b=b.nii.gz", limited = inputs + " --memory-limit 400K";
        for (const QString expression : {"sum(a * b + z)", "max(a / b)", "mean(a > 100)", "std(b)"}) {
            const Outcome streamed = run("calc \"" + expression + limited);
            VERIFY_SUCCEEDS(streamed);
            const double whole = run("calc \"" + expression + inputs).out.toDouble();
            VERIFY_NEAR(streamed.out.toDouble() / whole, 1, 1e-6);
        }
        const QString volume = "calc \"(a - min(a)) * b + x * z";
        VERIFY_SUCCEEDS(run(volume + inputs + " -o whole.nrrd"));
        VERIFY_SUCCEEDS(run(volume + limited + " -o part.nrrd"));
        QVERIFY(areEqual("whole.nrrd", "part.nrrd"));
        VERIFY_SUCCEEDS(run("calc \"median(b, 2)" + inputs + " -o whole.nrrd"));
        VERIFY_SUCCEEDS(run("calc \"median(b, 2)" + limited + " -o part.nrrd"));
        QVERIFY(areEqual("whole.nrrd", "part.nrrd"));
        VERIFY_CONTAINS(run("calc \"fft(b)" + limited + " -o x.nrrd").errors, "needs at least");
    }

    void aReconstructionInSlabsIsTheWholeOne() {
        VERIFY_SUCCEEDS(run(scan_ + "whole.nrrd"));
        VERIFY_SUCCEEDS(run(scan_ + "part.nrrd --memory-limit 350K"));
        QVERIFY(areEqual("whole.nrrd", "part.nrrd"));
        VERIFY_CONTAINS(run(scan_ + "never.nrrd --grid 8000x8000x60000 --voxel 0.001").errors, "its drive has");
        QCOMPARE(leftOvers(), QStringList());
    }

    void aScenesVolumesKeepToTheLimit() {
        const QImage whole = pictureFromVoxray(folder_, "render b.nii.gz --mode mip --size 64x48", "scene.png");
        QVERIFY(differenceBetween(
                    whole, pictureFromVoxray(folder_, "render scene.png --size 64x48 --memory-limit 1M --cache-limit 0",
                                             "again.png")) <= 2);
        folder_.write(
            "filtered.voxray",
            R"j({"volumes": [{"paths": "b.nii.gz"}, {"expression": "piece_size(a)", "operands": {"name": "a", "volume": 1}}]})j");
        VERIFY_REFUSES(run("info filtered.voxray --memory-limit 1M --cache-limit 0"), 1, "needs at least");
    }

    void twoRanksGiveWhatOneProcessGives() {
        if (!hasMpi()) QSKIP("this build has no MPI");
        const std::pair<QString, QString> jobs[] = {{movie_, "turn.mp4"},
                                                    {scan_, "scan.nrrd"},
                                                    {scan_, "scan.ome.zarr"},
                                                    {"convert a.nrrd -o ", "a.ome.zarr"},
                                                    {"convert a.nrrd -o ", "a.nii"}};
        for (const auto& [job, name] : jobs) {
            const Outcome alone = run(job + "one-" + name), together = runRanks(2, job + "two-" + name);
            VERIFY_SUCCEEDS(together);
            QCOMPARE(together.errors.count("voxray: "), alone.errors.count("voxray: "));
            QVERIFY2(areEqual("one-" + name, "two-" + name), qPrintable(name));
        }
        QCOMPARE(leftOvers(), QStringList());
    }

    void aFailedRankFailsTheJobAndARerunKeepsItsPieces() {
        if (!hasMpi()) QSKIP("this build has no MPI");
        VERIFY_SUCCEEDS(run(movie_ + "one.png"));
        const auto failAtFourth = [&] {
            QFile::remove(folder_.path("two_0004.png"));
            QDir(folder_.path()).mkdir("two_0004.png");
            const Outcome failed = runRanks(2, movie_ + "two.png");
            QDir(folder_.path()).rmdir("two_0004.png");
            folder_.write("two_0002.png", "as it was left");
            return failed.status == 1 && failed.errors.contains("two_0004.png: cannot write it");
        };
        QVERIFY(failAtFourth());
        VERIFY_SUCCEEDS(runRanks(3, movie_ + "two.png --memory-limit 1G"));
        QCOMPARE(contentsOf("two_0002.png").first(), "as it was left");
        for (const QString frame : {"_0001.png", "_0003.png", "_0004.png", "_0005.png"})
            QVERIFY(areEqual("one" + frame, "two" + frame));

        // Not so once an input has changed.
        QVERIFY(failAtFourth());
        folder_.write("a.nrrd", contentsOf("a.nrrd").first());
        VERIFY_SUCCEEDS(runRanks(2, movie_ + "two.png"));
        QVERIFY(areEqual("one_0002.png", "two_0002.png"));
        QCOMPARE(leftOvers(), QStringList());
    }

    void aZarrAppearsOnlyWhenARerunHasFinishedIt() {
        if (!hasMpi()) QSKIP("this build has no MPI");
        VERIFY_SUCCEEDS(run("convert b.nii.gz -o b.ome.zarr"));
        // The last slab cannot be read at first.
        const QString chunk = folder_.path("b.ome.zarr/0/2/0/0");
        QVERIFY(QFile::copy(chunk, folder_.path("chunk")) && QFile::resize(chunk, 30));
        const QString job = "convert b.ome.zarr --memory-limit 1M -o copy.ome.zarr";
        const Outcome failed = runRanks(2, job);
        VERIFY_CONTAINS(failed.errors, "damaged");
        QVERIFY(failed.status == 1 && !QFile::exists(folder_.path("copy.ome.zarr")));
        QCOMPARE(leftOvers(), QStringList{"copy.ome.zarr.unfinished-chunks"});
        QVERIFY(QFile::remove(chunk) && QFile::copy(folder_.path("chunk"), chunk));
        VERIFY_SUCCEEDS(runRanks(2, job));
        QVERIFY(areEqual("b.ome.zarr", "copy.ome.zarr"));
        QCOMPARE(leftOvers(), QStringList());
    }
};

ADD_SUITE(large, runTests<LargeTest>);

} // namespace voxray::large_test

#include "large_test.moc"
