#pragma once

#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/project/scans/scan_search.hpp"

#include <QPointer>

namespace voxray {

class IterationDock;

/// CT in the window: asks how to reconstruct a scan, shows the volume as it builds up, and simulates scans.
class Scanning : public Activity {
    Q_OBJECT

public:
    Scanning(Document& document, RenderThread& thread, QWidget& view);
    ~Scanning() override {
        running_.cancel();
        simulating_.cancel();
    }

    /// `path` is what stands for the scan, in the title and among the recent files.
    void offer(const ScanFiles& files, const QString& path);
    void askForProjections();
    void askToSimulate();

signals:
    void opened(const Notices& notices);
    /// The unfinished volume must go, and nothing was open before it.
    void leftEmpty();

private:
    void reconstruct(const ScanFiles& files, const QString& path);
    void showVolume(const Layer& layer, const QString& path, bool isWhole);
    void withdraw();
    void simulate(const QString& path);

    Document& document_;
    RenderThread& thread_;
    QWidget& view_;
    std::optional<std::pair<Project, QString>> replaced_; ///< and its path, while an unfinished volume is shown
    bool isOpening_ = false;
    QPointer<IterationDock> iterations_;
    QFuture<void> running_;
    QFuture<void> simulating_;
    QThreadPool pool_;
};

} // namespace voxray
