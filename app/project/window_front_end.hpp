// What another front end may ask of the window, without depending on it.
#pragma once

#include "app/project/compute_options.hpp"
#include "app/project/operations/open.hpp"
#include "app/project/view_scene.hpp"

#include <QImage>

class QCoreApplication;

namespace voxray {

struct WindowRequest {
    QStringList files; ///< none for the sample
    OpenOptions input;
    ViewRequest view;
    ComputeOptions compute;
};

/// How the window showed the last of some scenes.
struct ShownFrame {
    QString device;
    Tracer tracer = Tracer::Image;
    bool isShared = false;
    QImage picture;
};

/// Returns when the scene is on the screen. Throws `Error` if it cannot be drawn, or the window is closed.
using ShowScene = std::function<void(const ViewScene&)>;

struct WindowFrontEnd {
    /// Without a display it ends the program, with a message and status 1.
    std::unique_ptr<QCoreApplication> (*makeApplication)(int& argc, char** argv, bool waitsForVsync);
    /// Shows the main window until it is closed.
    void (*run)(const WindowRequest& request);
    /// Lends `use` the window's viewport, alone and at a fixed size in pixels, showing only sharp frames.
    ShownFrame (*lendViewport)(const ComputeOptions& options, glm::ivec2 size,
                               const std::function<void(const ShowScene&)>& use);
};

} // namespace voxray
