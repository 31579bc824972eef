#include "app/project/files/picture_file.hpp"
#include "app/project/files/private_index.hpp"
#include "app/project/scene_file/fingerprints.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/computed_source.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/disk.hpp"
#include "tests/suite.hpp"

namespace voxray::privacy_test {

QByteArray nrrdOfCubes(const QByteArray& voxels = twoCubes()) {
    return "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 32 32 32\nspacings: 1 1 1\nencoding: raw\n\n" + voxels;
}

QByteArray cubesWithOneMoreVoxel() {
    return twoCubes().replace(5, 1, "\x64");
}

/// A folder to work in, on a machine with an index of its own.
struct Machine {
    Scratch folder, home;

    Outcome run(const QString& arguments) const {
        return runVoxray(folder, arguments, {{"XDG_DATA_HOME", home.path()}});
    }
    QImage rendered(const QString& arguments, const QString& name = "out.png") const {
        return pictureFromVoxray(folder, "render " + arguments + " --size 96x96", name,
                                 {{"XDG_DATA_HOME", home.path()}});
    }
    void receive(const Machine& sender, const QString& name, const QString& as) const {
        QDir(folder.path()).mkpath(QFileInfo(as).path());
        QFile::copy(sender.folder.path(name), folder.path(as));
    }
};

class PrivacyTest : public QObject {
    Q_OBJECT

    Machine own_;
    QImage picture_; ///< Doe/all.png, of a scene with a name in every place that takes one

private Q_SLOTS:
    void initTestCase() {
        QDir(own_.folder.path()).mkdir("Doe");
        own_.folder.write("Doe/Doe-ct.nrrd", nrrdOfCubes());
        own_.folder.write("Doe/Doe-mask.nrrd", nrrdOfCubes(cubesWithOneMoreVoxel()));
        own_.folder.write("Doe/all.voxray", R"({"layer-names": true,
            "volumes": [{"paths": "Doe-ct.nrrd", "unit": "Doe"}, {"paths": "Doe-mask.nrrd"},
                        {"expression": "max(Doe, 2×doe)*e", "operands": {"name": "Doe"}}],
            "layers": [{"name": "Jane Doe"}, {"volume": 3},
                       {"volume": 2, "kind": "labels", "labels": [[100, "red", true, "Doe's tumour"]]}],
            "keyframes": [{"layers": {"name": "Doe before"}}, {"layers": {"name": "Doe after"}}]})");
        picture_ = own_.rendered("Doe/all.voxray", "Doe/all.png");
        QVERIFY(!picture_.isNull());
    }

    void noOutputNamesThePatient() {
        const QString ct = " Doe/Doe-ct.nrrd ";
        QDir(own_.folder.path()).mkdir("outputs");
        const QString movie = "render Doe/all.voxray --size 16x16 --movie keyframes --frames 2 -o outputs/";
        QStringList commands{movie + "frame.png",
                             movie + "movie.mp4",
                             movie + "frame.tif",
                             movie + "frame.jpg",
                             "mesh" + ct + "-o outputs/mesh.stl",
                             "mesh" + ct + "-o outputs/mesh.ply"};
        for (const char* suffix : {"nii", "nhdr", "mhd", "tif", "ome.tif", "zarr", "npy"})
            commands.append("convert" + ct + "-o outputs/volume." + suffix);
        for (const QString& command : commands) VERIFY_SUCCEEDS(own_.run(command));
        const QMap<QString, QByteArray> outputs = treeOf(own_.folder.path("outputs"));
        for (const QString& name : outputs.keys()) QVERIFY2(!outputs[name].contains("Doe"), qPrintable(name));
        for (const char* name : {"Doe/all.png", "outputs/frame_0002.png"}) {
            const QString scene = sceneInPng(own_.folder.path(name));
            VERIFY_CONTAINS(scene, "\"version\":2");
            QVERIFY2(!scene.contains("doe", Qt::CaseInsensitive) && !scene.contains("nrrd"), qPrintable(scene));
        }
    }

