// Whole tasks, done in the real window.
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/project/files/user_presets.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QColorDialog>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QSpinBox>

namespace voxray::workbench_test {

constexpr int side = 48;

/// 16-bit voxels of 2 mm, centred on the origin, with an axis of that kind after them if there are several.
QByteArray nrrdOf(const std::function<int(glm::dvec3 point, int index)>& valueAt, int count = 1,
                  const QString& kind = {}) {
    const QString header =
        "NRRD0004\ntype: short\ndimension: %1\nsizes: 48 48 48 %2\nkinds: domain domain domain %3\n"
        "space: left-posterior-superior\nspace directions: (2,0,0) (0,2,0) (0,0,2) %4\n"
        "space origin: (-47,-47,-47)\nspace units: \"mm\" \"mm\" \"mm\"\nendian: little\nencoding: raw\n\n";
    QByteArray file =
        (count > 1 ? header.arg("4", QString::number(count), kind, "none") : header.arg("3", "", "", "")).toUtf8();
    for (int voxel = 0; voxel < count * side * side * side; ++voxel) {
        const glm::dvec3 point = 2.0 * glm::dvec3(voxel % side, voxel / side % side, voxel / side / side % side) - 47.0;
        const int value = valueAt(point, voxel / side / side / side);
        file.append(static_cast<char>(value)).append(static_cast<char>(value >> 8));
    }
    return file;
}

/// Skin to 44 mm from the centre, bone from 36 to 30, and brain within, in Hounsfield units.
int headAt(glm::dvec3 point, int /*index*/) {
    const double radius = glm::length(point);
    const auto within = [&](double edge) { return std::clamp((edge - radius) / 4 + 0.5, 0.0, 1.0); };
    return static_cast<int>(-1000 + 1030 * within(44) + 1000 * (within(36) - within(30)));
}

int ballAt(glm::dvec3 point, glm::dvec3 centre, double radius, int value) {
    return glm::distance(point, centre) < radius ? value : 0;
}

glm::dvec3 regionCentre(int label) {
    return {-30 + 12 * label, 0, label % 2 == 0 ? 10 : -10};
}

QColor colourAt(const DrivenWindow& window, glm::dvec3 point, Pane pane = Pane::Volume) {
    return window.viewport(pane).grabFramebuffer().pixelColor(window.shown(pane, point).toPoint());
}

void press(const QWidget& parent, const char* button) {
    parent.findChild<QAbstractButton*>(button)->click();
}

class WorkbenchTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString head_ = folder_.write("head.nrrd", nrrdOf(headAt));

    bool awaitFile(const QString& name) const {
        return eventually([&] { return QFile::exists(folder_.path(name)); });
    }

private Q_SLOTS:
    void init() { QSettings().clear(); }

    void fromCtToAFigureAndBack() {
        DrivenWindow window({.files = {head_}});
        QVERIFY(window.shows(head_));
        window.choosePreset("CT bone");
        window.trigger("superior");
        window.trigger("orthographic");
        window.trigger("addPlane");
        QVERIFY(window.settles());
        QVERIFY(window.project().cuts.planes.at(0).normal.z > 0.99);
        QVERIFY(colourAt(window, {33, 0, 0}).value() > 150); // the cut through the bone

        // On a slice, a measure is as exact as the pointer.
        window.trigger("axial");
        QVERIFY(window.settles());
        window.trigger("distance");
        for (const double x : {-36, 36}) window.click(Pane::Axial, {x, 0, 0});
        const Measure width = window.project().annotations.measures.at(0);
        QVERIFY(std::abs(glm::distance(width[0], width[1]) - 72) < 0.4);
        VERIFY_CONTAINS(window.findChild<QListWidget*>("measures")->item(0)->text(),
                        QRegularExpression(R"(^\w+ 1: 7[12][.\d]* mm$)"));

        window.trigger("view3d");
        window.trigger("scaleBar");
        window.trigger("export");
        const auto* dialog = window.awaitDialog<ExportDialog>();
        dialog->findChild<QComboBox*>("usualSize")->setCurrentText("4K");
        for (const char* button : {"transparent", "save"}) press(*dialog, button);
        window.chooseFile(folder_.path("figure.png"));
        QVERIFY(awaitFile("figure.png"));
        const QImage figure(folder_.path("figure.png"));
        QCOMPARE(figure.size(), QSize(3840, 2160));
        QCOMPARE(qAlpha(figure.pixel(3839, 0)), 0);
        QCOMPARE(qAlpha(figure.pixel(1920, 1200)), 255);

        DrivenWindow other({});
        QVERIFY(other.shows({}));
        other.drop({folder_.path("figure.png")});
        QVERIFY(other.shows(folder_.path("figure.png")));
        QVERIFY(window.settles());
        QCOMPARE(differenceBetween(other.viewport().grabFramebuffer(), window.viewport().grabFramebuffer()), 0);
        QVERIFY(other.project().annotations.measures == window.project().annotations.measures);
        QVERIFY(other.project().annotations.overlays.scaleBar);
    }

