#include "app/formats/open_volume.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/files/picture_file.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <glm/vec3.hpp>

namespace voxray::label_maps_test {

using Table = QList<QMap<QString, QString>>;

class LabelMapsTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }

    /// A NRRD of 16³ voxels.
    template <class T, class ValueAt> void write(const QString& name, const QByteArray& type, ValueAt valueAt) const {
        QByteArray bytes =
            "NRRD0004\ntype: " + type + "\ndimension: 3\nsizes: 16 16 16\nendian: little\nencoding: raw\n\n";
        for (int index = 0; index < 16 * 16 * 16; ++index) {
            const auto value = static_cast<T>(valueAt(glm::ivec3(index % 16, index / 16 % 16, index / 256)));
            bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        }
        folder_.write(name, bytes);
    }

    Table stats(const QString& arguments) const {
        const Outcome outcome = run("stats " + arguments);
        if (outcome.status != 0) qWarning("%s", qPrintable(outcome.errors));
        const QStringList lines = outcome.out.split('\n', Qt::SkipEmptyParts), titles = lines.value(0).split('\t');
        Table table;
        for (const QString& line : lines.mid(1)) {
            QMap<QString, QString>& row = table.emplace_back();
            for (qsizetype column = 0; column < titles.size(); ++column)
                row[titles[column]] = line.section('\t', column, column);
        }
        return table;
    }

    static QStringList columnOf(const Table& table, const QString& title) {
        QStringList cells;
        for (const QMap<QString, QString>& row : table) cells.append(row[title]);
        return cells;
    }

    static bool isInBox(glm::ivec3 v) { return std::min({v.x, v.y, v.z}) >= 4 && std::max({v.x, v.y, v.z}) < 12; }

