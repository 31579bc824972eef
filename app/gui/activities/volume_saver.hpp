#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/project/operations/save.hpp"

class QWidget;

namespace voxray {

/// Save Volume As: asks how and where, and writes the selected layer as it is seen, in the background.
class VolumeSaver : public Activity {
    Q_OBJECT

public:
    VolumeSaver(Document& document, const RenderThread& thread, QWidget& window)
        : document_(document), thread_(thread), window_(window) {}

    void ask();

private:
    void save(const SaveVolumeRequest& request);

    Document& document_;
    const RenderThread& thread_;
    QWidget& window_;
    QThreadPool pool_; // its end waits for the files, so that closing the window loses none
};

} // namespace voxray