    void fromTwoChannelsToAMovie() {
        const auto spots = [](glm::dvec3 point, int channel) {
            return ballAt(point, {channel * 40 - 20, 0, 0}, 12, 900);
        };
        const QString stack = folder_.write("stack.nrrd", nrrdOf(spots, 2, "list"));
        DrivenWindow window({.files = {stack}, .view = viewOf({{"view", "anterior"}, {"layout", "3d"}})});
        QVERIFY(window.shows(stack));
        for (int row = 0; const QColor colour : {Qt::red, Qt::blue}) {
            window.findChild<QListWidget*>("layers")->setCurrentRow(row++);
            press(window, "colour");
            auto* dialog = window.awaitDialog<QColorDialog>();
            dialog->setCurrentColor(colour);
            dialog->accept();
        }
        QVERIFY(window.settles());
        QCOMPARE(colourAt(window, {-20, 0, 0}).hue(), 0);
        QCOMPARE(colourAt(window, {20, 0, 0}).hue(), 240);

        window.trigger("exportMovie");
        const auto* dialog = window.awaitDialog<ExportDialog>();
        dialog->findChild<QSpinBox*>("width")->setValue(200);
        dialog->findChild<QSpinBox*>("frames")->setValue(4);
        press(*dialog, "save");
        window.chooseFile(folder_.path("turn.png"));
        QVERIFY(awaitFile("turn_0004.png"));
        // From either side, one ball hides the other.
        QSet<int> hues;
        for (const char* name : {"turn_0002.png", "turn_0004.png"}) {
            const QImage frame(folder_.path(name));
            const QColor middle = frame.pixelColor(frame.rect().center());
            QVERIFY(std::abs(middle.red() - middle.blue()) > 80);
            hues.insert(middle.red() > middle.blue() ? 0 : 240);
        }
        QCOMPARE(hues.size(), 2);
    }

    void threeRegionsInsideATranslucentHead() {
        const auto regions = [](glm::dvec3 point, int) {
            int label = 0;
            for (int one = 1; one <= 4; ++one) label += ballAt(point, regionCentre(one), 7, one);
            return label;
        };
        folder_.write("atlas.txt", "1 Putamen_L\n2 Putamen_R\n3 Insula\n4 Thalamus\n");
        DrivenWindow window({.files = {head_}, .view = viewOf({{"view", "anterior"}})});
        QVERIFY(window.shows(head_));
        window.choosePreset("Glass");
        window.drop({folder_.write("atlas.nrrd", nrrdOf(regions))});
        window.answer("add");
        QVERIFY(eventually([&] { return &window.document().layer()->kind() == &labelsKind; }));
        press(window, "noLabels");
        for (const char* name : {"putamen", "thal"}) {
            window.type("labelFilter", name);
            press(window, "allLabels");
        }
        QVERIFY(window.settles());
        const QColor head = colourAt(window, regionCentre(3));
        QVERIFY(head.value() > 20 && head.saturation() < 90);
        for (const int label : {1, 2, 4}) {
            const glm::dvec3 own = window.document().layer()->labels()->at(label).colour;
            const glm::dvec3 mirrored = regionCentre(label) * glm::dvec3(1, 1, -1);
            const QColor seen = colourAt(window, regionCentre(label)), bare = colourAt(window, mirrored);
            const glm::dvec3 added(seen.red() - bare.red(), seen.green() - bare.green(), seen.blue() - bare.blue());
            QVERIFY(glm::length(added) > 30);
            // A region also hides the grey behind it.
            const auto hueOf = [](glm::dvec3 rgb) { return glm::normalize(rgb - (rgb.r + rgb.g + rgb.b) / 3); };
            QVERIFY(glm::dot(hueOf(added), hueOf(own)) > 0.9);
        }
    }

