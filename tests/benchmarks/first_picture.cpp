// first_picture FILE DEVICE: opens the real window, and ends as soon as that shows the volume. It is timed from
// outside.
#include "app/formats/reader_processes.hpp"
#include "app/gui/application.hpp"
#include "app/gui/main_window.hpp"

#include <QCoreApplication>

#include <cstdlib>

using namespace voxray;

int main(int argc, char** argv) {
    serveReadersIfAsked(argc, argv);
    const std::unique_ptr<QCoreApplication> application = windowFrontEnd().makeApplication(argc, argv, true);
    WindowRequest options{.files = {QCoreApplication::arguments().value(1)}};
    options.compute.device = QCoreApplication::arguments().value(2);
    MainWindow window(options);
    PaneView& view = window.views().view(Pane::Volume);
    QObject::connect(&view, &Viewport::frameShown, [&] {
        // A frame of the empty scene can arrive after the file has opened.
        if (window.document().layer() != nullptr && !view.pacer().isBehind()) std::_Exit(0);
    });
    QObject::connect(&view.pacer(), &FramePacer::failed, [] { std::_Exit(1); });
    window.show();
    return QCoreApplication::exec();
}
