#include "app/gui/objects/histogram_view.hpp"
#include "app/gui/objects/object_view.hpp"
#include "app/project/colour_scale.hpp"
#include "app/project/scene_file/scene_file.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/app/maps.hpp"
#include "tests/compute/support.hpp"
#include "tests/suite.hpp"

#include <QCheckBox>
#include <QClipboard>
#include <QColorDialog>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>

namespace voxray::objects_test {

/// Boxes 1 and 2 have 3³ and 7³ voxels of 2 mm. 3 is a ring, which does not hold its centroid. All lie inside the head.
constexpr glm::dvec3 smallBox(-19, 1, 13), largeBox(15, 1, 13), ring(1, 1, -15);

double boxesAndRingAt(glm::dvec3 point, int /*channel*/) {
    const auto isInBox = [&](glm::dvec3 centre, double half) {
        return glm::all(glm::lessThan(glm::abs(point - centre), glm::dvec3(half)));
    };
    const double fromAxis = glm::length(glm::dvec2(point - ring));
    const bool isInRing = std::abs(point.z - ring.z) < 1 && fromAxis > 7 && fromAxis < 12;
    return isInBox(smallBox, 3) ? 1 : isInBox(largeBox, 7) ? 2 : isInRing ? 3 : 0;
}

class TableWindow : public DrivenWindow {
public:
    explicit TableWindow(const QStringList& files)
        : DrivenWindow({.files = files, .view = viewOf({{"view", "anterior"}, {"layout", "four"}})}) {
        resize(1200, 860);
    }

    [[nodiscard]] bool opensTable() const {
        if (!eventually([&] { return project().layers.size() == 2; }) || !settles()) return false;
        trigger("statistics");
        return isListed() && settles();
    }
    [[nodiscard]] bool isListed() const {
        return eventually([&] { return findChild<QWidget*>("copyTable")->isEnabled(); });
    }

    ObjectView& table() const { return *findChild<ObjectView*>(); }

    int sectionOf(const QString& key) const {
        const RegionTable& all = *table().listing().table;
        return static_cast<int>(all.column(key) - all.columns().data());
    }

    /// As it shows, once it is up to date.
    QStringList column(const QString& key) const {
        QStringList cells;
        for (int row = 0; isListed() && row < table().model()->rowCount(); ++row)
            cells.append(table().model()->index(row, sectionOf(key)).data().toString());
        return cells;
    }

    QString selectedLabel() const { return table().selectionModel()->selectedRows().value(0).data().toString(); }

    void clickOn(const QWidget& widget, QPoint place) const { drag(widget, place, place); }
    void clickRow(int row) const {
        clickOn(*table().viewport(), table().visualRect(table().model()->index(row, 0)).center());
    }
    void clickTitle(const QString& key) const {
        const QHeaderView& header = *table().horizontalHeader();
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionViewportPosition(sectionOf(key)) + 20, 8});
    }

    QColor colourAt(glm::dvec3 point) const {
        return settles() ? viewport(Pane::Coronal).grabFramebuffer().pixelColor(shown(Pane::Coronal, point).toPoint())
                         : QColor();
    }
};

class ObjectsTest : public QObject {
    Q_OBJECT

private slots:
    void theTableIsSortedFilteredAndSaved() {
        const TableWindow window(files_);
        QVERIFY(window.opensTable());
        QCOMPARE(window.column("label"), QStringList({"1", "2", "3"}));
        QCOMPARE(window.column("volume").mid(0, 2), QStringList({"216", "2744"}));
        QCOMPARE(window.column("mean"), QStringList({"86.5", "86.5", "72.5"}));
        window.clickTitle("volume");
        QCOMPARE(window.column("label"), QStringList({"2", "3", "1"}));
        window.clickTitle("volume");
        QCOMPARE(window.column("label"), QStringList({"1", "3", "2"}));

        const auto& histogram = *window.findChild<HistogramView*>();
        QCOMPARE(histogram.histogram().counts, (std::vector<std::size_t>{1, 1, 0, 0, 0, 0, 0, 1}));
        window.drag(histogram, histogram.rect().center(), QPointF(histogram.width() - 2, 30));
        QCOMPARE(window.column("label"), QStringList({"2"}));
        VERIFY_CONTAINS(window.findChild<QLabel*>("objectSummary")->text(), "1 of 3 objects  ·  2.744 mL");
        window.type("objectsFrom", "217");
        QCOMPARE(window.column("label"), QStringList({"3", "2"}));
        window.clickTitle("sphericity");
        window.type("objectsTo", "0.7");
        QCOMPARE(window.column("label"), QStringList({"3"}));
        window.findChild<QAbstractButton*>("showListedObjects")->click();
        QVERIFY(!window.project().layers[1].labels()->at(2).isVisible &&
                window.project().layers[1].labels()->at(3).isVisible);

        window.findChild<QAbstractButton*>("clearObjectFilters")->click();
        window.type("objectWords", "BOX");
        window.clickTitle("label");
        QCOMPARE(window.column("label"), QStringList({"1", "2"}));
        window.findChild<QAbstractButton*>("saveObjects")->click();
        QFile saved(folder_.path("objects.csv"));
        window.chooseFile(saved.fileName());
        QVERIFY(eventually([&] { return saved.exists(); }) && saved.open(QIODevice::ReadOnly));
        const QStringList lines = QString(saved.readAll()).split('\n');
        QCOMPARE(lines.size(), 4);
        VERIFY_CONTAINS(lines[0], "Label,Name,Voxels,Volume (mm³),Millilitres (mL),");
        VERIFY_CONTAINS(lines[1], "1,\"'=Box, small\",27,216,0.216,");
    }