    void curveIsDraggedAndUndone() {
        DrivenWindow window({.files = {head_}, .view = viewOf({{"points", "-500,1,0,0,0; 500,1,1,1,1"}})});
        QVERIFY(window.shows(head_));
        const Project start = window.project();
        const QImage before = window.viewport().grabFramebuffer();
        const QWidget& editor = *window.findChild<QWidget*>("transfer");
        const auto span = [&] { return window.document().layer()->appearance.transfer.span(); };

        window.drag(editor, {20, 20}, {70, 20});
        const double perPixel = (span().low + 500) / 50;
        QVERIFY(perPixel > 0);
        QCOMPARE(span().width(), 1000);
        QVERIFY(window.settles());
        QVERIFY(differenceBetween(window.viewport().grabFramebuffer(), before) > 50);
        window.trigger("undo");
        QVERIFY(window.project() == start);

        const double xOfTop = 6 + (500 + 1000) / perPixel; // the axis begins at the lowest value
        window.drag(editor, {xOfTop, 6}, {xOfTop, 51});
        QVERIFY(std::abs(window.document().layer()->appearance.transfer.points().back().opacity - 0.125) < 0.01);
        window.drag(editor, {xOfTop, 121}, {xOfTop + 20, 121});
        QCOMPARE(span().low, -500);
        QVERIFY(std::abs(span().high - 500 - 20 * perPixel) < 1e-6);

        window.type("threshold", "120");
        QCOMPARE(window.document().layer()->appearance.isoValue, 120);
        const Project last = window.project();
        for (int step = 0; step < 3; ++step) window.trigger("undo");
        QVERIFY(window.project() == start);
        for (int step = 0; step < 3; ++step) window.trigger("redo");
        QVERIFY(window.project() == last);
    }

    void viewsShareTheCrosshair() {
        DrivenWindow window(
            {.files = {head_},
             .view = viewOf({{"view", "left"}, {"layout", "four"}, {"mode", "iso"}, {"threshold", "530"}})});
        QVERIFY(window.shows(head_));
        window.click(Pane::Coronal, {10, 0, 20});
        QVERIFY(glm::length(glm::dvec2(window.project().views.slices.crosshair.x - 10,
                                       window.project().views.slices.crosshair.z - 20)) < 0.6);
        QVERIFY(window.settles());
        // At that height the skull's middle has a radius of 26.2.
        QVERIFY(colourAt(window, {26.2, 0, 20}, Pane::Axial).value() >
                colourAt(window, {33, 0, 20}, Pane::Axial).value() + 50);

        QTest::mouseMove(window.windowHandle(),
                         window.viewport(Pane::Axial).mapTo(&window, window.shown(Pane::Axial, {5, -9, 20})).toPoint());
        VERIFY_CONTAINS(window.findChild<QLabel*>("readout")->text(),
                        QRegularExpression(R"(: 30 +· +voxel 26, 19, 3\d$)"));

        const double width = windowOf(*window.document().layer()).width();
        window.drag(window.viewport(Pane::Axial), {100, 100}, {160, 100}, Qt::RightButton);
        QVERIFY(windowOf(*window.document().layer()).width() > width);
        window.trigger("lungWindow");
        QVERIFY(windowOf(*window.document().layer()) == (ValueRange{-1350, 150}));

        window.click(Pane::Volume, {36, 0, 0});
        QVERIFY(eventually([&] { return window.project().views.slices.crosshair.x > 11; }));
        QVERIFY(glm::distance(window.project().views.slices.crosshair, {36, 0, 0}) < 1);
    }

    void cropHandleFollowsThePointer() {
        DrivenWindow window({.files = {head_}, .view = viewOf({{"view", "anterior"}, {"ortho", ""}, {"zoom", "1"}})});
        QVERIFY(window.shows(head_));
        window.trigger("handles");
        window.drag(window.viewport(), window.shown(Pane::Volume, {48, 0, 0}), window.shown(Pane::Volume, {12, 0, 0}));
        QVERIFY(std::abs(window.project().cuts.cropTo.x - 60.0 / 96) < 0.01);
        QVERIFY(window.settles());
        QCOMPARE(colourAt(window, {16, 0, 0}).value(), 0);
        QVERIFY(colourAt(window, {8, 0, 0}).value() > 50);
    }

