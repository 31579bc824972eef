#include "app/figure/colour_bars.hpp"
#include "app/figure/mosaic.hpp"
#include "app/figure/overlays.hpp"
#include "app/figure/slice_overlays.hpp"
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/panels/timeline.hpp"
#include "app/project/layer_order.hpp"
#include "app/project/operations/open.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QSlider>

namespace voxray::figures_test {

/// How far the edges of letters differ between a widget and a picture.
constexpr int smoothingOfText = 32;

/// 30 by 20 by 3 voxels at three timepoints, 45 s apart. Each channel is a block in a third of its own, which goes
/// down by 5 voxels a timepoint.
QString writeCells(const Scratch& folder) {
    QDir(folder.path()).mkpath("cells.ome.zarr/0");
    QByteArray voxels;
    for (int index = 0; index < 3 * 3 * 3 * 20 * 30; ++index) {
        const int x = index % 30, y = index / 30 % 20, channel = index / 1800 % 3, timepoint = index / 5400;
        voxels += static_cast<char>(x / 10 == channel && y / 5 == timepoint + 1 ? 200 : 0);
    }
    folder.write("cells.ome.zarr/0/0.0.0.0.0", voxels);
    folder.write("cells.ome.zarr/0/.zarray",
                 R"({"zarr_format": 2, "shape": [3, 3, 3, 20, 30], "chunks": [3, 3, 3, 20, 30],
        "dtype": "|u1", "compressor": null, "fill_value": 0, "order": "C", "filters": null})");
    folder.write("cells.ome.zarr/.zgroup", R"({"zarr_format": 2})");
    folder.write("cells.ome.zarr/.zattrs", R"({"multiscales": [{"version": "0.4", "axes": [
        {"name": "t", "type": "time", "unit": "second"}, {"name": "c", "type": "channel"},
        {"name": "z", "type": "space", "unit": "micrometer"}, {"name": "y", "type": "space", "unit": "micrometer"},
        {"name": "x", "type": "space", "unit": "micrometer"}],
        "datasets": [{"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [45, 1, 2, 1, 1]}]}]}],
        "omero": {"channels": [{"label": "DAPI", "color": "00FFFF", "window": {"start": 0, "end": 200}},
                               {"label": "GFP <b>", "color": "00FF00", "window": {"start": 0, "end": 200}},
                               {"label": "mCherry", "color": "FF00FF", "window": {"start": 0, "end": 200}}]}})");
    return folder.path("cells.ome.zarr");
}

/// 40 by 40 pixels, tilted about x by the angle of a 3-4-5 triangle. Slice k lies at z = 5k, and holds 40 (k + 1).
QString writeTiltedScan(const Scratch& folder, int sliceCount) {
    QByteArray file = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 40 40 " + QByteArray::number(sliceCount) +
                      "\nspace: left-posterior-superior\nspace directions: (1,0,0) (0,0.8,-0.6) (0,0,5)\n"
                      "space origin: (-19.5,-15.6,11.7)\nspace units: \"mm\" \"mm\" \"mm\"\nencoding: raw\n\n";
    for (int slice = 0; slice < sliceCount; ++slice) file += QByteArray(1600, static_cast<char>(40 * (slice + 1)));
    return folder.write(QString("tilted%1.nrrd").arg(sliceCount), file);
}

QRgb pixelAt(const QImage& picture, const QRect& part, double across, double down) {
    return picture.pixel(part.left() + qRound(across * part.width()), part.top() + qRound(down * part.height()));
}

bool holdsColour(const QImage& picture, QRgb colour) {
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x) {
            const QRgb pixel = picture.pixel(x, y);
            if (std::max({std::abs(qRed(pixel) - qRed(colour)), std::abs(qGreen(pixel) - qGreen(colour)),
                          std::abs(qBlue(pixel) - qBlue(colour))}) < 70)
                return true;
        }
    return false;
}

class FiguresTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cells_ = writeCells(folder_), tilted_ = writeTiltedScan(folder_, 5);
    const WindowRequest scan_{.files = {tilted_}, .view = viewOf({{"slice-range", "0,255"}})};

    static QImage screenshotOf(const DrivenWindow& window) { return window.findChild<ViewGrid*>()->grab().toImage(); }

    /// Of the views' size, as the dialog offers it.
    QImage exportedFrom(const DrivenWindow& window, const QString& name) const {
        window.trigger("export");
        auto* dialog = window.awaitDialog<ExportDialog>();
        dialog->findChild<QAbstractButton*>("antialias")->setChecked(false);
        dialog->findChild<QAbstractButton*>("save")->click();
        window.chooseFile(folder_.path(name));
        return eventually([&] { return QFile::exists(folder_.path(name)); }) ? QImage(folder_.path(name)) : QImage();
    }

    static int greyInMiddleOf(PaneView& view, double down = 0.5) {
        const QImage picture = view.grabFramebuffer();
        return qRed(pixelAt(picture, picture.rect(), 0.5, down));
    }

private Q_SLOTS:
    void threeChannelSeriesBecomesASplitFigure() {
        DrivenWindow window({.files = {cells_}});
        QVERIFY(window.shows(cells_));
        QCOMPARE(window.findChild<QAction*>("axial")->text(), "XY Slice");
        QCOMPARE(window.findChild<QMenu*>("sidesMenu")->actions().front()->text(), "From −Y");
        for (const char* action :
             {"axial", "splitChannels", "timeStamp", "scaleBar", "colourBar", "showCrosshair", "sliceInfo"})
            window.trigger(action);
        QVERIFY(window.settles());
        const QImage atFirst = screenshotOf(window);
        for (int step = 0; step < 2; ++step) window.trigger("nextTimepoint");
        QVERIFY(window.settles());
        QCOMPARE(window.findChild<QLabel*>("time")->text(), "01:30");

        const QImage figure = exportedFrom(window, "split.png");
        QVERIFY(differenceBetween(figure, screenshotOf(window)) <= smoothingOfText);
        const std::vector<PaneView*>& tiles = window.views().shownViews();
        const QStringList names{"DAPI", "GFP <b>", "mCherry", "Merge"};
        const std::array colours{qRgb(0, 255, 255), qRgb(0, 255, 0), qRgb(255, 0, 255), qRgb(240, 242, 245)};
        QCOMPARE(tiles.size(), 4U);
        for (int tile = 0; tile < 4; ++tile) {
            const QRect rect = tiles[tile]->geometry();
            QCOMPARE(tiles[tile]->tile().groups.at(0).name, names[tile]);
            QVERIFY(holdsColour(figure.copy(rect.left(), rect.top(), 60, 20), colours[tile]));
            // By now the blocks fill the lowest quarter.
            for (int channel = 0; channel < 3; ++channel) {
                const bool shows = tile == channel || tile == 3;
                QCOMPARE(pixelAt(figure, rect, (channel + 0.2) / 3, 0.8), shows ? colours[channel] : qRgb(0, 0, 0));
                QCOMPARE(pixelAt(figure, rect, (channel + 0.5) / 3, 0.6), qRgb(0, 0, 0));
            }
        }
        const QRect stamp(tiles[0]->pos() + QPoint(4, 21), QSize(50, 14));
        QVERIFY(holdsColour(figure.copy(stamp), colours[3]));
        QVERIFY(differenceBetween(figure.copy(stamp), atFirst.copy(stamp)) > 100);
        const QImage legend = figure.copy(tiles[3]->geometry().right() + 1, 0, 80, figure.height());
        for (int channel = 0; channel < 3; ++channel) QVERIFY(holdsColour(legend, colours[channel]));
    }

    void greyChannelsKeepTheirMergeAndEachTileItsWindow() {
        DrivenWindow window({.files = {cells_}, .view = viewOf({{"layout", "xy"}, {"split", "channels"}})});
        QVERIFY(window.shows(cells_));
        window.findChild<QAbstractButton*>("greyChannels")->click();
        QVERIFY(window.settles());
        const std::vector<PaneView*>& tiles = window.views().shownViews();
        const QImage figure = exportedFrom(window, "grey.png");
        for (const QImage& picture : {figure, screenshotOf(window)}) {
            QCOMPARE(pixelAt(picture, tiles[1]->geometry(), 0.4, 0.4), qRgb(255, 255, 255));
            QCOMPARE(pixelAt(picture, tiles[3]->geometry(), 0.4, 0.4), qRgb(0, 255, 0));
        }

        const Project before = window.project();
        QTest::mousePress(tiles[1], Qt::RightButton, {}, {20, 20});
        QTest::mouseMove(tiles[1], {60, 20});
        QTest::mouseRelease(tiles[1], Qt::RightButton, {}, {60, 20});
        for (int layer = 0; layer < 3; ++layer)
            QCOMPARE(window.project().layers[layer] != before.layers[layer], layer == 1);
    }

    void reopenedPictureHasTheSliceViewer() {
        DrivenWindow window(scan_);
        QVERIFY(window.shows(tilted_));
        QVERIFY(!exportedFrom(window, "four.png").isNull());
        const OpenRequest request{.paths = {folder_.path("four.png"), tilted_}, .habits = ViewHabits{}};
        QVERIFY(openProject(request, {}).project.annotations.overlays == windowOverlays);
        QVERIFY(!openProject({.paths = request.paths}, {}).project.annotations.overlays.sliceInfo);
    }

    void underlayIsKnownWhereverItStands() {
        Project project = openProject({.paths = {tilted_}, .habits = ViewHabits{}}, {}).project;
        addLayers(project, project.layers);
        project.annotations.overlays.colourBar = true;
        project.layers[0].appearance.window = {{0, 100}};
        Appearance& map = project.layers[1].appearance;
        map.blend = LayerBlend::Over;
        map.window = {{150, 200}};
        const LayerId ofMap = project.layers[1].id;
        const glm::dvec2 span = mosaicSpanOf(project);
        for (int order = 0; order < 2; ++order) {
            QCOMPARE(sliceDetailsOf(project, Pane::Axial).back(), "W 100  L 50");
            QVERIFY(sliceDetailsOf(project, Pane::Axial, ofMap).back().endsWith(": 150 to 200"));
            QCOMPARE(colourBarCountOf(project), 1U);
            QVERIFY(mosaicSpanOf(project) == span);
            moveLayer(project, 1, 0);
        }
        project.annotations.overlays.hasBaseColourBar = true;
        QCOMPARE(colourBarCountOf(project), 2U);
    }

    void scaleBarThatDoesNotFitIsReported() {
        Project project = openProject({.paths = {tilted_}, .view = viewOf({{"layout", "axial"}})}, {}).project;
        project.annotations.overlays.scaleBar = true;
        for (const auto& [length, isReplaced] : {std::pair(20.0, false), {500.0, true}, {0.01, true}}) {
            project.annotations.overlays.scaleBarLength = length;
            QCOMPARE(replacesScaleBar(project, arrangementOf(project, {400, 400}).tiles.front()), isReplaced);
        }
    }

    void tilesShareTheirCrosshairAndZoom() {
        DrivenWindow window({.files = {cells_}, .view = viewOf({{"layout", "xy"}, {"split", "side-by-side"}})});
        QVERIFY(window.shows(cells_));
        QCOMPARE(window.views().shownViews().size(), 3U);
        PaneView &first = *window.views().shownViews().front(), &last = *window.views().shownViews().back();
        const QPointF place(std::round(0.75 * last.width()), std::round(0.25 * last.height()));
        window.drag(last, place, place);
        const glm::dvec3 crosshair = window.project().views.slices.crosshair;
        QVERIFY(glm::distance(crosshair, {22, 4.5, 2}) < 0.2);
        QWheelEvent wheel(place, last.mapToGlobal(place), {}, {0, 480}, {}, Qt::ControlModifier, Qt::NoScrollPhase,
                          false);
        QCoreApplication::sendEvent(&last, &wheel);
        QVERIFY(first.pointer().frame().camera.halfHeightAtTarget() < 6);
        QVERIFY(QLineF(first.pointer().frame().pointOf(crosshair).value(), place).length() < 0.01);
    }

    void swipeFollowsThePointerAndExportsAsItShows() {
        DrivenWindow window({.files = {cells_}, .view = viewOf({{"layout", "xy"}})});
        QVERIFY(window.shows(cells_));
        for (const char* action : {"swipeLayers", "showCrosshair", "sliceInfo"}) window.trigger(action);
        PaneView& view = window.viewport(Pane::Axial);
        const auto colourAt = [&](double x) {
            return view.grabFramebuffer().pixel(window.shown(Pane::Axial, {x, 7, 2}).toPoint());
        };
        QVERIFY(window.settles());
        QCOMPARE(colourAt(12), qRgb(0, 0, 0));
        QCOMPARE(colourAt(17), qRgb(0, 255, 0));
        window.drag(view, {view.width() / 2.0, 50}, {window.shown(Pane::Axial, {5, 0, 2}).x(), 50});
        QVERIFY(window.settles());
        QCOMPARE(colourAt(3), qRgb(0, 255, 255));
        QCOMPARE(colourAt(7), qRgb(0, 0, 0));
        QCOMPARE(colourAt(12), qRgb(0, 255, 0));
        window.trigger("checkerboard");
        QVERIFY(window.settles());
        QVERIFY(differenceBetween(exportedFrom(window, "board.png"), screenshotOf(window)) <= smoothingOfText);
    }

    void tiltedScanOpensOnItsOwnSlices() {
        DrivenWindow window(scan_);
        QVERIFY(window.shows(tilted_));
        QCOMPARE(window.project().views.layout, Layout::Four);
        PaneView& axial = window.viewport(Pane::Axial);
        QCOMPARE(sliceDetailsOf(window.project(), Pane::Axial),
                 (QStringList{"Axial 3 / 5", "z = 10.0 mm (S)", "W 255  L 128"}));
        for (const double down : {0.2, 0.8}) QCOMPARE(greyInMiddleOf(axial, down), 120);

        // A click between two slices goes to one of them.
        window.click(Pane::Sagittal, {0, 0, 13.6});
        QVERIFY(window.settles());
        QCOMPARE(greyInMiddleOf(axial), 160);
        auto* slider = axial.findChild<QSlider*>();
        QCOMPARE(slider->value(), 3);
        window.drag(*slider, {slider->width() * 0.73, 9}, {0, 9});
        axial.setFocus();
        for (const int grey : {40, 80, 120, 160, 200, 200}) {
            QVERIFY(window.settles());
            QCOMPARE(greyInMiddleOf(axial), grey);
            window.trigger("previousSlice");
        }

        window.trigger("acquiredPlanes");
        QVERIFY(window.settles());
        QVERIFY(greyInMiddleOf(axial, 0.25) != greyInMiddleOf(axial, 0.5));
        window.trigger("neurological");
        QVERIFY(window.shown(Pane::Axial, {10, 0, 0}).x() < axial.width() / 2.0);
    }

    void singlePlaneOpensAsItsSliceAndLeavesNoHabit() {
        const QString plane = writeTiltedScan(folder_, 1);
        for (const auto& [view, layout] : {std::pair(ViewRequest{}, Layout::Axial),
                                           {viewOf({{"mode", "mip"}}), Layout::Volume},
                                           {viewOf({{"layout", "3d"}}), Layout::Volume}})
            QCOMPARE(openProject({.paths = {plane}, .view = view, .showsPlaneAsSlice = true}, {}).project.views.layout,
                     layout);
        DrivenWindow window({.files = {plane}});
        QVERIFY(window.shows(plane));
        QCOMPARE(window.project().views.layout, Layout::Axial);
        window.drop({tilted_});
        window.answer("new");
        QVERIFY(window.shows(tilted_));
        QCOMPARE(window.project().views.layout, Layout::Four);
    }

    void cropBoxIsDraggedOnASlice() {
        DrivenWindow window({.files = {cells_}, .view = viewOf({{"layout", "xy"}})});
        QVERIFY(window.shows(cells_));
        window.trigger("handles");
        const QPointF edge = window.shown(Pane::Axial, {5.5, 2, 2});
        window.drag(window.viewport(Pane::Axial), window.shown(Pane::Axial, {-0.5, 9.5, 2}),
                    window.shown(Pane::Axial, {5.5, 9.5, 2}));
        QVERIFY(std::abs(window.project().cuts.cropFrom.x - 0.2) < 0.005);
        window.trigger("handles");
        QVERIFY(holdsColour(screenshotOf(window).copy(QRect(edge.toPoint() - QPoint(2, 0), QSize(5, 1))),
                            qRgb(180, 180, 180)));
    }

    void mosaicFollowsItsPanelAndLeadsToASlice() {
        DrivenWindow window(scan_);
        QVERIFY(window.shows(tilted_));
        window.trigger("mosaicWith3d");
        window.type("mosaicFrom", "20");
        window.type("mosaicTo", "0");
        window.type("mosaicSlices", "3");
        window.type("mosaicColumns", "1");
        QVERIFY(window.settles());
        const std::vector<PaneView*> tiles = window.views().shownViews();
        QCOMPARE(tiles.size(), 4U);
        QCOMPARE(tiles[3]->pane(), Pane::Volume);
        for (int tile = 0; tile < 3; ++tile) {
            QCOMPARE(greyInMiddleOf(*tiles[tile]), 200 - 80 * tile);
            QCOMPARE(tiles[tile]->x(), tiles[0]->x());
        }
        window.type("mosaicFrom", "10");
        for (int step = 0; step < 3; ++step) window.trigger("previousSlice"); // the third would leave the scan
        QVERIFY(window.settles());
        QCOMPARE(greyInMiddleOf(*tiles[0]), 200);
        QTest::mouseDClick(window.windowHandle(), Qt::LeftButton, {},
                           tiles[2]->mapTo(&window, tiles[2]->rect().center()));
        QVERIFY(window.settles());
        QCOMPARE(window.project().views.layout, Layout::Axial);
        QCOMPARE(greyInMiddleOf(window.viewport(Pane::Axial)), 120);
    }

    void timelineShowsTimesAndPlaysItsKeyframes() {
        DrivenWindow window(scan_);
        QVERIFY(window.shows(tilted_));
        auto* timeline = window.findChild<Timeline*>();
        QVERIFY(timeline->isHidden());
        for (const char* action : {"axial", "addKeyframe", "previousSlice", "previousSlice", "addKeyframe"})
            window.trigger(action);
        auto* list = timeline->findChild<QListWidget*>();
        for (const auto& [row, grey] : {std::pair(0, 120), {1, 200}})
            QVERIFY(eventually([&, item = list->item(row), wanted = grey] {
                return qRed(item->icon().pixmap(80, 56).toImage().pixel(40, 28)) == wanted;
            }));

        window.trigger("coronal");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(list->item(0)).center());
        QCOMPARE(sliceDetailsOf(window.project(), Pane::Axial).front(), "Axial 3 / 5");
        QCOMPARE(window.project().views.layout, Layout::Coronal); // as the movie has it
        timeline->findChild<QDoubleSpinBox*>()->setValue(0.3);
        QCOMPARE(window.project().keyframes[0].seconds, 0.3);
        const Project before = window.project();
        window.trigger("previewKeyframes");
        QVERIFY(timeline->isPlaying());
        QVERIFY(eventually([&] { return !timeline->isPlaying(); }));
        QCOMPARE(timeline->findChild<QLabel*>("movieClock")->text(), "00:00.3 / 00:00.3");
        QCOMPARE(sliceDetailsOf(window.project(), Pane::Axial).front(), "Axial 5 / 5");
        window.trigger("undo");
        QVERIFY(window.project() == before);

        emit list->customContextMenuRequested(list->visualItemRect(list->item(0)).center());
        timeline->findChild<QAction*>("removeKeyframe")->trigger();
        QCOMPARE(list->count(), 1);
        QVERIFY(window.project().keyframes[0] == before.keyframes[1]);
    }
};

ADD_SUITE(figures, runWindowTests<FiguresTest>);

} // namespace voxray::figures_test

#include "figures_test.moc"
