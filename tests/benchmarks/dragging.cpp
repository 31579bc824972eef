// dragging FILE DEVICE: opens the real window with four views, and drags the pointer in a spiral: in the 3D view, which
// turns it; in a slice, which scrolls the other two; and there with a 3D brush, which all four follow. For each it
// prints the frames a second of the slowest view. Then it prints the milliseconds from a dab of the brush until the
// 3D view shows it, the same for a turn, and the kilobytes of heap that a dab keeps for undo.
#include "app/formats/reader_processes.hpp"
#include "tests/app/gui/driven_window.hpp"

#include <QElapsedTimer>
#include <QSignalSpy>
#include <QTimer>

#include <iostream>
#include <list>
#include <malloc.h>

using namespace voxray;

namespace {

double slowestRateOf(const DrivenWindow& window, Pane dragged, const std::vector<Pane>& changing) {
    const double seconds = 3, radius = 60;
    const int pointerPeriodMs = 8;
    if (!window.settles()) return 0;
    std::list<QSignalSpy> frames;
    for (const Pane pane : changing) frames.emplace_back(&window.viewport(pane), &Viewport::frameShown);
    const QPoint centre = window.viewport(dragged).mapTo(&window, window.viewport(dragged).rect().center());
    QTest::mousePress(window.windowHandle(), Qt::LeftButton, {}, centre);
    QElapsedTimer clock;
    clock.start();
    QEventLoop loop;
    QTimer pointer;
    QObject::connect(&pointer, &QTimer::timeout, [&] {
        const double now = static_cast<double>(clock.elapsed()) / 1000;
        QTest::mouseMove(window.windowHandle(),
                         centre + ((radius + 15 * now) * QPointF(std::cos(4 * now), std::sin(4 * now))).toPoint());
        if (now >= seconds) loop.quit();
    });
    pointer.start(pointerPeriodMs);
    loop.exec();
    QTest::mouseRelease(window.windowHandle(), Qt::LeftButton, {}, centre);
    return static_cast<double>(std::ranges::min_element(frames, {}, &QSignalSpy::size)->size()) / seconds;
}

constexpr int dabs = 21;

/// The median, each time from views at rest.
double millisecondsUntilShown(const DrivenWindow& window, const std::function<void(int turn)>& act) {
    std::vector<double> times;
    for (int turn = 0; turn < dabs && window.settles(); ++turn) {
        QSignalSpy frames(&window.viewport(), &Viewport::frameShown);
        QElapsedTimer clock;
        clock.start();
        act(turn);
        if (frames.empty()) frames.wait();
        times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    return times.at(dabs / 2);
}

double heapKilobytes() {
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / 1000;
}

} // namespace

int main(int argc, char** argv) {
    serveReadersIfAsked(argc, argv);
    const std::unique_ptr<QCoreApplication> application = windowFrontEnd().makeApplication(argc, argv, true);
    const QStringList arguments = QCoreApplication::arguments();
    WindowRequest request{.files = {arguments.value(1)}, .view = viewOf({{"layout", "four"}})};
    request.compute.device = arguments.value(2);
    DrivenWindow window(request);
    window.resize(1400, 900);
    if (!eventually([&] { return window.document().layer() != nullptr; })) return 1;
    std::cout << slowestRateOf(window, Pane::Volume, {Pane::Volume}) << '\n';
    std::cout << slowestRateOf(window, Pane::Axial, {Pane::Coronal, Pane::Sagittal}) << '\n';
    window.trigger("brush");
    window.findChild<QAbstractButton*>("paintIn3d")->click();
    window.click(Pane::Axial, window.project().views.slices.crosshair); // the first stroke copies the labels
    std::cout << slowestRateOf(window, Pane::Axial, {Pane::Volume, Pane::Axial}) << '\n';

    const QWidget& axial = window.viewport(Pane::Axial);
    const double heapBefore = heapKilobytes();
    std::cout << millisecondsUntilShown(window, [&](int turn) {
        const QPointF place = axial.rect().center() + 35 * QPointF(std::cos(turn), std::sin(turn));
        window.drag(axial, place, place);
    }) << '\n';
    const double kept = (heapKilobytes() - heapBefore) / dabs;
    std::cout << millisecondsUntilShown(window,
                                        [&](int /*turn*/) {
                                            const_cast<Document&>(window.document()).edit({}, [](Project& project) {
                                                project.views.camera.distance *= 1.001;
                                            });
                                        })
              << '\n'
              << kept << '\n';
}
