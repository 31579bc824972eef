#include "app/figure/plot_painter.hpp"
#include "app/figure/ticks.hpp"
#include "app/gui/dialogs/series_dialog.hpp"
#include "app/gui/tools/measurements.hpp"
#include "app/gui/views/readout.hpp"
#include "app/gui/widgets/plot_view.hpp"
#include "app/project/coordinates.hpp"
#include "app/project/measures/shapes.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "app/project/views.hpp"
#include "tests/app/formats/dicom_support.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QTableView>
#include <QThread>

#include <numbers>

namespace voxray::measuring_test {

constexpr double tilt = 25 * std::numbers::pi / 180;

/// Of a CT of 96² pixels of 2 mm, whose table moved 5 mm between slices under a tilted gantry.
glm::dvec3 inScan(double column, double row, double slice) {
    return glm::dvec3(-95 + 2 * column, -95, 5 * slice) + 2 * row * glm::dvec3(0, std::cos(tilt), -std::sin(tilt));
}

/// Air, a skull of 1000 HU, and a brain that is chequered in 30 and 40 HU. Slice 4 alone has a bleed of 70 HU.
void addHead(Disc& disc) {
    for (int slice = 0; slice < 9; ++slice) {
        QByteArray pixels;
        for (int row = 0; row < 96; ++row)
            for (int column = 0; column < 96; ++column) {
                const double radius = std::hypot(column - 47.5, row - 47.5);
                const bool isBleed = slice == 4 && std::hypot(column - 34, row - 30) < 9;
                const int value = radius > 42   ? -1000
                                  : radius > 38 ? 1000
                                  : isBleed     ? 70
                                                : 30 + (row + column) % 2 * 10;
                pixels += ramp<qint16>(1, false, value + 1024);
            }
        Dicom image = ctSlice().at(inScan(0, 0, slice)).facing({1, 0, 0, 0, std::cos(tilt), -std::sin(tilt)});
        image.size(96, 96).numbers(0x0028'0030, {2, 2}).rescale(1, -1024).pixels(pixels);
        image.numbers(0x0028'1050, {40}).numbers(0x0028'1051, {80}).numbers(0x0018'1120, {25});
        disc.add(image.text(0x0008'103E, "LO", "Head <b>5 mm").text(0x0008'0021, "DA", "20190314"));
    }
}

/// 20³ voxels of 2 mm about the origin, at 5 times 1.5 s apart. Each holds its x in RAS, plus 100 for each timepoint.
QByteArray niftiOfRightAndTime() {
    Nifti1 header;
    header.dim({4, 20, 20, 20, 5}).type(16, 32).pixdim({1, 2, 2, 2, 1.5}).put<quint8>(123, {10}); // mm and s
    header.sform({2, 0, 0, -20, 0, 2, 0, -20, 0, 0, 2, -20});
    std::vector<float> values;
    for (int timepoint = 0; timepoint < 5; ++timepoint)
        for (int voxel = 0; voxel < 8000; ++voxel)
            values.push_back(static_cast<float>(voxel % 20 * 2 - 20 + 100 * timepoint));
    return header.file(QByteArrayView(std::as_bytes(std::span(values))).toByteArray());
}

/// The mean, deviation, minimum, maximum and count in the panel, once they are read.
QStringList valuesIn(DrivenWindow& window) {
    if (!eventually([&] { return window.document().findChild<Measurements*>()->isCurrent(); })) return {};
    QStringList texts;
    for (const QLabel* label : window.findChild<QWidget*>("measureValues")->findChildren<QLabel*>("value"))
        texts.append(label->text());
    return texts;
}

void dragOnAxial(const DrivenWindow& window, glm::dvec3 from, glm::dvec3 to) {
    window.drag(window.viewport(Pane::Axial), window.shown(Pane::Axial, from), window.shown(Pane::Axial, to));
}

void typeInto(const DrivenWindow& window, const char* row, const char* axis, const QString& text) {
    auto* field = window.findChild<QWidget*>(row)->findChild<QLineEdit*>(axis);
    field->selectAll();
    QTest::keyClicks(field, text + '\r');
}

QString contentsOnceWritten(const QString& path) {
    QFile file(path);
    return eventually([&] { return file.exists(); }) && file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Streamed by slices, from a drive that answers only once it is allowed to.
struct StalledSource : VoxelSource {
    explicit StalledSource(Volume whole) : volume(std::move(whole)) {}

    Array read(const VoxelBox& box) const override {
        if (QThread::currentThread() == QCoreApplication::instance()->thread()) qFatal("the window waits for a read");
        answers.wait(false);
        return volume.source->read(box);
    }
    bool isStreamed() const override { return true; }
    glm::ivec3 chunkShape() const override { return {volume.info.size.x, volume.info.size.y, 1}; }

    Volume volume;
    std::atomic<bool> answers = false;
};

class MeasuringTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTiltedCtIsReadInItsOwnWindowAndPlaneWithARegionsMeanInHu() {
        Disc disc;
        addHead(disc);
        DrivenWindow window({{disc.root()}});
        QVERIFY(window.shows(disc.root()));
        window.trigger("axial");
        QVERIFY(window.settles());
        VERIFY_NEAR(windowOf(*window.document().layer()).width(), 80, 1.1);
        const glm::dvec3 across = glm::normalize(sliceStepOf(window.project(), Pane::Axial));
        VERIFY_NEAR(std::abs(glm::dot(across, glm::dvec3(0, std::sin(tilt), std::cos(tilt)))), 1, 1e-6);

        // It opens on the middle slice, so the bleed is there, at three quarters and more of the grey scale.
        const QImage slice = window.viewport(Pane::Axial).grabFramebuffer();
        VERIFY_NEAR(qGray(slice.pixel(window.shown(Pane::Axial, inScan(34, 30, 4)).toPoint())), 255 * 70 / 80.0, 4);
        VERIFY_CONTAINS(readoutAt(window.project(), inScan(34, 30, 4)), QRegularExpression("^LPS −27.0, .*: 70 HU"));
        window.trigger("circle");
        dragOnAxial(window, inScan(34, 30, 4), inScan(40, 30, 4));
        QStringList values = valuesIn(window);
        QCOMPARE(values.mid(0, 4), QStringList({"70", "0", "70", "70"}));
        VERIFY_NEAR(values[4].toDouble(), std::numbers::pi * 36, 12);
        QCOMPARE(window.findChild<QListWidget*>("measures")->item(0)->text(), "Circle 1: 70 ± 0 HU");

        // Moved into the brain by its centre, and widened by its edge, each as one step.
        dragOnAxial(window, inScan(34, 30, 4), inScan(55, 60, 4));
        dragOnAxial(window, inScan(61, 60, 4), inScan(67, 60, 4));
        values = valuesIn(window);
        VERIFY_NEAR(values[0].toDouble(), 35, 0.3);
        QCOMPARE(values.mid(1, 3), QStringList({"5.0", "30", "40"}));
        VERIFY_NEAR(values[4].toDouble(), std::numbers::pi * 144, 30);
        window.type("measureDiameter", "20");
        QCOMPARE(window.findChild<QLabel*>("measureArea")->text(), "314.2 mm²");
        for (int step = 0; step < 3; ++step) window.trigger("undo");
        QCOMPARE(valuesIn(window).value(0), "70");

        // It belongs to its slice, and the list leads back there.
        window.trigger("nextSlice");
        QVERIFY(!showsMeasure(window.project(), Pane::Axial, window.project().annotations.measures[0]));
        auto* list = window.findChild<QListWidget*>("measures");
        typeInto(window, "sliceTilt", "y", "20");
        emit list->clicked(list->model()->index(0, 0));
        QVERIFY(showsMeasure(window.project(), Pane::Axial, window.project().annotations.measures[0]));

        window.type("measureName", "Bleed, left");
        window.trigger("saveMeasures");
        window.chooseFile(disc.path("measures.csv"));
        VERIFY_CONTAINS(contentsOnceWritten(disc.path("measures.csv")),
                        QRegularExpression(R"(\n1,"Bleed, left",circle,LPS,.*,70,0,70,70,HU,,\n$)"));
    }

    void everyKindIsDrawnEditedAndKeptInAScene() {
        const Scratch folder;
        const QString path = folder.write("map.nii", niftiOfRightAndTime());
        DrivenWindow window({{path}, {}, viewOf({{"layout", "axial"}, {"crosshair", "0,0,0"}})});
        QVERIFY(window.shows(path));
        const auto last = [&] { return window.project().annotations.measures.back(); };

        // From 3 to 11 mm to the right, it holds the voxels at 4, 6, 8 and 10.
        window.trigger("rectangle");
        dragOnAxial(window, {-3, -5, 0}, {-11, 5, 0});
        QCOMPARE(valuesIn(window), QStringList({"7.0", "2.2", "4", "10", "20"}));
        dragOnAxial(window, {-11, 5, 0}, {-15, 1, 0});
        QCOMPARE(valuesIn(window), QStringList({"9.0", "3.4", "4", "14", "18"}));
        dragOnAxial(window, {-9, 1, 0}, {-7, 1, 0}); // by a side
        QCOMPARE(valuesIn(window).value(0), "7.0");
        window.trigger("nextTimepoint");
        QCOMPARE(valuesIn(window).value(0), "107.0");

        window.trigger("freehand");
        const auto at = [&](double x, double y) {
            return window.viewport(Pane::Axial).mapTo(&window, window.shown(Pane::Axial, {x, y, 0})).toPoint();
        };
        QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, at(5, 5));
        for (const QPoint corner : {at(10, 5), at(15, 5), at(15, 15), at(5, 15)})
            QTest::mouseMove(window.windowHandle(), corner);
        QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, at(5, 15));
        QCOMPARE(last().size(), 4);
        QCOMPARE(valuesIn(window), QStringList({"90.0", "2.8", "86", "94", "25"}));
        QTest::mouseClick(window.windowHandle(), Qt::RightButton, {}, at(15, 15));
        VERIFY_NEAR(FlatRegion(last()).area(), 50, 2);

        window.trigger("point");
        window.click(Pane::Axial, {12, -12, 0});
        QCOMPARE(valuesIn(window).value(0), "88");
        window.trigger("arrow");
        dragOnAxial(window, {-15, 15, 0}, {-8, 9, 0});
        window.trigger("text");
        window.click(Pane::Axial, {0, -15, 0});
        auto* words = window.awaitDialog<QInputDialog>();
        words->setTextValue("<b>a; b=1");
        words->accept();
        QCOMPARE(last().name, "<b>a; b=1");

        const Project drawn = window.project();
        QCOMPARE(drawn.annotations.measures.size(), 5);
        const QString scene = folder.write("drawn.voxray", sceneText(drawn, folder.path("drawn.voxray")));
        QVERIFY(readScene(scene, {}, {}).project.annotations == drawn.annotations);
        window.findChild<QListWidget*>("measures")->setCurrentRow(1);
        window.trigger("removeMeasure");
        QCOMPARE(window.project().annotations.measures[1].kind, MeasureKind::Point);
    }

    void niftiIsShownAndTypedInRas() {
        const Scratch folder;
        const QString path = folder.write("map.nii", niftiOfRightAndTime());
        DrivenWindow window({{path}, {}, viewOf({{"layout", "axial"}, {"crosshair", "0,0,0"}})});
        QVERIFY(window.shows(path));
        typeInto(window, "crosshair", "x", "-12");
        typeInto(window, "crosshair", "y", "6");
        const glm::dvec3 crosshair = window.project().views.slices.crosshair;
        QCOMPARE(crosshair, glm::dvec3(12, -6, 0));
        QCOMPARE(readoutAt(window.project(), crosshair), "RAS −12.0, 6.0, 0.0 mm   ·   map: −12   ·   voxel 4, 13, 10");
        QCOMPARE(textOfPlanePosition(window.project(), crosshair, {1, 0, 0}), "x = −12.0 mm (L)");
        // The middle of the grid is at y = 1 in LPS, so 7 mm along this plane, which falls by half of that.
        QCOMPARE(captionsOfPlanePosition(window.project(), crosshair, {1, 0, 0}).join('|'),
                 "x = −12 mm (L)|12 mm L|12 L");
        QCOMPARE(textOfPlanePosition(window.project(), crosshair, {0, 1, 2}), "z = −3.5 mm (I)");

        typeInto(window, "move", "x", "4");
        QCOMPARE(window.document().layer()->placement.shift, glm::dvec3(-4, 0, 0));
        window.trigger("addPlane");
        typeInto(window, "planePoint", "y", "3");
        QCOMPARE(window.project().cuts.planes.at(0).point.y, -3);

        emit window.findChild<QComboBox*>("showCoordinates")->activated(0);
        QCOMPARE(window.findChild<QWidget*>("crosshair")->findChild<QLineEdit*>("x")->text(), "12");
        QCOMPARE(window.findChild<QWidget*>("crosshair")->findChild<QLabel*>()->text(), "L");
        QCOMPARE(textOfPlanePosition(window.project(), crosshair, {1, 0, 0}), "x = 12.0 mm (L)");
    }

    void plotsFollowTheMeasureAndSave() {
        const Scratch folder;
        const QString path = folder.write("map.nii", niftiOfRightAndTime());
        DrivenWindow window({{path}, {}, viewOf({{"layout", "axial"}, {"crosshair", "-6,0,0"}})});
        QVERIFY(window.shows(path));
        window.trigger("timeCourse");
        auto* dock = window.awaitDialog<QWidget>("plotDock");
        auto* view = dock->findChild<PlotView*>();
        QVERIFY(eventually([&] { return view->plot().has_value(); }));
        dock->findChild<QAbstractButton*>("savePlotTable")->click();
        window.chooseFile(folder.path("time.csv"));
        QCOMPARE(contentsOnceWritten(folder.path("time.csv")),
                 "Time (s),map.nii\n0,6\n1.5,106\n3,206\n4.5,306\n6,406\n");
        view->grab();
        QTest::mouseClick(view, Qt::LeftButton, {}, {view->width() - 25, view->height() / 2});
        QCOMPARE(window.project().views.timepoint, 4);

        // Without a line it hands over the tool.
        window.trigger("profile");
        dock = window.awaitDialog<QWidget>("plotDock");
        view = dock->findChild<PlotView*>();
        QVERIFY(window.settles());
        dragOnAxial(window, {10, 0, 0}, {-10, 0, 0});
        const auto runsTo = [&](double end) {
            return eventually([&] {
                return view->plot() && std::abs(view->plot()->curves[0].values.front() - 390) < 0.2 &&
                       std::abs(view->plot()->curves[0].values.back() - end) < 0.3;
            });
        };
        QVERIFY(runsTo(410));
        dragOnAxial(window, {-10, 0, 0}, {-16, 0, 0});
        QVERIFY(runsTo(416));
        dock->findChild<QAbstractButton*>("savePlotPicture")->click();
        window.chooseFile(folder.path("profile.png"));
        QVERIFY(contentsOnceWritten(folder.path("profile.png")).contains("PNG"));
    }

    void theWindowGoesOnWhileValuesAreRead() {
        const Scratch folder;
        const QString path = folder.write("map.nii", niftiOfRightAndTime());
        DrivenWindow window({{path}, {}, viewOf({{"layout", "axial"}, {"crosshair", "0,0,0"}})});
        QVERIFY(window.shows(path));
        Source source = *window.document().layer()->source;
        const auto drive = std::make_shared<StalledSource>(source.volume);
        const auto answer = [&] {
            drive->answers = true;
            drive->answers.notify_all();
        };
        const QScopeGuard evenOnFailure(answer);
        source.volume.source = drive;
        window.viewport(Pane::Axial).pointer().document().editLayer({}, [&](Layer& layer) {
            layer.source = std::make_shared<const Source>(source);
        });

        window.trigger("rectangle");
        dragOnAxial(window, {-3, -5, 0}, {-11, 5, 0});
        window.trigger("timeCourse");
        window.trigger("nextTimepoint");
        QVERIFY(window.settles());
        window.grab();
        QCOMPARE(window.findChild<QWidget*>("measureValues")->findChild<QLabel*>("value")->text(), "…");
        QVERIFY(!window.findChild<QAbstractButton*>("savePlotTable")->isEnabled());

        answer();
        QCOMPARE(valuesIn(window).value(0), "107.0");
        const auto* view = window.findChild<PlotView*>();
        QVERIFY(eventually([&] { return view->plot().has_value(); }));
        QCOMPARE(view->plot()->curves.at(0).values, std::vector<double>({7, 107, 207, 307, 407}));
    }

    void ticksAreRound() {
        const auto textsIn = [](ValueRange range, int most) {
            QStringList texts;
            for (const Tick& tick : ticksIn(range, most)) texts.append(tick.text);
            return texts.join(' ');
        };
        QCOMPARE(textsIn({-1130, 1240}, 6), "−1000 −500 0 500 1000");
        QCOMPARE(textsIn({0.1, 0.3}, 5), "0.10 0.15 0.20 0.25 0.30");
        QCOMPARE(textsIn({0, 4.4e-9}, 3), "0 2e−09 4e−09");
        QCOMPARE(textsIn({3, 3}, 5), "");
    }

    void seriesHaveThumbnailsAndHeadersHideThePatient() {
        Disc disc;
        addHead(disc);
        for (const double z : {0, 1}) disc.add(ctSlice(z).series("1.2.5").text(0x0008'103E, "LO", "Scout"));
        DrivenWindow window({{disc.root()}});
        auto* series = window.awaitDialog<SeriesDialog>();
        QCOMPARE(series->choice().date, "2019-03-14");
        const auto thumbnail = [&] {
            return series->findChild<QListWidget*>()->item(0)->data(Qt::DecorationRole).value<QImage>();
        };
        QVERIFY(eventually([&] { return !thumbnail().isNull(); }));
        VERIFY_NEAR(qGray(thumbnail().pixel(thumbnail().width() * 34 / 96, thumbnail().height() * 30 / 96)),
                    255 * 70 / 80.0, 4);
        series->accept();
        QVERIFY(window.shows(disc.root()));

        window.trigger("header");
        const auto* dialog = window.awaitDialog<QDialog>("headerDialog");
        const QAbstractItemModel* const fields = dialog->findChild<QTableView*>()->model();
        const auto valueOf = [&](const QString& words) {
            dialog->findChild<QLineEdit*>("findField")->setText(words);
            return fields->rowCount() == 1 ? fields->index(0, 2).data().toString() : QString();
        };
        QVERIFY(eventually([&] { return valueOf("gantry tilt") == "25"; }));
        QCOMPARE(valueOf("patient name"), "(hidden)");
        QCOMPARE(valueOf("Secret^Name"), "");
        auto* showsPatient = dialog->findChild<QCheckBox*>("showPatient");
        showsPatient->click();
        QCOMPARE(valueOf("patient name"), "Secret^Name");
        dialog->findChild<QAbstractButton*>("copyHeader")->click();
        QCOMPARE(QGuiApplication::clipboard()->text().simplified(), "(0010,0010) Patient Name (hidden)");
        QVERIFY(!sceneText(window.project(), disc.path("a.voxray")).contains("Secret"));

        window.trigger("series");
        series = window.awaitDialog<SeriesDialog>();
        series->findChild<QListWidget*>()->setCurrentRow(1);
        series->findChild<QAbstractButton*>("addSeries")->click();
        QVERIFY(eventually([&] { return valueOf("series description") == "Scout"; }));
        QCOMPARE(window.project().layers.size(), 2);
        QVERIFY(!showsPatient->isChecked());
    }
};

ADD_SUITE(measuring, runWindowTests<MeasuringTest>);

} // namespace voxray::measuring_test

#include "measuring_test.moc"
