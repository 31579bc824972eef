// The flags and the scene keys of a layer's appearance.
#include "app/project/keyframes.hpp"
#include "app/project/layer_order.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "app/project/sources/source_edits.hpp"
#include "tests/app/cli/program.hpp"
#include "tests/app/maps.hpp"
#include "tests/suite.hpp"

namespace voxray::looks_test {

class LooksTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    QImage rendered(const QString& arguments, const QString& name = "out.png") const {
        return pictureFromVoxray(folder_, "render " + arguments + " --size 80x80", name);
    }

    /// An axial slice with a pixel for each millimetre.
    QImage slice(const QString& arguments) const {
        return rendered(arguments + " --layout axial --crosshair 0,0,1 --slice-centre 0,0,0 --slice-reach 40");
    }
    static QColor at(const QImage& slice, glm::dvec3 point) {
        return slice.pixelColor(40 + static_cast<int>(point.x), 40 + static_cast<int>(point.y));
    }

    Project opened(const QByteArray& text) const {
        return readScene(folder_.write("opened.voxray", text), {}, {}).project;
    }

private Q_SLOTS:
    void initTestCase() {
        folder_.write("head.nrrd", floatNrrdOf(softHeadAt));
        folder_.write("z.nrrd", floatNrrdOf(zMapAt));
        folder_.write("atlas.nrrd", floatNrrdOf(atlasAt));
        folder_.write("pet.nrrd", floatNrrdOf([](glm::dvec3 point, int) {
                          return 9 * std::exp(-std::pow(glm::distance(point, warmBlob) / 8, 2));
                      }));
    }

    void aSignedThresholdHidesWhatLiesBetweenInEitherOrder() {
        const QImage plain = slice("head.nrrd");
        for (const auto& [files, layer] : {std::pair("head.nrrd z.nrrd", "2"), {"z.nrrd head.nrrd", "1"}}) {
            const QImage low = slice(QString("%1 --threshold %2:2").arg(files, layer)),
                         high = slice(QString("%1 --threshold %2:5.5").arg(files, layer));
            QCOMPARE(at(low, {0, 16, 0}), at(plain, {0, 16, 0}));
            QVERIFY(at(low, weakBlob).red() > at(low, weakBlob).blue() + 100);
            QVERIFY(at(low, coolBlob).blue() > at(low, coolBlob).red() + 100);
            QCOMPARE(at(high, coolBlob), at(plain, coolBlob));
            QCOMPARE(at(high, warmBlob), at(low, warmBlob));
        }
    }

    void aMapOnAnatomyIsAHotOverlay() {
        const QImage plain = slice("head.nrrd"), both = slice("head.nrrd pet.nrrd");
        QCOMPARE(at(both, coolBlob), at(plain, coolBlob));
        const QColor flank = at(both, warmBlob + glm::dvec3(5, 0, 0));
        QVERIFY(flank.red() == 255 && flank.blue() == 0);
    }

    void aRangeForASignedScanAloneRunsFromBlackToWhite() {
        const QImage picture = slice("z.nrrd --range -10,10");
        QCOMPARE(at(picture, warmBlob), QColor(204, 204, 204));
        QCOMPARE(at(picture, coolBlob), QColor(64, 64, 64));
    }

    void rangesHaveShorthands() {
        QCOMPARE(differenceBetween(slice("z.nrrd --signed false --ct-window brain"), slice("z.nrrd --range 0,80")), 0);
        QCOMPARE(differenceBetween(slice("z.nrrd --signed false --percentiles 0,100"), slice("z.nrrd --range -5,6")),
                 0);
        VERIFY_REFUSES(runVoxray(folder_, "render z.nrrd --percentiles 99,1 -o x.png"), 2, "LO to be below HI");
        VERIFY_REFUSES(runVoxray(folder_, "render head.nrrd atlas.nrrd --colour-by 1:2 -o x.png"), 2,
                       "another layer of values");
    }

    void aPictureRestoresEachPartOfTheLook() {
        const QImage first = rendered("head.nrrd z.nrrd atlas.nrrd --layout four --gamma 0.7 --threshold 2:2.5 "
                                      "--opacity 2:0.6 --pixels 1:nearest "
                                      "--label-style outlined --show-in 3:2d --silhouettes --colour-map 2:purple-green",
                                      "first.png");
        QCOMPARE(differenceBetween(first, rendered("first.png")), 0);
    }

    void aFigureNamesNoFileUnlessAsked() {
        QVERIFY(QFile::copy(folder_.path("z.nrrd"), folder_.path("Jane Doe.nrrd")));
        const auto figureOf = [&](const QString& file, const QString& flags) {
            return pictureFromVoxray(folder_,
                                     "render head.nrrd \"" + file +
                                         "\" --layout axial --split side-by-side --colour-bar --size 400x200 " + flags,
                                     "out.png");
        };
        QCOMPARE(differenceBetween(figureOf("z.nrrd", ""), figureOf("Jane Doe.nrrd", "")), 0);
        QVERIFY(differenceBetween(figureOf("z.nrrd", "--layer-names"), figureOf("Jane Doe.nrrd", "--layer-names")) >
                100);
        QVERIFY(differenceBetween(figureOf("z.nrrd", ""), figureOf("z.nrrd", "--name 2:Motor")) > 100);
    }

    void aReorderedSceneKeepsItsGridAndItsColouring() {
        Project project = opened(
            R"({"version": 2, "volumes": [{"paths": ["head.nrrd"]}, {"paths": ["atlas.nrrd"]}, {"paths": ["z.nrrd"]}],
                                     "layers": [{"volume": 1, "colour-by": 3}, {"volume": 2, "kind": "labels"}, {"volume": 3}]})");
        project = withoutLayer(project, project.layers[1].id);
        addKeyframe(project.keyframes, project);
        project.layers[1].appearance.gamma = 2;
        moveLayer(project, 0, 1);
        const Project again = opened(sceneText(project, folder_.path("opened.voxray")));
        for (const Project& state : {again, stateOf(again.keyframes.at(0))}) {
            QCOMPARE(anchorOf(state).name, "head.nrrd");
            QCOMPARE(findLayer(state, state.layers[1].appearance.colouredBy.value())->name, "z.nrrd");
        }
        QVERIFY(!withoutLayer(again, again.layers[0].id).layers[0].appearance.colouredBy);
    }

    void aSceneOfVersion1LooksAsItDid() {
        // Its channel added to the scan at full strength, and slices did not take the projections' range.
        folder_.write("old.voxray", R"({"version": 1, "volumes": [{"paths": ["head.nrrd"]}, {"paths": ["z.nrrd"]}],
            "layers": [{"volume": 1, "range": [0, 10], "slice-range": [0, 200]},
                       {"volume": 2, "preset": "signed", "points": [[0, 1, 0, 0, 0], [6, 1, 0, 0, 1]], "colour": [1, 0, 0],
                        "colour-map": "grey", "opacity": 0.1, "range": null, "slice-range": [-10, 40]}]})");
        const QColor colour = at(slice("old.voxray"), coolBlob);
        QCOMPARE(colour, QColor(qRound(255 * (80.5 / 200 + 0.1)), 103, 103));
    }
};

ADD_SUITE(looks, runTests<LooksTest>);

} // namespace voxray::looks_test

#include "looks_test.moc"
