#include "app/gui/dialogs/scan_dialog.hpp"
#include "app/gui/panels/iteration_dock.hpp"
#include "app/gui/widgets/number_slider.hpp"
#include "app/gui/widgets/plot_view.hpp"
#include "app/project/operations/reconstruct.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/app/scan_files.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QSlider>
#include <QStatusBar>
#include <QToolButton>

namespace voxray::scanning_test {

/// Once the slice has caught up with the controls.
QImage sliceIn(const ScanDialog& dialog) {
    const bool isReady = eventually([&] { return dialog.findChild<QAbstractButton*>("reconstruct")->isEnabled(); });
    return isReady ? dialog.findChild<QLabel*>("scanSlice")->pixmap().toImage() : QImage();
}

[[nodiscard]] bool showsReconstruction(const DrivenWindow& window) {
    return eventually([&] {
        return window.document().layer() != nullptr && window.document().layer()->name.ends_with("(reconstructed)");
    });
}

class ScanningTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    // The matrices lack the detector's shift.
    void initTestCase() {
        Rig rig{{72, 40}, evenDegrees(120, 3), false, 2.5};
        writeVolume(rig.scan().projections, scan_.path("projections.nrrd"));
        rig.shiftInPixels = 0;
        scan_.write("geometry.txt", tableOf(rig.geometry()).toUtf8());
    }

    void aDroppedScanIsPreviewedAndBuildsUp() {
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.drop({scan_.path()});
        auto* dialog = window.awaitDialog<ScanDialog>();
        const QImage blurred = sliceIn(*dialog);
        dialog->findChild<QToolButton*>("findCentre")->click();
        const QImage sharp = sliceIn(*dialog);
        VERIFY_NEAR(dialog->findChild<QDoubleSpinBox*>("centre")->value(), 33, 0.1);
        dialog->findChild<QComboBox*>("filter")->setCurrentIndex(2);
        const QImage smooth = sliceIn(*dialog);
        QVERIFY(!smooth.isNull() && smooth != sharp && sharp != blurred);

        bool hasShownPart = false;
        connect(&window.document(), &Document::opened, &window,
                [&] { hasShownPart = hasShownPart || window.document().layer()->name == "Unfinished"; });
        dialog->accept();
        QVERIFY(showsReconstruction(window) && hasShownPart && window.settles());
        VERIFY_NEAR(errorOfPhantom(window.document().layer()->source->volume), 0, 0.02);
        QVERIFY(qGray(window.viewport().grabFramebuffer().pixel(window.viewport().rect().center())) > 30);

        // No file holds it yet.
        QVERIFY(!window.close());
        window.answer("discard");
        QVERIFY(eventually([&] { return !window.isVisible(); }));
    }

    void anySliceIsPreviewedAndSlidersShowTheirNumbers() {
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.drop({scan_.path()});
        auto* dialog = window.awaitDialog<ScanDialog>();
        const QImage middle = sliceIn(*dialog);
        const auto type = [&](const char* slider, const QString& text) {
            auto* number = dialog->findChild<NumberSlider*>(slider)->findChild<QLineEdit*>();
            number->selectAll();
            QTest::keyClicks(number, text);
            QTest::keyClick(number, Qt::Key_Return);
        };
        // The small bright ellipsoid is in the middle slice only.
        const auto contrastIn = [](const QImage& slice) {
            return qGray(slice.pixel(slice.width() * 69 / 100, slice.height() / 2)) -
                   qGray(slice.pixel(slice.width() * 55 / 100, slice.height() * 2 / 5));
        };
        type("previewedSlice", "8");
        QVERIFY(contrastIn(middle) > 80);
        VERIFY_NEAR(contrastIn(sliceIn(*dialog)), 0, 40);
        type("beam-hardening", "0.125");
        QCOMPARE(dialog->files().settings.reconstruction.hardening[1], 0.125);
        dialog->findChild<NumberSlider*>("strength")->findChild<QSlider*>()->setValue(sliderPositions);
        QCOMPARE(dialog->findChild<NumberSlider*>("strength")->findChild<QLineEdit*>()->text().left(2), "10");
        QVERIFY(dialog->isVisible());
    }