    void onItsOwnMachineThePictureOpensWholeFromAnywhere() {
        own_.receive(own_, "Doe/all.png", "far/away.png");
        const QImage again = own_.rendered("far/away.png --keep-paths");
        QCOMPARE(differenceBetween(again, picture_), 0);
        VERIFY_CONTAINS(again.text("VoxrayScene"), "Doe's\\u0020tumour");
        QCOMPARE(again.text("VoxrayScene"), own_.rendered("Doe/all.voxray --keep-paths").text("VoxrayScene"));
    }

    void equalPicturesKeepTheirOwnNames() {
        for (const QString name : {"one", "two"}) own_.rendered("Doe/Doe-ct.nrrd --name " + name, name + ".png");
        VERIFY_CONTAINS(own_.rendered("one.png --keep-paths").text("VoxrayScene"), "\"name\":\"one\"");
    }

    void elsewhereItsVolumesAreFoundBesideItOrNamed() {
        const Machine other;
        other.receive(own_, "Doe/all.png", "in/all.png");
        VERIFY_REFUSES(other.run("render in/all.png -o out.png"), 1, "SCENE VOLUME...");
        other.receive(own_, "Doe/Doe-ct.nrrd", "b.nrrd");
        other.receive(own_, "Doe/Doe-mask.nrrd", "a.nrrd");
        const QImage expected = own_.rendered("Doe/all.voxray --no-layer-names");
        const Outcome named = other.run("render in/all.png b.nrrd a.nrrd --no-layer-names --size 96x96 -o named.tif");
        QCOMPARE(named.errors, "");
        QCOMPARE(differenceBetween(QImage(other.folder.path("named.tif")), expected), 0);
        for (const QString name : {"a.nrrd", "b.nrrd"})
            QFile::rename(other.folder.path(name), other.folder.path("in/" + name));
        const QImage found = other.rendered("in/all.png --no-layer-names --keep-paths");
        QCOMPARE(differenceBetween(found, expected), 0);
        QCOMPARE(QJsonDocument::fromJson(found.text("VoxrayScene").toUtf8())["volumes"][0]["paths"][0], "in/b.nrrd");
    }

    void aVolumeThatDiffersInOneVoxelOrItsSpacingDoesNotPass() {
        const Machine machine;
        machine.folder.write("v.nrrd", nrrdOfCubes());
        machine.rendered("v.nrrd --name Doe", "first.png");
        for (const QByteArray& other :
             {nrrdOfCubes(cubesWithOneMoreVoxel()), nrrdOfCubes().replace("1 1 1", "1 1 2")}) {
            machine.folder.write("v.nrrd", other);
            VERIFY_REFUSES(machine.run("render first.png -o out.png"), 1, "\"v.nrrd\" has changed");
        }
        const Outcome named = machine.run("render first.png v.nrrd --keep-paths --size 8x8 -o out.png");
        VERIFY_SUCCEEDS(named);
        VERIFY_CONTAINS(named.errors, "not the picture's own");
        VERIFY_CONTAINS(sceneInPng(machine.folder.path("out.png")), "\"name\":\"v.nrrd\"");
    }