private Q_SLOTS:
    void initTestCase() {
        // Its mean over whole rows of the box is 10 × 7.5 + the mean of x.
        write<std::int16_t>("scan.nrrd", "short",
                            [](glm::ivec3 v) { return v.x + 10 * v.y + 200 * ((v.x + v.z) % 2) - 100; });
        write<std::uint8_t>("atlas.nrrd", "uchar", [](glm::ivec3 v) { return !isInBox(v) ? 0 : v.x < 8 ? 3 : 41; });
        folder_.write("atlas.txt", "3 Rib 1\n41 Thalamus, left\n");
    }

    void aLabelMapAloneListsItsLabels() {
        const Table table = stats("atlas.nrrd");
        QCOMPARE(columnOf(table, "Region"), QStringList({"Rib 1", "Thalamus, left"}));
        QCOMPARE(columnOf(table, "Voxels"), QStringList({"256", "256"}));
        QCOMPARE(columnOf(table, "Mean"), QStringList({"", ""}));
    }

    void labelsGoOverTheirImageInEitherOrderAndAnyFormat() {
        for (const QString name : {"scan.tif", "scan.ome.zarr", "scan.nii"})
            VERIFY_SUCCEEDS(run("convert scan.nrrd -o " + name));
        VERIFY_SUCCEEDS(run("convert atlas.nrrd -o regions.tif"));
        for (const char* inputs : {"scan.nrrd atlas.nrrd", "atlas.nrrd scan.nrrd", "scan.tif regions.tif",
                                   "scan.ome.zarr atlas.nrrd", "scan.nii atlas.nrrd atlas.txt"})
            QCOMPARE(columnOf(stats(inputs), "Mean"), QStringList({"82.5", "80.5", "84.5"}));
    }

    void everyVolumeThatIsNamedIsMeasuredUnderItsOwnName() {
        write<float>("other.nrrd", "float", [](glm::ivec3 v) { return v.z + 0.25; });
        const Table table = stats("scan.nrrd other.nrrd atlas.nrrd");
        QCOMPARE(columnOf(table, "Values of"), QStringList(3, "scan.nrrd") + QStringList(3, "other.nrrd"));
        QCOMPARE(columnOf(table, "Mean").mid(3), QStringList(3, "7.75"));
        QCOMPARE(columnOf(stats("scan.nrrd other.nrrd --layer 1"), "Values of"), QStringList{"scan.nrrd"});
        VERIFY_REFUSES(run("info scan.nrrd other.nrrd"), 1, "several volumes");
    }

    void layersAreInTheOrderInWhichFilesAndFoldersAreNamed() {
        for (const QString name : {"first.nii", "second.zarr", "third.nii"})
            VERIFY_SUCCEEDS(run("convert scan.nrrd -o " + name));
        QCOMPARE(columnOf(stats("first.nii second.zarr third.nii --layer 2"), "Values of"), QStringList{"second.zarr"});
    }

    void aHeadersDataFileIsNoSecondVolumeButItsMaskIs() {
        VERIFY_SUCCEEDS(run("convert scan.nrrd -o pair.mhd"));
        VERIFY_SUCCEEDS(run("convert atlas.nrrd -o pair.mask.nrrd"));
        QCOMPARE(columnOf(stats("pair.mhd pair.raw pair.mask.nrrd"), "Label"), QStringList({"", "3", "41"}));
    }

    void aMaskWithoutGeometryLiesOnItsImage() {
        QFile scan(folder_.path("scan.nrrd"));
        QVERIFY(scan.open(QIODevice::ReadOnly));
        folder_.write("placed.nrrd",
                      scan.readAll().replace("encoding:", "space: RAS\nspace origin: (90,-20,7)\nspace directions: "
                                                          "(0,0.3,0.4) (2,0,0) (0,-4,3)\nencoding:"));
        VERIFY_SUCCEEDS(run("render placed.nrrd atlas.nrrd --size 16x16 -o placed.png"));
        for (const char* inputs : {"placed.nrrd atlas.nrrd", "placed.png"}) {
            const Table table = stats(inputs);
            QCOMPARE(columnOf(table, "Mean"), QStringList({"82.5", "80.5", "84.5"}));
            QCOMPARE(table.back()["Volume (mm³)"].toDouble(), 256 * 0.5 * 2 * 5);
        }
    }

    void filesOfOneNameAreToldApartByTheirFolders() {
        for (const QString name : {"pre", "post"}) {
            QVERIFY(QDir(folder_.path()).mkdir(name));
            QVERIFY(QFile::copy(folder_.path("scan.nrrd"), folder_.path(name + "/t1.nrrd")));
        }
        QCOMPARE(columnOf(stats("pre/t1.nrrd post/t1.nrrd"), "Values of"),
                 QStringList({"post/t1.nrrd", "pre/t1.nrrd"}));
    }

    void aFilesChannelsAndTimeStepAreUsed() {
        VERIFY_SUCCEEDS(run("calc stack_time(stack_channels(a,-a),stack_channels(a,a)) a=scan.nrrd -o plain.nrrd"));
        Volume volume = openVolume(folder_.path("plain.nrrd"));
        volume.info.timeStep = 2.5;
        volume.info.semantics.unit = "kBq/ml";
        volume.info.semantics.channels = {{"GFP", glm::dvec3(0, 1, 0), ValueRange{-20, 70}},
                                          {"mCherry", glm::dvec3(1, 0, 1)}};
        writeVolume(volume, folder_.path("stated.nrrd"));
        VERIFY_SUCCEEDS(run("render stated.nrrd --size 16x16 --keep-paths -o stated.png"));
        const QJsonDocument scene = QJsonDocument::fromJson(sceneInPng(folder_.path("stated.png")).toUtf8());
        QCOMPARE(scene["time-step"], 2.5);
        QCOMPARE(scene["layers"][0]["name"], "GFP");
        QCOMPARE(scene["layers"][0]["slice-range"], QJsonArray({-20, 70}));
        QCOMPARE(scene["layers"][1]["colour"], QJsonArray({1, 0, 1}));
        QCOMPARE(columnOf(stats("stated.nrrd"), "Unit of values"), QStringList(2, "kBq/ml"));
    }

    void aTableBesideALabelMapGoesAlongWithIt() {
        for (const QString command :
             {"convert atlas.nrrd -o named.seg.nrrd", "convert atlas.nrrd --crop 2:,:,: -o named.nii",
              "calc resample(m,a) m=atlas.nrrd a=scan.nrrd -o named.ome.zarr"}) {
            VERIFY_SUCCEEDS(run(command));
            QCOMPARE(columnOf(stats(command.section(' ', -1)), "Region"), QStringList({"Rib 1", "Thalamus, left"}));
        }
    }

    void aChannelOfLabelsIsNeitherAveragedSilentlyNorInterpolated() {
        VERIFY_SUCCEEDS(run("calc stack_channels(1.0*a,1.0*m) a=scan.nrrd m=atlas.nrrd -o both.nrrd"));
        VERIFY_CONTAINS(run("stats both.nrrd").errors, "--kind 2:labels");
        QCOMPARE(stats("both.nrrd --channel 1").size(), 1);
        VERIFY_SUCCEEDS(run("convert both.nrrd --resample 0.7 -o finer.nrrd"));
        QCOMPARE(columnOf(stats("finer.nrrd --kind 2:labels"), "Label"), QStringList({"", "3", "41"}));
    }

    void numbersThatAreNamesJoinNoPictures() {
        for (const QString name : {"cd4.tif", "cd8.tif", "z4.tif", "z8.tif"})
            VERIFY_SUCCEEDS(run("convert scan.nrrd --crop :,:,:1 -o " + name));
        for (const QString name : {"T1.tif", "T2.tif"}) VERIFY_SUCCEEDS(run("convert scan.nrrd -o " + name));
        QCOMPARE(columnOf(stats("cd4.tif cd8.tif"), "Values of"), QStringList({"cd8.tif", "cd4.tif"}));
        QCOMPARE(columnOf(stats("T1.tif T2.tif"), "Values of"), QStringList({"T2.tif", "T1.tif"}));
        QCOMPARE(columnOf(stats("z4.tif z8.tif"), "Voxels"), QStringList{"512"});
    }

    void aPaddedScanIsMeasuredWithoutItsPaddingAndFoundBesideItsPicture() {
        write<std::int16_t>("round.nrrd", "short",
                            [](glm::ivec3 v) { return v.x == 0 ? -3024 : 10 * v.x + v.y - 1010; });
        Volume scan = openVolume(folder_.path("round.nrrd"));
        scan.info.semantics.padding = {-3024, -3024};
        QVERIFY(QDir(folder_.path()).mkdir("padded"));
        writeVolume(scan, folder_.path("padded/ct.nrrd"));
        QCOMPARE(columnOf(stats("padded/ct.nrrd"), "Mean"), QStringList{"-922.5"});
        VERIFY_SUCCEEDS(run("render padded/ct.nrrd --size 16x16 -o padded/ct.png"));
        VERIFY_SUCCEEDS(runVoxray(folder_, "stats padded/ct.png", {{"XDG_DATA_HOME", folder_.path("elsewhere")}}));
    }

    void framesSpareTheSlicesThatWereNotNamed() {
        for (const QString name : {"s_0001.tif", "s_0005.tif", "s_0006.tif"})
            VERIFY_SUCCEEDS(run("convert scan.nrrd --crop :,:,:1 -o " + name));
        VERIFY_REFUSES(run("render s_0005.tif s_0006.tif --movie turntable --frames 2 -o s.tif"), 1, "another slice");
    }

    void aBackgroundOfMinusOneLeavesZeroALabel() {
        write<std::int8_t>("clusters.nrrd", "int8", [](glm::ivec3 v) { return isInBox(v) ? v.x / 8 : -1; });
        QCOMPARE(columnOf(stats("clusters.nrrd"), "Label"), QStringList({"0", "1"}));
    }

    void labelNumbersAreNeverMeasuredSilently() {
        write<std::uint8_t>("speckles.nrrd", "uchar", [](glm::ivec3 v) { return (v.x + v.y + v.z) % 4; });
        VERIFY_CONTAINS(run("stats scan.nrrd speckles.nrrd").errors, "--kind 2:labels");
        QCOMPARE(run("stats scan.nrrd speckles.nrrd --kind 2:values").errors, "");
        QCOMPARE(columnOf(stats("atlas.nrrd atlas.nrrd"), "Mean"), QStringList(4, ""));
    }

    void aFlagForValuesMeansValues() {
        const auto picture = [&](const QString& flags) {
            return pictureFromVoxray(folder_, "render atlas.nrrd --size 48x48 " + flags, "picture.png");
        };
        QCOMPARE(differenceBetween(picture(""), picture("--kind labels")), 0);
        for (const QString flag : {"--mode mip", "--preset glow"}) {
            QCOMPARE(differenceBetween(picture(flag), picture("--kind values " + flag)), 0);
            QVERIFY(differenceBetween(picture(flag), picture("--kind labels " + flag)) > 20);
        }
        QCOMPARE(differenceBetween(picture("--mode mip --only-labels 3"),
                                   picture("--kind labels --mode mip --only-labels 3")),
                 0);
    }

    void resamplingMakesNoNewLabels() {
        for (const QString command :
             {"convert atlas.nrrd --resample 0.7", "convert atlas.nrrd --resize 5x5x5 --type float32",
              "calc a a=atlas.nrrd --resample 1.5"}) {
            VERIFY_SUCCEEDS(run(command + " -o resampled.nii"));
            QCOMPARE(columnOf(stats("resampled.nii"), "Label"), QStringList({"3", "41"}));
        }
        VERIFY_SUCCEEDS(run("convert scan.nrrd --resample 0.7 -o fine.nrrd"));
        VERIFY_SUCCEEDS(run("calc resample(m,a) m=atlas.nrrd a=fine.nrrd -o resampled.nii"));
        QCOMPARE(columnOf(stats("resampled.nii --kind labels"), "Label"), QStringList({"3", "41"}));

        folder_.write("slant.json",
                      R"({"degree": 1, "control_points": [[[0, 0, 5], [15, 0, 9]], [[0, 15, 5], [15, 15, 9]]]})");
        VERIFY_SUCCEEDS(run("reformat atlas.nrrd --surface slant.json --size 50x50 --slab 3 -o resampled.nii"));
        QCOMPARE(columnOf(stats("resampled.nii"), "Label"), QStringList({"3", "41"}));

        VERIFY_SUCCEEDS(run("convert atlas.nrrd --resize 1x1x1 --type float32 --linear -o mean.nrrd"));
        QCOMPARE(run("info --json mean.nrrd").json()["mean"].toDouble(), 256 * (3 + 41) / 4096.0);
    }

    void longIdsStayExactEverywhere() {
        write<std::uint64_t>("cells.nrrd", "uint64",
                             [](glm::ivec3 v) { return isInBox(v) ? 864691135000000001ULL + v.x / 8 : 0; });
        const QStringList ids{"864691135000000001", "864691135000000002"};
        QCOMPARE(columnOf(stats("cells.nrrd"), "Label"), ids);
        VERIFY_SUCCEEDS(run("convert cells.nrrd --resample 2 -o coarse.nii"));
        QCOMPARE(columnOf(stats("coarse.nii"), "Label"), ids);
        VERIFY_SUCCEEDS(run("calc resample_nearest(m,a) m=coarse.nii a=scan.nrrd -o back.nrrd"));
        QCOMPARE(columnOf(stats("back.nrrd"), "Label"), ids);

        VERIFY_SUCCEEDS(
            run("render cells.nrrd --size 32x32 --labels \"" + ids[1] + ",red,true,7, or 8\" -o cells.png"));
        QCOMPARE(columnOf(stats("cells.png"), "Region"), QStringList({"Label " + ids[0], "7, or 8"}));

        VERIFY_SUCCEEDS(run("mesh cells.nrrd -o both.stl"));
        VERIFY_SUCCEEDS(run("mesh cells.nrrd --only-labels " + ids[0] + " -o one.stl"));
        QVERIFY(QFile(folder_.path("one.stl")).size() < QFile(folder_.path("both.stl")).size());
    }
};

ADD_SUITE(label_maps, runTests<LabelMapsTest>);

} // namespace voxray::label_maps_test

#include "label_maps_test.moc"