    void iterationsShowAndStopWhereTheUserSays() {
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.drop({scan_.path()});
        auto* dialog = window.awaitDialog<ScanDialog>();
        dialog->findChild<QToolButton*>("findCentre")->click();
        dialog->findChild<QLineEdit*>("every")->setText("4");
        const QImage streaked = sliceIn(*dialog);
        dialog->findChild<QComboBox*>("method")->setCurrentIndex(static_cast<int>(Method::Tv));
        QVERIFY(eventually([&] { return sliceIn(*dialog) != streaked; }));
        dialog->findChild<QLineEdit*>("iterations")->setText("100000");
        QVERIFY(!sliceIn(*dialog).isNull());
        int shown = 0;
        connect(&window.document(), &Document::opened, &window, [&] { ++shown; });
        dialog->accept();

        const auto plotted = [&] {
            const auto* dock = window.findChild<IterationDock*>();
            return dock ? dock->findChild<PlotView*>()->plot().value_or(Plot{}) : Plot{};
        };
        QVERIFY(eventually([&] { return plotted().x.size() >= 6 && shown >= 2; }));
        window.findChild<QToolButton*>("stopIterating")->click();
        QVERIFY(showsReconstruction(window));
        QVERIFY(plotted().curves[0].values.back() < plotted().curves[0].values.front());
        const Source& source = *window.document().layer()->source;
        VERIFY_NEAR(errorOfPhantom(source.volume), 0, 0.015);
        QCOMPARE(source.scan->reconstruction.iterating.iterations, plotted().x.size());
        // As its scene would.
        VERIFY_VALUES(reconstructScan({{source.paths, *source.scan}}, testDevice), valuesOf(source.volume), 1e-6);
    }

    void cancellingBringsTheOldSceneBack() {
        const QString cubes = folder_.write("cubes_32x32x32_uint8.raw", twoCubes());
        DrivenWindow window({.files = {cubes}});
        QVERIFY(window.shows(cubes));
        const Project before = window.project();
        window.drop({scan_.path("geometry.txt")});
        auto* dialog = window.awaitDialog<ScanDialog>();
        dialog->findChild<QLineEdit*>("voxel")->setText("0.14"); // so that it is still at work after the first views
        QVERIFY(!sliceIn(*dialog).isNull());
        bool wasCancelled = false;
        connect(&window.document(), &Document::opened, &window, [&] {
            if (!std::exchange(wasCancelled, true)) window.statusBar()->findChild<QToolButton*>()->click();
        });
        dialog->accept();
        QVERIFY(eventually([&] { return wasCancelled && window.document().path() == cubes; }));
        QVERIFY(window.project() == before);
    }

    void aSimulatedScanGivesTheVolumeBack() {
        const VolumeInfo info{.type = ElementType::Float32,
                              .size = {44, 44, 44},
                              .worldFromVoxel = glm::translate(glm::dmat4(glm::dmat3(1.5)), glm::dvec3(-20))};
        const QString path = folder_.path("phantom.nrrd");
        writeVolume(volumeOfWorld(info, densityAt), path);
        DrivenWindow window({.files = {path}});
        QVERIFY(window.shows(path));
        window.trigger("simulateScan");
        window.chooseFile(folder_.path("simulated.mha"));
        auto* dialog = window.awaitDialog<ScanDialog>();
        QVERIFY(!sliceIn(*dialog).isNull());
        dialog->accept();
        QVERIFY(showsReconstruction(window));
        VERIFY_NEAR(errorOfPhantom(window.document().layer()->source->volume), 0, 0.04);
        QCOMPARE(findScan(folder_.path("simulated.matrices.txt"))->projections,
                 QStringList{folder_.path("simulated.mha")});
    }

private:
    Scratch scan_;
    Scratch folder_;
};

ADD_SUITE(scanning, runWindowTests<ScanningTest>);

} // namespace voxray::scanning_test

#include "scanning_test.moc"
