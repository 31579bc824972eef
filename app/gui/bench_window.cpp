#include "app/gui/bench_window.hpp"

#include "app/gui/display/viewport.hpp"

#include <QEventLoop>
#include <QGuiApplication>

namespace voxray {

namespace {

FrameReport showAndWait(Viewport& viewport, const ViewScene& scene) {
    QEventLoop loop;
    std::optional<FrameReport> shown;
    QString failure = "the window was closed";
    QObject::connect(&viewport, &Viewport::frameShown, &loop, [&](const FrameReport& report) {
        if (!viewport.pacer().isSettled()) return;
        shown = report;
        loop.quit();
    });
    QObject::connect(&viewport.pacer(), &FramePacer::failed, &loop, [&](const QString& message) {
        failure = message;
        loop.quit();
    });
    QObject::connect(qGuiApp, &QGuiApplication::lastWindowClosed, &loop, &QEventLoop::quit);
    viewport.pacer().setScene(scene);
    if (viewport.isVisible()) loop.exec();
    if (!shown) throw Error(failure.toStdString());
    return *shown;
}

} // namespace

ShownFrame lendViewport(const ComputeOptions& options, glm::ivec2 size,
                        const std::function<void(const ShowScene&)>& use) {
    RenderThread thread(options);
    Viewport viewport(thread, 0, false);
    viewport.setFixedSize(QSize(size.x, size.y) / viewport.devicePixelRatioF());
    viewport.show();
    FrameReport last;
    use([&](const ViewScene& scene) { last = showAndWait(viewport, scene); });
    return {last.device, last.tracer, last.isShared, viewport.grabFramebuffer()};
}

} // namespace voxray
