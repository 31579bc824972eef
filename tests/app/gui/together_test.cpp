// Aligning layers, and geometry among them, in the real window.
#include "app/gui/activities/aligner.hpp"
#include "app/gui/views/readout.hpp"
#include "app/project/alignment/transform_file.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/app/maps.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QInputDialog>
#include <QLabel>

#include <glm/ext/matrix_transform.hpp>

namespace voxray::together_test {

constexpr std::array<glm::dvec3, 4> organs{{{-12, 3, 0}, {10, -9, 0}, {5, 13, 0}, {0, 0, 14}}};
const glm::dmat4 firstFromSecond =
    glm::rotate(glm::translate(glm::dmat4(1), {5, -4, 0}), glm::radians(12.0), glm::dvec3(0, 0, 1));

double firstAt(glm::dvec3 point, int /*channel*/) {
    double value = 50 * std::clamp((1 - glm::length(point / glm::dvec3(28, 24, 26))) * 8, 0.0, 1.0);
    for (double height = 20; const glm::dvec3 organ : organs)
        value += (height += 15) * std::exp(-glm::dot(point - organ, point - organ) / 30);
    return value;
}

double secondAt(glm::dvec3 point, int /*channel*/) {
    return firstAt(firstFromSecond * glm::dvec4(point, 1), 0);
}

double misfitOf(const glm::dmat4& movement) {
    double worst = 0;
    for (const glm::dvec3 organ : organs)
        worst = std::max(
            worst, glm::distance(glm::dvec3(movement * glm::inverse(firstFromSecond) * glm::dvec4(organ, 1)), organ));
    return worst;
}

Document& documentOf(const DrivenWindow& window) {
    return window.viewport().pointer().document();
}

class TogetherTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString first_ = folder_.write("first.nrrd", floatNrrdOf(firstAt)),
                  second_ = folder_.write("second.nrrd", floatNrrdOf(secondAt)),
                  points_ = folder_.write("points.csv", "name,x,y,z,radius\nalpha,-12,3,0,3\nbeta,10,-9,0,3\n"),
                  mesh_ = folder_.write(
                      "mesh.obj", "v 0 20 -9\nv 9 30 9\nv -9 30 9\nv 0 12 9\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n");

private Q_SLOTS:
    void oneButtonAlignsAndOneUndoPutsBack() {
        DrivenWindow window({.files = {first_, second_}});
        QVERIFY(eventually([&] { return window.project().layers.size() == 2; }) && window.settles());
        documentOf(window).selectLayer(1);
        const Aligner& aligner = alignerOf(documentOf(window));
        window.trigger("align");
        QVERIFY(eventually([&] { return !aligner.outcome().text.isEmpty(); }));
        QVERIFY2(!aligner.outcome().isDoubtful && aligner.outcome().text.contains("12.0°"),
                 qPrintable(aligner.outcome().text));
        QVERIFY(misfitOf(movementOf(window.project().layers[1])) < 0.3);
        QVERIFY(window.project().layers[0].placement == Placement{});

        window.trigger("saveTransform");
        window.chooseFile(folder_.path("second.tfm"));
        QVERIFY(eventually([&] { return QFile::exists(folder_.path("second.tfm")); }));
        QVERIFY(misfitOf(readFixedFromMoving(folder_.path("second.tfm"))) < 0.3);

        window.trigger("undo");
        QVERIFY(window.project().layers[1].placement == Placement{});
        window.trigger("applyTransform");
        window.chooseFile(folder_.path("second.tfm"));
        QVERIFY(eventually([&] { return misfitOf(movementOf(window.project().layers[1])) < 0.3; }));
    }

    void cancellingLeavesTheLayerWhereItWas() {
        DrivenWindow window({.files = {first_, second_}});
        QVERIFY(eventually([&] { return window.project().layers.size() == 2; }) && window.settles());
        documentOf(window).selectLayer(1);
        Aligner& aligner = alignerOf(documentOf(window));
        QFuture<void> running;
        connect(&aligner, &Aligner::started, this, [&](const QString&, const QFuture<void>& task) { running = task; });
        window.trigger("align");
        running.cancel();
        QVERIFY(eventually([&] { return !aligner.isRunning(); }));
        QVERIFY(window.project().layers[1].placement == Placement{});
        QCOMPARE(window.message(), QString());
    }