    void timePlaysWithOneLook() {
        const auto moving = [](glm::dvec3 point, int time) {
            return ballAt(point, {25 * (time - 1), 0, 0}, 10, 500 + time);
        };
        const QString path = folder_.write("time.nrrd", nrrdOf(moving, 3, "time"));
        DrivenWindow window({.files = {path}, .view = viewOf({{"view", "anterior"}, {"zoom", "1"}})});
        QVERIFY(window.shows(path));
        const Layer look = *window.document().layer();
        window.findChild<QSlider*>("timepoint")->setValue(2);
        QVERIFY(window.settles());
        QCOMPARE(colourAt(window, {-25, 0, 0}).value(), 0);
        QVERIFY(colourAt(window, {25, 0, 0}).value() > 50);

        std::vector<int> played;
        const QObject context;
        connect(&window.document(), &Document::changed, &context,
                [&] { played.push_back(window.project().views.timepoint); });
        window.trigger("play");
        QVERIFY(eventually([&] { return played.size() >= 4; }));
        played.resize(4);
        QCOMPARE(played, std::vector({0, 1, 2, 0}));
        QVERIFY(*window.document().layer() == look);
    }

    void closingAsksAndAMovedVolumeIsAskedFor() {
        const QString volume = folder_.write("wanders.nrrd", nrrdOf(headAt)), project = folder_.path("work.voxray");
        DrivenWindow window({.files = {volume}});
        QVERIFY(window.shows(volume));
        window.type("threshold", "321");
        window.close();
        window.answer("cancel");
        QVERIFY(window.isVisible());
        window.close();
        window.answer("save");
        window.chooseFile(project);
        QVERIFY(eventually([&] { return !window.isVisible(); }));

        QVERIFY(QFile::rename(volume, folder_.path("found.nrrd")));
        DrivenWindow again({.files = {project}});
        again.answer("findFile");
        again.chooseFile(folder_.path("found.nrrd"));
        QVERIFY(again.shows(project));
        QCOMPARE(again.document().layer()->appearance.isoValue, 321);
    }

    void replacingKeepsTheCameraAndTheLook() {
        DrivenWindow window({.files = {head_}});
        QVERIFY(window.shows(head_));
        window.drag(Qt::LeftButton, {60, 25});
        window.type("threshold", "444");
        const Project before = window.project();
        const QString smaller =
            folder_.write("smaller.nrrd", nrrdOf([](glm::dvec3 point, int) { return headAt(point * 1.5, 0); }));
        window.drop({smaller});
        window.answer("replace");
        QVERIFY(window.shows(smaller));
        QVERIFY(window.project().views.camera == before.views.camera);
        QVERIFY(window.document().layer()->appearance.transfer == before.layers[0].appearance.transfer);
        QVERIFY(window.document().layer()->field() != before.layers[0].field());
        VERIFY_CONTAINS(window.windowTitle(), "smaller.nrrd");
        window.trigger("undo");
        VERIFY_CONTAINS(window.windowTitle(), QFileInfo(head_).fileName());
    }

    void ownPresetComesBack() {
        DrivenWindow window({.files = {head_}});
        QVERIFY(window.shows(head_));
        window.type("threshold", "77");
        window.type("edges", "30");
        const Layer saved = *window.document().layer();
        window.trigger("savePreset");
        auto* dialog = window.awaitDialog<QInputDialog>();
        dialog->setTextValue("../Mine: 50%");
        dialog->accept();
        QCOMPARE(userPresetNames(), QStringList{"../Mine: 50%"});
        window.choosePreset("CT skin");
        QVERIFY(window.document().layer()->appearance.transfer != saved.appearance.transfer);
        window.choosePreset("../Mine: 50%");
        QVERIFY(window.document().layer()->appearance.transfer == saved.appearance.transfer);
        QVERIFY(window.document().layer()->appearance.gradientOpacity == saved.appearance.gradientOpacity);
    }

    void layoutIsRememberedAndFitsASmallScreen() {
        {
            DrivenWindow window({.files = {head_}});
            QVERIFY(window.shows(head_));
            window.trigger("four");
            for (const char* section : {"sliceSection", "cutSection", "volumeSection"}) press(window, section);
            QVERIFY(window.settles());
            QVERIFY(window.minimumSizeHint().width() <= 1366 && window.minimumSizeHint().height() <= 700);
            QVERIFY(window.close());
        }
        DrivenWindow window({.files = {head_}});
        QVERIFY(window.shows(head_));
        QVERIFY(window.project().views.layout == Layout::Four);
        QVERIFY(window.findChild<QAbstractButton*>("cutSection")->isChecked());
    }
};

ADD_SUITE(workbench, runWindowTests<WorkbenchTest>);

} // namespace voxray::workbench_test

#include "workbench_test.moc"
