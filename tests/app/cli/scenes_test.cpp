#include "app/project/files/picture_file.hpp"
#include "app/project/files/text_file.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "app/project/sources/source_edits.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <QDir>

#include <cmath>

namespace voxray::scenes_test {

class ScenesTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cubes_ = "cubes_32x32x32_uint8.raw ";

    Outcome run(const QString& arguments) const { return runVoxray(folder_, arguments); }

    QImage rendered(const QString& arguments, const QString& name = "out.png") const {
        return pictureFromVoxray(folder_, "render " + arguments + " --size 96x96", name);
    }

    /// The value without the keys that `model` lacks, at any depth.
    static QJsonValue withKeysOf(const QJsonValue& model, const QJsonValue& value) {
        if (value.isObject()) {
            QJsonObject kept;
            for (const QString& key : model.toObject().keys()) kept.insert(key, withKeysOf(model[key], value[key]));
            return kept;
        }
        QJsonArray entries;
        for (const auto& entry : value.toArray()) entries.append(withKeysOf(model[entries.size()], entry));
        return value.isArray() ? entries : value;
    }

    /// With what each keyframe leaves out taken from the state before, as docs/scenes.md says.
    static QJsonObject withWholeKeyframes(QJsonObject scene) {
        const auto overlaid = [](QJsonObject before, const QJsonObject& keys) {
            for (const QString& key : keys.keys()) before.insert(key, keys[key]);
            return before;
        };
        QJsonObject state = scene;
        QJsonArray keyframes;
        for (const auto& keyframe : scene["keyframes"].toArray()) {
            const QJsonArray former = state["layers"].toArray();
            state = overlaid(state, keyframe.toObject());
            QJsonArray layers;
            for (const auto& layer : state["layers"].toArray())
                layers.append(overlaid(former.at(layers.size()).toObject(), layer.toObject()));
            state.insert("layers", layers);
            keyframes.append(state);
        }
        scene.insert("keyframes", keyframes);
        return scene;
    }

    /// With single quotes for double ones.
    void writeJson(const QString& name, QByteArray text) const { folder_.write(name, text.replace('\'', '"')); }

    static QJsonObject sceneIn(const QImage& picture) {
        return QJsonDocument::fromJson(picture.text("VoxrayScene").toUtf8()).object();
    }
    QJsonObject firstLayerWith(const QString& flags) const {
        return sceneIn(rendered(cubes_ + flags))["layers"][0].toObject();
    }

    Project opened(const QByteArray& text) const {
        return readScene(folder_.write("opened.voxray", QByteArray(text).replace('\'', '"')), {}, {}).project;
    }
    Project reopened(const Project& project) const { return opened(sceneText(project, folder_.path("opened.voxray"))); }

    /// Red, green, blue or opacity, for parts 1 to 4, of a layer's transfer function.
    static double partAt(const QJsonObject& layer, int part, double value) {
        const QJsonArray points = layer["points"].toArray();
        for (qsizetype next = 1; next < points.size(); ++next) {
            const QJsonValue from = points[next - 1], to = points[next];
            const double low = from[0].toDouble(), high = to[0].toDouble();
            if (value <= high)
                return std::lerp(from[part].toDouble(), to[part].toDouble(), (value - low) / (high - low));
        }
        return std::nan("");
    }

private Q_SLOTS:
    void initTestCase() { folder_.write(cubes_.trimmed(), twoCubes()); }