    void pairsOfLandmarksAlign() {
        DrivenWindow window(
            {.files = {first_, second_}, .view = viewOf({{"layout", "axial"}, {"crosshair", "0,0,0"}})});
        QVERIFY(eventually([&] { return window.project().layers.size() == 2; }) && window.settles());
        documentOf(window).selectLayer(1);
        window.trigger("landmarks");
        for (const glm::dvec3 organ : std::span(organs).first(3)) {
            window.click(Pane::Axial, organ);
            window.click(Pane::Axial,
                         movementOf(window.project().layers[1]) * glm::inverse(firstFromSecond) * glm::dvec4(organ, 1));
        }
        QVERIFY(misfitOf(movementOf(window.project().layers[1])) < 0.5);
    }

    void driftIsAnOperation() {
        const auto frameAt = [](glm::dvec3 point, int frame) {
            return frame == 0 ? firstAt(point, 0) : secondAt(point, 0);
        };
        const QString series =
            folder_.write("series.nrrd", floatNrrdOf(frameAt, 2).replace("domain list", "domain time"));
        DrivenWindow window({.files = {series}});
        QVERIFY(window.shows(series));
        window.trigger("operations");
        auto* box = window.findChild<QComboBox*>("operation");
        box->setCurrentIndex(box->findData("drift"));
        emit box->activated(box->currentIndex());
        QVERIFY(eventually([&] { return window.document().hasPreview(); }));
        const Volume still = window.project().layers.back().field()->volume;
        for (const glm::dvec3 organ : organs) {
            const glm::dvec3 voxel = glm::round((organ + 39.0) / 2.0);
            QVERIFY(std::abs(valueAt(still, {0, 1}, voxel).value() / firstAt(2.0 * voxel - 39.0, 0) - 1) < 0.06);
        }
    }

    void droppedGeometryShowsOnSlicesAndGivesAZone() {
        DrivenWindow window({.files = {first_}, .view = viewOf({{"layout", "axial"}, {"crosshair", "0,0,0"}})});
        QVERIFY(window.shows(first_));
        window.drop({points_, mesh_});
        window.answer("add");
        QVERIFY(eventually([&] { return window.project().layers.size() == 3; }) && window.settles());
        const auto colourAt = [&](glm::dvec3 point) {
            return window.viewport(Pane::Axial)
                .grabFramebuffer()
                .pixelColor(window.shown(Pane::Axial, point).toPoint());
        };
        const glm::dvec3 inBall = organs[1] - glm::dvec3(2, 0, 0);
        QVERIFY(colourAt(inBall).saturation() > 100);
        QVERIFY(colourAt(organs[2]).saturation() == 0 && colourAt(organs[2]).value() > 100);

        VERIFY_CONTAINS(readoutAt(window.project(), inBall), "beta");

        window.trigger("zone");
        auto* dialog = window.awaitDialog<QInputDialog>("zoneDialog");
        dialog->setDoubleValue(8);
        dialog->accept();
        QVERIFY(window.settles());
        QVERIFY(colourAt(organs[2]).value() < 40 && colourAt(organs[0] + glm::dvec3(0, 5, 0)).value() > 60);
    }

    void geometryAloneSurvivesEveryAction() {
        DrivenWindow window({.files = {mesh_}});
        QVERIFY(window.shows(mesh_));
        const QImage picture = window.viewport().grabFramebuffer();
        QVERIFY(picture.pixelColor(picture.rect().center()) != picture.pixelColor(2, picture.height() / 2));
        const Project opened = window.project();
        for (QAction* action : window.findChildren<QAction*>()) {
            const QStringList spared{"quit", "close", "fullScreen"};
            if (action->objectName().isEmpty() || !action->isEnabled() || spared.contains(action->objectName()))
                continue;
            action->trigger();
            QTest::qWait(2);
            for (QDialog* dialog : window.findChildren<QDialog*>()) dialog->reject();
            documentOf(window).edit("Back", [&](Project& project) { project = opened; });
        }
        QVERIFY(window.settles());
        QVERIFY(window.project().layers[0].holdsGeometry());
    }
};

ADD_SUITE(together, runWindowTests<TogetherTest>);

} // namespace voxray::together_test

#include "together_test.moc"