    void volumesTakeThePlaceOfASceneFilesOwnInOrder() {
        const Machine machine;
        machine.folder.write("a.nrrd", nrrdOfCubes(cubesWithOneMoreVoxel()));
        machine.folder.write("b.bin", twoCubes());
        machine.folder.write("s.voxray",
                             R"({"volumes": [{"paths": "gone.bin", "raw-size": [32, 32, 32], "raw-type": "uint8"},
            {"paths": "gone.bin", "raw-size": [32, 32, 32], "raw-type": "uint8"}], "layers": {"volume": 2}})");
        const auto meanWith = [&](const QString& volumes) {
            return machine.run("info --json s.voxray " + volumes).json()["mean"].toDouble();
        };
        const double sum = 1728 * 100 + 216 * 250;
        QCOMPARE(meanWith("a.nrrd b.bin"), sum / 32768);
        QCOMPARE(meanWith("b.bin a.nrrd"), (sum + 100) / 32768);
        VERIFY_REFUSES(machine.run("info s.voxray a.nrrd b.bin a.nrrd"), 1, "it has 2 volumes, but 3");
    }

    void aReconstructionNamesNoneOfItsFiles() {
        VERIFY_SUCCEEDS(own_.run("project Doe/Doe-ct.nrrd --parallel --pixel 2 --detector 24x20 --views 24 --values "
                                 "attenuation --save-geometry Doe/Doe.txt -o Doe/Doe-views.nrrd"));
        own_.folder.write("Doe/scan.voxray", R"({"volumes": {"paths": "Doe-views.nrrd",
            "reconstruct": {"geometry": "Doe.txt", "like": "Doe-ct.nrrd", "white": "none"}}})");
        const QImage first = own_.rendered("Doe/scan.voxray", "scan.png");
        QVERIFY(first.text("VoxrayScene").contains("geometry") && !first.text("VoxrayScene").contains("Doe"));
        QCOMPARE(differenceBetween(own_.rendered("scan.png"), first), 0);
        const Machine other;
        other.receive(own_, "scan.png", "scan.png");
        for (const QString name : {"-views.nrrd", "-ct.nrrd", ".txt"})
            other.receive(own_, "Doe/Doe" + name, "x" + name);
        QCOMPARE(differenceBetween(other.rendered("scan.png"), first), 0);
    }

    void theIndexIsPrivate() {
        const QString index = own_.home.path("voxray/index/");
        const QStringList entries = treeOf(index).keys();
        QVERIFY(entries.size() > 3);
        for (const QString& entry : entries + QStringList{""}) QCOMPARE(QFile::permissions(index + entry) & 0x77, 0);
    }

    void anIndexThatCannotBeWrittenFailsNoPicture() {
        const Outcome outcome = runVoxray(own_.folder, "render Doe/Doe-ct.nrrd --size 8x8 -o out.png",
                                          {{"XDG_DATA_HOME", own_.folder.path("Doe/all.png")}});
        VERIFY_SUCCEEDS(outcome);
        VERIFY_CONTAINS(outcome.errors, "not remembered");
    }

    void theIndexLosesNothingToConcurrentWritersButIsBounded() {
        const auto add = [](std::size_t number) { addToIndex("test", "key", {{"number", static_cast<int>(number)}}); };
        forEachInParallel(12, add);
        QCOMPARE(lookUpInIndex("test", "key").size(), 12);
        for (std::size_t number = 12; number < 40; ++number) add(number);
        QVERIFY(lookUpInIndex("test", "key").size() <= 17);
    }

    void streamingKeepsTheFingerprint() {
        const QString path = own_.folder.path("Doe/Doe-ct.nrrd");
        const Volume streamed = openVolume(path, {.allowance = {.memoryBytes = 2048}});
        QVERIFY(streamed.source->isStreamed());
        QCOMPARE(fingerprintOf(streamed, {}), fingerprintOf(openVolume(path), {}));
    }

    void aVastVolumeIsOnlySampled() {
        std::size_t voxelsRead = 0;
        const auto filledWith = [&](int value) {
            return computedVolume({.size = glm::ivec3(8192)}, [&, value](const VoxelBox& box) {
                Array voxels(ElementType::UInt8, {static_cast<std::size_t>(box.size.x) * box.size.y * box.size.z});
                std::ranges::fill(voxels.editBytes().span(), static_cast<std::byte>(value));
                if ((voxelsRead += voxels.size()) > 1 << 20) throw Error("too much is read");
                return voxels;
            });
        };
        const OpenOptions onDisk{.staysOnDisk = true};
        const QString fingerprint = fingerprintOf(filledWith(1), onDisk);
        QVERIFY(hasFingerprint(filledWith(1), onDisk, fingerprint));
        QVERIFY(!hasFingerprint(filledWith(2), onDisk, fingerprint));
    }
};

ADD_SUITE(privacy, runTests<PrivacyTest>);

} // namespace voxray::privacy_test

#include "privacy_test.moc"
