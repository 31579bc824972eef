#pragma once

#include "app/gui/views/view_grid.hpp"

namespace voxray {

/// Renders the document afresh, for a file or the clipboard.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(const Document& document, RenderThread& thread, ViewGrid& views)
        : document_(document), thread_(thread), views_(views) {}

    void ask(bool isMovie);
    /// As the window shows it.
    void copy() { copy(document_.scene(), {.size = views_.pixelSize()}); }

    bool isBusy() const { return lastWritten_.isRunning(); }

signals:
    void started(const QString& title, const QFuture<void>& progress);
    void finished(const QString& message);
    void failed(const QString& message);

private:
    void copy(const Scene& scene, const ExportOptions& options);
    void askForFile(const Scene& scene, const ExportOptions& options);

    const Document& document_;
    RenderThread& thread_;
    ViewGrid& views_;
    ExportOptions last_{.antialias = 2};
    QString lastFolder_;
    QFuture<QString> lastWritten_;
};

} // namespace voxray
