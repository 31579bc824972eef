// Overlays and channels in the real window, and the sidebar that holds them.
#include "app/gui/dialogs/export_dialog.hpp"
#include "app/gui/panels/range_editor.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/app/maps.hpp"
#include "tests/suite.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QTabWidget>
#include <QToolBar>

namespace voxray::overlays_test {

int countOf(const QImage& picture, const QRect& part, const std::function<bool(const QColor&)>& counts) {
    int count = 0;
    for (int y = part.top(); y <= part.bottom(); ++y)
        for (int x = part.left(); x <= part.right(); ++x) count += counts(picture.pixelColor(x, y)) ? 1 : 0;
    return count;
}

bool isWarm(const QColor& colour) {
    return colour.red() > 200 && colour.blue() < 110;
}

bool isCool(const QColor& colour) {
    return colour.blue() > colour.red() + 100;
}

QColor onAxialAt(const DrivenWindow& window, glm::dvec3 point) {
    return window.viewport(Pane::Axial).grabFramebuffer().pixelColor(window.shown(Pane::Axial, point).toPoint());
}

class OverlaysTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString head_ = folder_.write("head.nrrd", floatNrrdOf(softHeadAt)),
                  map_ = folder_.write("z.nrrd", floatNrrdOf(zMapAt)),
                  atlas_ = folder_.write("atlas.nrrd", floatNrrdOf(atlasAt));

private Q_SLOTS:
    void aZMapWithAtlasOutlinesBecomesAMosaicInEightActions() {
        DrivenWindow window({});
        QVERIFY(window.shows({}));
        window.drop({head_, map_, atlas_});
        QVERIFY(eventually([&] { return window.project().layers.size() == 3; }) && window.settles());
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        window.type("threshold", "3");
        window.trigger("outlineLabels");

        QVERIFY(window.settles());
        QVERIFY(isWarm(onAxialAt(window, warmBlob)) && isCool(onAxialAt(window, coolBlob)));
        for (const glm::dvec3 point : {weakBlob + glm::dvec3(3, 0, 0), glm::dvec3(10, 14, 0)})
            QCOMPARE(onAxialAt(window, point).saturation(), 0);

        window.trigger("mosaicWith3d");
        window.trigger("colourBar");
        QVERIFY(window.settles());
        window.trigger("export");
        window.awaitDialog<ExportDialog>()->accept();
        window.chooseFile(folder_.path("figure.png"));
        QVERIFY(eventually([&] { return !QImage(folder_.path("figure.png")).isNull(); }));

        const QImage figure(folder_.path("figure.png"));
        const double scale = static_cast<double>(figure.width()) / window.views().width();
        QVERIFY(window.views().shownViews().size() > 6);
        QRegion legend(figure.rect());
        int slicesWithBoth = 0;
        for (const PaneView* view : window.views().shownViews()) {
            const QRect tile = QTransform::fromScale(scale, scale).mapRect(view->geometry()) & figure.rect();
            legend -= tile;
            if (view->pane() == Pane::Volume)
                QVERIFY(countOf(figure, tile, [](const QColor& colour) { return colour.blue() > colour.red() + 20; }) >
                        20);
            slicesWithBoth += countOf(figure, tile, isWarm) > 10 && countOf(figure, tile, isCool) > 10 ? 1 : 0;
        }
        QVERIFY(slicesWithBoth > 3);
        int warmInBar = 0, coolInBar = 0;
        for (const QRect& part : legend) {
            warmInBar += countOf(figure, part, isWarm);
            coolInBar += countOf(figure, part, isCool);
        }
        QVERIFY(warmInBar > 50 && coolInBar > 50);
    }

    void layersAreReorderedByDraggingAndKeepTheirGrid() {
        DrivenWindow window({.files = {head_, map_, atlas_}, .view = viewOf({{"layout", "axial"}})});
        QVERIFY(window.shows(QFileInfo(head_).path()));
        const QColor under = onAxialAt(window, warmBlob);
        auto* list = window.findChild<QListWidget*>("layers");
        QCOMPARE(list->dragDropMode(), QAbstractItemView::InternalMove);
        list->model()->moveRow({}, 2, {}, 0); // as its drop does
        QVERIFY(eventually([&] { return window.project().layers[0].labels() != nullptr; }) && window.settles());
        QVERIFY(isWarm(onAxialAt(window, warmBlob)) && onAxialAt(window, warmBlob) != under);
        QCOMPARE(anchorOf(window.project()).name, "head.nrrd");
        QCOMPARE(list->currentItem()->text(), "atlas.nrrd");
        window.trigger("undo");
        QCOMPARE(list->item(2)->text(), "atlas.nrrd");
        QCOMPARE(window.document().layer()->name, "atlas.nrrd");
    }

