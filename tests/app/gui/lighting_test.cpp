// The lights and the cinematic mode, in the real window.
#include "app/project/compute_options.hpp"
#include "app/project/files/picture_file.hpp"
#include "tests/app/gui/driven_window.hpp"
#include "tests/suite.hpp"

#include <QComboBox>
#include <QLabel>

namespace voxray::lighting_test {

/// What a view draws from now on.
struct Watcher : QObject {
    explicit Watcher(Viewport& view) {
        connect(&view.pacer(), &FramePacer::drawn, this,
                [this](const DrawnFrame& frame) { frames.push_back(frame.report); });
    }

    std::vector<FrameReport> frames;
};

QImage exportedApart(const DrivenWindow& window) {
    return renderedOn(Device(chosenDevice({})), window.project(), pixelSizeOf(window.viewport()));
}

int brightnessAt(const DrivenWindow& window, glm::dvec3 point) {
    return qGray(window.viewport().grabFramebuffer().pixel(window.shown(Pane::Volume, point).toPoint()));
}

class LightingTest : public QObject {
    Q_OBJECT

    Scratch folder_;
    const QString cubes_ = folder_.write("cubes_32x32x32_uint8.raw", twoCubes());

    WindowRequest optionsWith(QMap<QString, QString> flags) const {
        flags.insert({{"view", "anterior"}, {"zoom", "1"}, {"points", "40,0.8,0.8,0.8,0;60,0.8,0.8,0.8,1"}});
        return {.files = {cubes_}, .view = viewOf(flags)};
    }

private Q_SLOTS:
    void init() { QSettings().clear(); }

    void cinematicPictureRefinesToTheExportAndStops() {
        DrivenWindow window(optionsWith({{"samples", "24"}}));
        QVERIFY(window.shows(cubes_));
        const Watcher watcher(window.viewport());
        window.trigger("cinematic");
        QVERIFY(window.settles());
        QCOMPARE(watcher.frames.front().samples, 0);
        QVERIFY(std::ranges::is_sorted(watcher.frames, {}, &FrameReport::samples));
        QVERIFY(std::ranges::count_if(watcher.frames, [](const FrameReport& frame) { return frame.samples > 0; }) > 2);
        QCOMPARE(std::ranges::count(watcher.frames, true, &FrameReport::isFinal), 1);
        QCOMPARE(differenceBetween(window.viewport().grabFramebuffer(), exportedApart(window)), 0);
        QVERIFY(eventually([&] { return window.findChild<QLabel*>("frameTime")->text() == "24 samples"; }));

        window.trigger("cinematic");
        QCOMPARE(window.project().rendering.mode, Mode::Composite);
    }

    void movingInterruptsThePathsAndShowsThePreview() {
        DrivenWindow window(optionsWith({{"mode", "cinematic"}, {"samples", "65536"}}));
        Watcher watcher(window.viewport());
        const auto hasPaths = [&] { return !watcher.frames.empty() && watcher.frames.back().samples > 0; };
        QVERIFY(eventually(hasPaths));
        window.drag(Qt::LeftButton, {60, 20});
        QVERIFY(eventually([&] { return !hasPaths(); }));
        watcher.frames.clear();
        QVERIFY(eventually(hasPaths));
        QCOMPARE(std::ranges::count(watcher.frames, true, &FrameReport::isFinal), 0);

        window.findChild<QComboBox*>("samples")->activated(1);
        QCOMPARE(window.project().rendering.cinematic.samples, 16);
        QVERIFY(window.settles());
        QCOMPARE(differenceBetween(window.viewport().grabFramebuffer(), exportedApart(window)), 0);
    }

    void exposureIsChangedWithoutStartingOver() {
        DrivenWindow window(optionsWith({{"mode", "cinematic"}, {"samples", "8"}}));
        QVERIFY(window.shows(cubes_));
        const int before = brightnessAt(window, {15.5, 9.5, 15.5});
        const Watcher watcher(window.viewport());
        window.type("exposure", "-1.5");
        QVERIFY(window.settles());
        QVERIFY(brightnessAt(window, {15.5, 9.5, 15.5}) < before - 30);
        QCOMPARE(std::ranges::min(watcher.frames, {}, &FrameReport::samples).samples, 8);
    }

    void lightFollowsThePointerAndLeavesTheCamera() {
        DrivenWindow window(optionsWith({{"azimuth", "45"}, {"shadows", ""}}));
        QVERIFY(window.shows(cubes_));
        const Project before = window.project();
        const glm::dvec3 onFront(15.5, 9.5, 15.5), onSide(21.5, 15.5, 15.5);
        const bool isFrontOnLeft = window.shown(Pane::Volume, onFront).x() < window.shown(Pane::Volume, onSide).x();
        const QPointF middle = window.viewport().rect().center();
        for (const int right : {-1, 1}) {
            window.drag(window.viewport(), middle, middle + QPointF(right * window.viewport().height() / 4.0, 0),
                        Qt::LeftButton, Qt::ControlModifier);
            QVERIFY(window.settles());
            const int frontsLead = brightnessAt(window, onFront) - brightnessAt(window, onSide);
            QVERIFY(frontsLead * (isFrontOnLeft ? -right : right) > 40);
        }
        QVERIFY(window.project().views.camera == before.views.camera);
        window.trigger("undo");
        window.trigger("undo");
        QVERIFY(window.project() == before);
    }

    void switchCastsTheSmallCubesShadowOnTheLargeOne() {
        // From the large cube's side at (21.5, 15.5, 18), the small cube's centre is 60 degrees up.
        DrivenWindow window(optionsWith({{"azimuth", "60"},
                                         {"light-fixed", ""},
                                         {"light-azimuth", "90"},
                                         {"light-elevation", "60"},
                                         {"light-width", "2"}}));
        QVERIFY(window.shows(cubes_));
        const glm::dvec3 behindIt(21.5, 15.5, 18), besideIt(21.5, 10.8, 18);
        QVERIFY(std::abs(brightnessAt(window, behindIt) - brightnessAt(window, besideIt)) < 15);
        window.trigger("shadows");
        QVERIFY(window.settles());
        QVERIFY(brightnessAt(window, behindIt) < brightnessAt(window, besideIt) - 40);
    }

    void clickPutsTheFocusOnWhatShowsThere() {
        DrivenWindow window(optionsWith({{"mode", "cinematic"}, {"samples", "2"}}));
        QVERIFY(window.shows(cubes_));
        const glm::dvec3 onSmallCube(26.5, 12.5, 26.5);
        window.trigger("focus");
        window.click(Pane::Volume, onSmallCube);
        QVERIFY(eventually([&] { return window.project().rendering.cinematic.focus.has_value(); }));
        QVERIFY(glm::distance(*window.project().rendering.cinematic.focus, onSmallCube) < 1);
        QVERIFY(window.project().rendering.cinematic.apertureDegrees > 0);
        window.trigger("autoFocus");
        QVERIFY(!window.project().rendering.cinematic.focus);
    }
};

ADD_SUITE(lighting, runWindowTests<LightingTest>);

} // namespace voxray::lighting_test

#include "lighting_test.moc"
