#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "app/project/settings/project_settings.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/suite.hpp"

#include <random>

namespace voxray::keyframes_test {

class KeyframesTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    Project opened(const QByteArray& text) const {
        return readScene(folder_.write("opened.voxray", text), {}, {}).project;
    }
    QByteArray saved(const Project& project) const { return sceneText(project, folder_.path("opened.voxray")); }

    Project cubesWithLabels() const {
        return opened(R"({"volumes": [{"paths": ["cubes_32x32x32_uint8.raw"]}],
                          "layers": [{"volume": 1, "kind": "values"}, {"volume": 1, "kind": "labels"}]})");
    }

    static void changeAtRandom(Project& project, std::mt19937& random) {
        Layer &values = project.layers[0], &labels = project.layers[1];
        const double share = static_cast<double>(random() % 8 + 1) / 8;
        switch (random() % 12) {
        case 0: project.views.camera.azimuthDegrees = 90 * share; break;
        case 1: project.views.camera.side = share > 0.5 ? Side::Left : Side::Anterior; break;
        case 2: project.rendering.mode = share > 0.5 ? Mode::Maximum : Mode::Composite; break;
        case 3: project.rendering.lighting.rig = rigPresets()[random() % rigPresets().size()].rig; break;
        case 4: project.rendering.lighting.rig.skyPower = share; break;
        case 5: project.cuts.planes.assign(random() % 3, ClipPlane{{share, 2, 3}, {0, 0, 1}}); break;
        case 6: findSetting(layerSettings(), "preset")->set(values, share > 0.5 ? "glass" : "glow"); break;
        case 7: values.appearance.transfer = TransferFunction({{10, {1, 0, 0}, 0}, {200, {0, 1, 0}, share}}); break;
        case 8: values.appearance.window = share > 0.5 ? std::optional(ValueRange{0, 80 * share}) : std::nullopt; break;
        case 9: changeLabels(labels, [&](Label& label) { label.isVisible = random() % 2 == 0; }); break;
        case 10: changeLabels(labels, [&](Label& label) { label.name = random() % 2 == 0 ? "Rib 1" : ""; }); break;
        default: labels.placement.shift.x = share;
        }
    }

private Q_SLOTS:
    void initTestCase() { folder_.write("cubes_32x32x32_uint8.raw", twoCubes()); }

    void eachKeyframeOpensAsItWasSaved() {
        std::mt19937 random(16);
        Project project = cubesWithLabels();
        std::vector<QByteArray> states;
        for (int keyframe = 0; keyframe < 200; ++keyframe) {
            for (unsigned count = random() % 4; count > 0; --count) changeAtRandom(project, random);
            addKeyframe(project.keyframes, project);
            states.push_back(saved(stateOf(project.keyframes.back())));
        }
        const Project again = opened(saved(project));
        QCOMPARE(again.keyframes.size(), states.size());
        for (std::size_t index = 0; index < states.size(); ++index)
            QCOMPARE(saved(stateOf(again.keyframes[index])), states[index]);
    }

    void aKeyframeHoldsOnlyWhatDiffers() {
        Project project = cubesWithLabels();
        addKeyframe(project.keyframes, project);
        Project later = project;
        later.views.camera.azimuthDegrees = 45;
        later.layers[1].isVisible = false;
        addKeyframe(project.keyframes, later);
        QCOMPARE(QJsonDocument::fromJson(saved(project))["keyframes"].toArray(),
                 QJsonDocument::fromJson(R"([{}, {"azimuth": 45, "layers": [{}, {"visible": false}]}])").array());
        QCOMPARE(&*project.keyframes[1].layers[0], &*project.keyframes[0].layers[0]);
        QCOMPARE(&*project.keyframes[1].rendering, &*project.keyframes[0].rendering);
    }

    void durationsAreStoredAndTimeTheMovie() {
        Project project = cubesWithLabels();
        for (int keyframe = 0; keyframe < 3; ++keyframe) addKeyframe(project.keyframes, project);
        project.keyframes[0].seconds = 0.5;
        QCOMPARE(opened(saved(project)).keyframes[0].seconds, 0.5);
        const QString movie = "render opened.voxray --movie keyframes --layout axial --fps 2 --size 8x8 ";
        const auto countOf = [&](const QString& stem) { return QDir(folder_.path()).entryList({stem + "_*"}).size(); };
        VERIFY_SUCCEEDS(runVoxray(folder_, movie + "-o stored.png"));
        QCOMPARE(countOf("stored"), 1 + 4 + 1);
        VERIFY_SUCCEEDS(runVoxray(folder_, movie + "--durations 1,0.5 -o given.png"));
        QCOMPARE(countOf("given"), 2 + 1 + 1);
        VERIFY_REFUSES(runVoxray(folder_, movie + "--durations 1,2,3 -o none.png"), 2, "2 moves");
    }

    void tenThousandLabelsAndAHundredKeyframesAreSaved() {
        std::vector<quint16> ids(10'000);
        std::iota(ids.begin(), ids.end(), 1);
        folder_.write("ids_100x10x10_uint16.raw", QByteArray(reinterpret_cast<const char*>(ids.data()), 20'000));
        Project project = opened(R"({"volumes": [{"paths": ["ids_100x10x10_uint16.raw"]}],
                                     "layers": [{"volume": 1, "kind": "labels"}]})");
        const qsizetype bytesOfOne = saved(project).size();
        for (int keyframe = 0; keyframe < 100; ++keyframe) {
            project.views.camera.azimuthDegrees = keyframe;
            changeLabels(project.layers[0],
                         [&](Label& label) { label.isVisible = label.value != LabelId(keyframe + 1); });
            addKeyframe(project.keyframes, project);
        }
        const QByteArray text = saved(project);
        QVERIFY(bytesOfOne < 10'000 && text.size() < bytesOfOne + 30'000);

        const Project again = opened(text);
        QCOMPARE(again.keyframes.size(), 100);
        for (int keyframe = 0; keyframe < 100; ++keyframe) {
            const Keyframe& read = again.keyframes[keyframe];
            QCOMPARE(read.views->camera.azimuthDegrees, keyframe);
            for (const Label& label : *read.layers[0]->labels())
                QCOMPARE(label.isVisible, label.value != LabelId(keyframe + 1));
        }
    }
};

ADD_SUITE(keyframes, runTests<KeyframesTest>);

} // namespace voxray::keyframes_test

#include "keyframes_test.moc"