    void pngRestoresItsPicture_data() {
        QTest::addColumn<QString>("flags");
        QTest::newRow("plain") << "";
        QTest::newRow("input") << "--raw-spacing 1,2,0.5 --unit um --mode mip --colour-map viridis --scale-bar";
        QTest::newRow("cut")
            << "--clip 16,16,16,1,-1,0 --crop-from 0,0,0.4 --gradient 0,0;20,1 --opacity 0.3 --azimuth 33.3";
        QTest::newRow("shadows") << "--shadows --occlusion --lighting dramatic --light-elevation 12.3";
        QTest::newRow("cinematic") << "--mode cinematic --lighting sunlight --aperture 4 --exposure 0.3";
        QTest::newRow("slices") << "--layout four --slice-tilt 10,0,5 --slab 3 --slice-range 20,120 --show-crosshair "
                                   "--measures 1,2,15,20,9,15 --background white";
        QTest::newRow("layers") << cubes_ + "--kind 2:labels --only-labels 250 --move 2:-9,0,0 --mirror 2:z "
                                            "--preset 1:glass --name 2:Atlas --layer-names";
    }
    void pngRestoresItsPicture() {
        QFETCH(QString, flags);
        const QImage first = rendered(cubes_ + flags, "first.png"), again = rendered("first.png");
        QCOMPARE(differenceBetween(first, again), 0);
        QVERIFY(!sceneIn(first).isEmpty());
        QCOMPARE(sceneIn(again), sceneIn(first));
    }

    void pathsAreRelativeToThePicture_data() {
        QTest::addColumn<QString>("flags");
        QTest::newRow("in the index") << "";
        QTest::newRow("in the picture") << "--keep-paths";
    }
    void pathsAreRelativeToThePicture() {
        QFETCH(QString, flags);
        QDir(folder_.path("moved")).removeRecursively();
        const QByteArray voxels = twoCubes().replace(0, 1, "\1"); // unlike those that the index knows already
        QVERIFY(QDir(folder_.path()).mkpath("study/figures"));
        folder_.write("study/" + cubes_.trimmed(), voxels);
        const QImage first = rendered("study/" + cubes_ + flags, "study/figures/one.png");
        QCOMPARE(sceneIn(first)["volumes"][0]["paths"][0].toString(), flags.isEmpty() ? "" : "../" + cubes_.trimmed());
        QVERIFY(QDir(folder_.path()).rename("study", "moved"));
        QCOMPARE(differenceBetween(rendered("moved/figures/one.png --no-scene"), first), 0);
        QVERIFY(QFile::remove(folder_.path("moved/" + cubes_.trimmed())));
        VERIFY_REFUSES(run("render moved/figures/one.png -o out.png"), 1, "\"../" + cubes_.trimmed() + "\" is missing");
    }

    void pngHoldsASceneLongerThanOneTextMayBe() {
        const QJsonDocument project(QJsonObject{{"name", QString("a:é 🐁").repeated(1'500'000)}});
        QImage picture(1, 1, QImage::Format_RGBA8888);
        picture.fill(Qt::black);
        writePicture(picture, folder_.path("long.png"), project.toJson());
        QVERIFY(QJsonDocument::fromJson(sceneInPng(folder_.path("long.png")).toUtf8()) == project);
    }

    void noSceneLeavesItOut() {
        const QImage picture = rendered(cubes_ + "--no-scene");
        QVERIFY(!picture.isNull());
        QCOMPARE(picture.textKeys(), QStringList());
    }

    void flagsChangeAStoredScene() {
        rendered(cubes_ + "--view left --mode mip", "left.png");
        QCOMPARE(differenceBetween(rendered("left.png --range 0,500"),
                                   rendered(cubes_ + "--view left --mode mip --range 0,500")),
                 0);
    }