    void rowsAndObjectsFindEachOther() {
        const TableWindow window(files_);
        QVERIFY(window.opensTable());
        const ObjectSelection& selection = *window.document().findChild<ObjectSelection*>();
        window.clickRow(2);
        QCOMPARE(boxesAndRingAt(window.project().views.slices.crosshair, 0), 3);
        window.clickRow(0);
        QCOMPARE(window.project().views.slices.crosshair, smallBox);
        QCOMPARE(selection.marked().value().low, smallBox - 3.0);

        window.click(Pane::Coronal, largeBox);
        QVERIFY(eventually([&] { return window.selectedLabel() == "2"; }));
        // Through the head.
        window.click(Pane::Volume, smallBox);
        QVERIFY(eventually([&] { return window.selectedLabel() == "1"; }));
        window.click(Pane::Axial, {0, 25, 13});
        QVERIFY(eventually([&] { return window.selectedLabel().isEmpty() && !selection.marked(); }));
        window.clickRow(1);
        window.findChild<QAbstractButton*>("closeObjects")->click();
        QVERIFY(eventually([&] { return !selection.marked(); }));
    }

    void coloursFollowAColumnAndStayInTheScene() {
        TableWindow window(files_);
        QVERIFY(window.opensTable());
        window.clickRow(0);
        const QColor own = window.colourAt(largeBox);
        const auto range = [](const Project& project) {
            return colourScaleOf(project.layers[1], {}).value_or(ColourScale{}).values;
        };
        window.findChild<QCheckBox*>("colourObjects")->click();
        QVERIFY(eventually([&] { return range(window.project()) == ValueRange{216, 2744}; }));
        QVERIFY(window.project().annotations.overlays.colourBar);
        // Viridis runs from blue to yellow.
        const QColor large = window.colourAt(largeBox), small = window.colourAt(smallBox);
        QVERIFY(large.green() > large.blue() + 50 && small.blue() > small.green() + 10);

        const QString scene = folder_.path("coloured.voxray");
        folder_.write("coloured.voxray", sceneText(window.project(), scene));
        QVERIFY(range(openProject({{scene}}, testDevice).project) == (ValueRange{216, 2744}));
        window.trigger("undo");
        QCOMPARE(window.colourAt(largeBox), own);
        window.trigger("redo");
        QCOMPARE(window.colourAt(largeBox), large);

        // The table and the colours follow the voxels, and a label without any has no row.
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        window.trigger("keepLargest");
        QCOMPARE(window.column("label"), QStringList({"2"}));
        QVERIFY(eventually([&] { return range(window.project()) == ValueRange{2744, 2744}; }));
    }

    void theTableAndTheColoursFollowTheBrush() {
        const TableWindow window(files_);
        QVERIFY(window.opensTable());
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        window.clickRow(0);
        window.findChild<QCheckBox*>("colourObjects")->click();
        const auto leastVolume = [&] { return objectColouringOf(window.project().layers[1])->range.low; };
        QVERIFY(eventually([&] { return leastVolume() == 216; }) && window.settles());
        window.trigger("brush");
        window.click(Pane::Coronal, smallBox - glm::dvec3(0, 0, 12));
        QVERIFY(eventually([&] { return window.column("volume").value(0).toDouble() > 216; }));
        const QStringList volumes = window.column("volume");
        QTRY_COMPARE_WITH_TIMEOUT(leastVolume(), std::min(volumes[0].toDouble(), volumes[2].toDouble()), patienceMs);
        QCOMPARE(window.selectedLabel(), "1");
        window.trigger("undo");
        QCOMPARE(window.column("volume").value(0), "216");
        QCOMPARE(leastVolume(), 216);
    }

    void aDoubleClickRenamesOrRecoloursALabel() {
        const TableWindow window(files_);
        QVERIFY(window.opensTable());
        window.findChild<QListWidget*>("layers")->setCurrentRow(1);
        auto* list = window.findChild<QListView*>("labels");
        const auto doubleClick = [&](int x) {
            const QPoint place(x, list->visualRect(list->model()->index(3, 0)).center().y());
            QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, place);
            QTest::mouseDClick(list->viewport(), Qt::LeftButton, {}, place);
        };
        doubleClick(150);
        auto* name = list->findChild<QLineEdit*>();
        QVERIFY(name != nullptr);
        QTest::keyClicks(name, "Halo\r");
        QVERIFY(eventually([&] { return window.column("name").value(2) == "Halo"; }));

        doubleClick(30);
        auto* dialog = window.awaitDialog<QColorDialog>();
        dialog->setCurrentColor(Qt::blue);
        dialog->accept();
        QCOMPARE(window.project().layers[1].labels()->at(3).colour, glm::dvec3(0, 0, 1));
    }

private:
    Scratch folder_;
    QString names_ = folder_.write("objects.txt", "1 \"=Box, small\"\n2 \"Large box\"\n3 Ring\n");
    QStringList files_{folder_.write("head.nrrd", floatNrrdOf(softHeadAt)),
                       folder_.write("objects.nrrd", floatNrrdOf(boxesAndRingAt))};
};

ADD_SUITE(objects, runWindowTests<ObjectsTest>);

} // namespace voxray::objects_test

#include "objects_test.moc"
