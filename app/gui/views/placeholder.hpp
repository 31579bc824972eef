#pragma once

#include "app/project/project.hpp"

#include <QFutureWatcher>
#include <QImage>
#include <QThreadPool>

namespace voxray {

/// What a pane shows while its kernels compile: a rough maximum intensity projection, made on the host.
class Placeholder : public QObject {
    Q_OBJECT

public:
    explicit Placeholder(Pane pane);

    /// Of the newest project that is asked for, in that picture's shape. The last one stays until then.
    void ask(const Project& project, glm::ivec2 fullSize);
    void withdraw();

    /// Null if there is none, as where it would show what cleanups hide.
    const QImage& picture() const { return picture_; }

signals:
    void changed();

private:
    void startAsked();

    Pane pane_;
    std::function<QImage(const Progress&)> asked_;
    QFutureWatcher<QImage> watcher_;
    bool isDrawing_ = false;
    QImage picture_;
    QThreadPool pool_;
};

} // namespace voxray