    // Between them, the files have every key of version 1. They must never be edited.
    void version1OpensWhole_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"version1.voxray", "version1_computed.voxray", "version1_lit.voxray"})
            QTest::newRow(name) << name;
    }

    void version1OpensWhole() {
        QFETCH(QString, name);
        QFile stored(QFINDTESTDATA(name));
        QVERIFY(stored.open(QIODevice::ReadOnly));
        const QByteArray text = stored.readAll();
        folder_.write("stored.voxray", text);
        const Outcome outcome = run("render stored.voxray --keep-paths --size 32x32 -o out.png");
        VERIFY_SUCCEEDS(outcome);
        QCOMPARE(outcome.errors, "");
        // Its opacity was a density. A range that it left to the data may now be stated.
        QJsonObject expected = QJsonDocument::fromJson(QString(text)
                                                           .replace(R"("opacity")", R"("density")")
                                                           .remove(QRegularExpression(R"("(slice-)?range": null,)"))
                                                           .toUtf8())
                                   .object();
        QVERIFY(expected.contains("volumes"));
        expected.insert("version", 2);
        const QJsonObject saved = withWholeKeyframes(sceneIn(QImage(folder_.path("out.png"))));
        QCOMPARE(withKeysOf(expected, saved).toObject(), expected);
    }

    void handWrittenSceneNeedsOnlyItsVolumes() {
        folder_.write("short.voxray", "\xEF\xBB\xBF{\"Volumes\": [{\"paths\": [\"" + cubes_.trimmed().toUtf8() +
                                          "\"]}],\r\n\"MODE\": \"MIP\", \"view\": \"left\"}\r\n");
        QCOMPARE(
            differenceBetween(rendered("short.voxray --zoom 1"), rendered(cubes_ + "--mode mip --view left --zoom 1")),
            0);
    }

    void handWrittenLayerIsFollowed() {
        writeJson("glass.voxray",
                  "{'volumes': {'paths': '" + cubes_.trimmed().toUtf8() + "'}, 'layers': {'Preset': ' GLASS '}}");
        const QJsonObject layer = sceneIn(rendered("glass.voxray"))["layers"][0].toObject();
        QCOMPARE(layer, firstLayerWith("--preset glass"));
        QVERIFY(layer["points"] != firstLayerWith("")["points"]);
    }

    void handWrittenTargetNeedsNoDistance() {
        const Project project =
            opened("{'volumes': {'paths': '" + cubes_.trimmed().toUtf8() + "'}, 'target': [1, 2, 3]}");
        QVERIFY(project.views.camera.target == glm::dvec3(1, 2, 3));
        QVERIFY(project.views.camera.distance > 20);
    }

    void aUnitThatIsNoLengthIsKept() {
        const Project project = opened("{'volumes': {'paths': '" + cubes_.trimmed().toUtf8() + "'}}");
        QCOMPARE(reopened(withCorrected(project, *project.layers[0].source, {1, 2, 3}, "ppm")).world.unit, "ppm");
    }

    void keyframesOutliveTheLayerThatHadTheirTimepoint() {
        folder_.write("time.nrrd", "NRRD0004\ntype: uchar\ndimension: 4\nsizes: 2 1 1 3\n"
                                   "kinds: domain domain domain time\nencoding: raw\n\nabcdef");
        const Project project = opened("{'volumes': [{'paths': '" + cubes_.trimmed().toUtf8() +
                                       "'}, {'paths': 'time.nrrd'}], "
                                       "'keyframes': {'timepoint': 3, 'layers': [{'volume': 1}, {'volume': 2}]}}");
        QCOMPARE(reopened(project).keyframes.at(0).views->timepoint, 2);
        QCOMPARE(reopened(withoutLayer(project, project.layers[1].id)).keyframes.at(0).views->timepoint, 0);
    }

    void theFocusStaysOnItsVoxel() {
        const QByteArray cubes = "{'paths': '" + cubes_.trimmed().toUtf8() + "', 'unit': ";
        const Project project = opened("{'volumes': [" + cubes + "'mm'}, " + cubes + "'cm'}], 'focus': [10, 20, 30]}");
        QVERIFY(glm::distance(*withoutLayer(project, project.world.anchor).rendering.cinematic.focus, {1, 2, 3}) <
                1e-9);
        const Project corrected = withCorrected(project, *project.layers[0].source, {2, 1, 0.5}, "mm");
        QVERIFY(glm::distance(*corrected.rendering.cinematic.focus, {20, 20, 15}) < 1e-9);
    }

    void whatCouldNotBeOpenedIsNotSaved() {
        const QString path = folder_.write("long.voxray", "precious");
        QVERIFY_THROWS_EXCEPTION(Error, writeTextFile(path, QByteArray(maxTextFileBytes + 1, ' ')));
        QCOMPARE(readTextFile(path), "precious");
    }

    void labelsAreNamedHoweverTheirTableWasSaved() {
        folder_.write("atlas_32x32x32_uint8.raw", twoCubes());
        for (const char* table : {"#No. Name R G B A\n100 0 0 255\n250  3rd-Ventricle  204 182 142 0\n",
                                  "100,,,\r\n\"250\",\"3rd-Ventricle\"\r\n"}) {
            folder_.write("atlas_32x32x32_uint8.txt", table);
            const Project project =
                opened("{'volumes': {'paths': 'atlas_32x32x32_uint8.raw'}, 'layers': {'kind': 'labels'}}");
            QCOMPARE(project.layers[0].labels()->at(1).name, "");
            QCOMPARE(project.layers[0].labels()->at(2).name, "3rd-Ventricle");
        }
    }

    void singleLightsChangeTheirPresetInAnyOrder() {
        writeJson("lit.voxray", "{'volumes': {'paths': '" + cubes_.trimmed().toUtf8() +
                                    "'}, 'light-power': 0.25, 'lighting': 'Sunlight'}");
        const QJsonObject sunlight = sceneIn(rendered(cubes_ + "--lighting sunlight"));
        for (const QString& arguments : {QString("lit.voxray"), cubes_ + "--light-power 0.25 --lighting sunlight"}) {
            const QJsonObject project = sceneIn(rendered(arguments));
            QCOMPARE(project["light-power"], 0.25);
            QCOMPARE(project["light-width"], sunlight["light-width"]);
        }
        QVERIFY(sunlight["light-width"] != sceneIn(rendered(cubes_))["light-width"]);
    }

    void badSceneNamesTheCause_data() {
        QTest::addColumn<QByteArray>("rest");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << QByteArray("'version': 3}") << "newer";
        QTest::newRow("mode") << QByteArray("'mode': 'xray'}") << "\"mode\"";
        QTest::newRow("volume") << QByteArray("'layers': [{'volume': 2}]}") << "\"volume\"";
        QTest::newRow("channel") << QByteArray("'layers': [{'channel': 2}]}") << "no channel 2";
        QTest::newRow("preset") << QByteArray("'layers': [{'preset': 'glas'}]}") << "\"preset\": expected one of";
        QTest::newRow("preset's type") << QByteArray("'layers': [{'preset': 3}]}") << "\"preset\"";
        QTest::newRow("layers") << QByteArray("'layers': ['glass']}") << "\"layers\": expected a list";
        QTest::newRow("keyframes") << QByteArray("'keyframes': 3}") << "\"keyframes\": expected a list";
        QTest::newRow("normal") << QByteArray("'clip': [[1, 2, 3, 0, 0, 0]]}") << "normal";
        QTest::newRow("samples") << QByteArray("'samples': 0}") << "\"samples\"";
        QTest::newRow("lighting") << QByteArray("'lighting': 'disco'}") << "\"lighting\": expected one of";
        QTest::newRow("cut short") << QByteArray("'mode': ") << "JSON";
    }
    void badSceneNamesTheCause() {
        QFETCH(QByteArray, rest);
        QFETCH(QString, cause);
        writeJson("bad.voxray", "{'volumes': [{'paths': ['" + cubes_.trimmed().toUtf8() + "']}], " + rest);
        VERIFY_REFUSES(run("render bad.voxray -o out.png"), 1, cause);
    }

    void levelsMayBeInDeviations() {
        const double mean = (1728 * 100 + 216 * 250) / 32768.0;
        const double deviation = std::sqrt((1728 * 100 * 100 + 216 * 250 * 250) / 32768.0 - mean * mean);
        const QJsonObject layer = firstLayerWith("--threshold 2.5sigma --slice-range=-1sd,3σ");
        QVERIFY(std::abs(layer["iso-value"].toDouble() - (mean + 2.5 * deviation)) < 1e-6);
        QVERIFY(std::abs(layer["slice-range"][0].toDouble() - (mean - deviation)) < 1e-6);
        QVERIFY(std::abs(layer["slice-range"][1].toDouble() - (mean + 3 * deviation)) < 1e-6);
    }

    void slicersVolumePropertyIsNoScene() { QVERIFY(namesSceneFile("a.json") && !namesSceneFile("a.VP.json")); }

    void slicerPropertyIsImported() {
        folder_.write("look.vp", "1\r\n1\r\n0.9\r\n0.1\r\n0.2\r\n10\r\n4 50 0 150 0.8\r\n4 0 0 20 1\r\n"
                                 "8 0 1 0 0 200 0 0.5 1\r\n");
        const QJsonObject layer = firstLayerWith("--raw-spacing 2,2,2 --tf look.vp");
        QCOMPARE(partAt(layer, 4, 100), 0.4);
        QCOMPARE(partAt(layer, 1, 150), 0.25);
        QCOMPARE(partAt(layer, 2, 100), 0.25);
        QCOMPARE(layer["density"], 2); // Slicer's are for a millimetre
        QCOMPARE(layer["gradient"][1], QJsonArray({10, 1}));
        folder_.write("short.vp", "1\n1\n0.9\n0.1\n0.2\n10\n6 50 0 150 0.8\n4 0 0 20 1\n4 0 1 0 0\n");
        VERIFY_REFUSES(run("render " + cubes_ + "--tf short.vp -o out.png"), 1, "opacities");
    }

    void importedColourJumpsWhereOpacityDoes() {
        folder_.write("jump.vp", "1\n1\n0.9\n0.1\n0.2\n10\n6 0 0 200 1 200 0\n2 0 1\n12 0 1 0 0 200 1 0 0 200 0 0 1\n");
        QCOMPARE(firstLayerWith("--tf jump.vp")["points"],
                 QJsonArray({QJsonArray{0, 1, 0, 0, 0}, QJsonArray{200, 1, 0, 0, 1}, QJsonArray{200, 0, 0, 1, 0}}));
    }

    // The expected values are those of VTK 9.1's vtkColorTransferFunction and vtkPiecewiseFunction.
    void paraViewPresetIsImported_data() {
        QTest::addColumn<QList<double>>("at150");
        QTest::addColumn<QList<double>>("at200");
        QTest::newRow("RGB") << QList{0.349, 0.2283, 0.603} << QList{0.468, 0.1575, 0.452};
        QTest::newRow("HSV") << QList{0.3743, 0.174, 0.742} << QList{0.6305, 0.1196, 0.73};
        QTest::newRow("Lab") << QList{0.4665, 0.2539, 0.5962} << QList{0.5806, 0.2032, 0.444};
        QTest::newRow("Diverging") << QList{0.5532, 0.689, 0.9954} << QList{0.8654, 0.8654, 0.8654};
    }
    void paraViewPresetIsImported() {
        QFETCH(QList<double>, at150);
        QFETCH(QList<double>, at200);
        writeJson("look.json", QByteArray("[{'Name': 'x', 'ColorSpace': '") + QTest::currentDataTag() +
                                   "', "
                                   "'RGBPoints': [100, 0.23, 0.299, 0.754, 300, 0.706, 0.016, 0.15], "
                                   "'Points': [100, 0.1, 0.25, 0.4, 300, 0.9, 0.5, 0]}]");
        const QJsonObject layer = firstLayerWith("--tf look.json");
        for (int part = 0; part < 3; ++part) {
            QVERIFY(std::abs(partAt(layer, part + 1, 150) - at150[part]) < 0.003);
            QVERIFY(std::abs(partAt(layer, part + 1, 200) - at200[part]) < 0.003);
        }
        for (const auto& [value, opacity] : {std::pair(125, 0.1077), {150, 0.5}, {225, 0.8923}})
            QVERIFY(std::abs(partAt(layer, 4, value) - opacity) < 0.001);
    }
};

ADD_SUITE(scenes, runTests<ScenesTest>);

} // namespace voxray::scenes_test

#include "scenes_test.moc"
