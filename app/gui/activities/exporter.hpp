#pragma once

#include "app/figure/figure.hpp"
#include "app/gui/activities/activity.hpp"
#include "app/gui/display/render_thread.hpp"
#include "app/gui/document.hpp"
#include "app/gui/widgets/extent.hpp"

namespace voxray {

/// Renders the document afresh, for a file or the clipboard. Exports take turns, while the views go on.
class Exporter : public Activity {
    Q_OBJECT

public:
    Exporter(const Document& document, RenderThread& thread, QWidget& views);
    ~Exporter() override;

    void ask(bool isMovie);
    /// As the window shows it.
    void copy() { copy(document_.project(), {.size = pixelSizeOf(views_)}); }

    bool isBusy() const { return lastWritten_.isRunning(); }

private:
    template <class Result>
    QFuture<Result> render(const Project& project, const std::function<Result(ViewRenderer&, const Progress&)>& work);
    void copy(const Project& project, const ExportOptions& options);
    void askForFile(const Project& project, const ExportOptions& options);
    void askAboutFrames(const Project& project, const ExportOptions& options, const QString& path);
    void write(const Project& project, const ExportOptions& options, const QString& path);

    const Document& document_;
    RenderThread& thread_;
    QWidget& views_;
    ExportOptions last_{.antialias = 2};
    QString lastFolder_;
    QFuture<void> lastWritten_;
    std::atomic<bool> isClosing_ = false;
    QThreadPool pool_; // last, so that its work ends first
};

} // namespace voxray