    void theHistogramSetsTheRangeAndTheThreshold() {
        DrivenWindow window({.files = {head_, map_}, .view = viewOf({{"layout", "axial"}})});
        QVERIFY(window.shows(head_));
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        const auto& editor = *window.findChild<RangeEditor*>("range");
        const auto appearance = [&] { return window.document().layer()->appearance; };
        window.drag(editor, {editor.xOf(appearance().isoValue), 20}, {editor.xOf(4), 20});
        QVERIFY(std::abs(appearance().isoValue - 4) < 0.1);
        window.type("white", "12");
        QVERIFY(appearance().greyRange == (ValueRange{-12, 12}));
        QVERIFY(!window.findChild<QAction*>("brainWindow")->isEnabled()); // neither is a CT
    }

    void channelsShareOnePanel() {
        const QString cells = folder_.write(
            "cells.nrrd",
            floatNrrdOf([](glm::dvec3 point, int channel) { return std::max(100 - 5 * std::abs(point[channel]), 0.0); },
                        3));
        DrivenWindow window({.files = {cells}, .view = viewOf({{"mode", "mip"}})});
        QVERIFY(window.shows(cells));
        const QWidget& panel = *window.findChild<QWidget*>("channels");
        QVERIFY(panel.isVisible() && panel.height() < 100);
        panel.findChildren<QCheckBox*>().at(0)->click();
        QVERIFY(!window.project().layers[0].isVisible);

        const RangeEditor& editor = *panel.findChildren<RangeEditor*>().at(2);
        const Project before = window.project();
        window.drag(editor, {editor.xOf(shownRangeOf(before, before.layers[2]).high), 12}, {editor.xOf(50), 12});
        const Project after = window.project();
        QVERIFY(std::abs(greyRangeOf(after.layers[2], Mode::Maximum).high - 50) < 4);
        QVERIFY(windowOf(after.layers[2]) == greyRangeOf(after.layers[2], Mode::Maximum));
        QVERIFY(after.layers[2].appearance.transfer.span().high <
                0.7 * before.layers[2].appearance.transfer.span().high);
        QVERIFY(after.layers[1] == before.layers[1]);
    }

    void theWindowWorksAt800PixelsAndNothingCoversThePicture() {
        DrivenWindow window({.files = {head_, map_}});
        QVERIFY(window.shows(head_));
        window.resize(800, 600);
        QVERIFY(eventually([&] { return window.views().width() < 520; }) && window.settles());
        QCOMPARE(window.width(), 800);
        const auto* tools = window.findChild<QToolBar*>();
        for (QAction* action : tools->actions())
            QVERIFY2(tools->widgetForAction(action)->isVisible(), qPrintable(action->text()));

        const QRect views = window.views().geometry(), tabs = window.findChild<QTabWidget*>("tabs")->geometry();
        window.type("gamma", "much");
        VERIFY_CONTAINS(window.awaitMessage(), "Gamma");
        window.trigger("removeLayer");
        window.type("gamma", "much");
        QVERIFY(window.settles());
        QVERIFY(!window.findChild<MessageBanner*>()->geometry().intersects(views));
        QCOMPARE(window.views().geometry(), views);
        QCOMPARE(window.findChild<QTabWidget*>("tabs")->geometry().top(), tabs.top());
    }

    void whatConcernsTheActiveViewComesFirst() {
        DrivenWindow window({.files = {head_}});
        QVERIFY(window.shows(head_));
        window.findChild<Sidebar*>()->reveal("sliceSection");
        const auto topOf = [&](const char* section) {
            return window.findChild<QWidget*>(section)->mapTo(&window, QPoint()).y();
        };
        window.trigger("axial");
        QVERIFY(eventually([&] { return topOf("sliceSection") < topOf("lightSection"); }));
        window.trigger("view3d");
        QVERIFY(eventually([&] { return topOf("sliceSection") > topOf("lightSection"); }));
    }

    void noTwoActionsShareAKey() {
        const DrivenWindow window({});
        QSet<QString> keys;
        for (const QAction* action : window.findChildren<QAction*>())
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!keys.contains(key.toString()), qPrintable(key.toString()));
                keys.insert(key.toString());
            }
        QVERIFY(keys.size() > 40);
    }
};

ADD_SUITE(overlays, runWindowTests<OverlaysTest>);

} // namespace voxray::overlays_test

#include "overlays_test.moc"
