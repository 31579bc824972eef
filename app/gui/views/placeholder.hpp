#pragma once

#include "app/project/project.hpp"

#include <QFutureWatcher>
#include <QImage>
#include <QThreadPool>

namespace voxray {

class CoarseCopies;
class RenderThread;

/// What a pane shows while its kernels compile: a rough maximum intensity projection, made on the host.
class Placeholder : public QObject {
    Q_OBJECT

public:
    Placeholder(Pane pane, RenderThread& thread);

    /// Of the newest project that is asked for, in that picture's shape. The last one stays until then.
    void ask(const Project& project, glm::ivec2 fullSize);
    void withdraw();

    /// Null if there is none.
    const QImage& picture() const { return picture_; }

signals:
    void changed();

private:
    void startAsked();

    Pane pane_;
    RenderThread& thread_;
    std::function<QFuture<QImage>()> asked_;
    std::shared_ptr<CoarseCopies> copies_; ///< for one picture at a time
    QFutureWatcher<QImage> watcher_;
    bool isDrawing_ = false;
    QImage picture_;
    QThreadPool pool_;
};

} // namespace voxray
