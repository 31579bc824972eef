#pragma once

#include "app/gui/task.hpp"

namespace voxray {

/// Work that the user asks for, and that runs in the background. The window shows what any activity reports.
class Activity : public QObject {
    Q_OBJECT

signals:
    void started(const QString& title, const QFuture<void>& progress);
    /// Either may be empty.
    void reported(const QString& summary, const Notices& notices = {});
    void failed(const QString& message);

protected:
    /// Announces the task, and hands its result to `done` or reports its failure. Returns it, to be cancelled.
    template <class Result, class Done>
    QFuture<void> follow(const QString& title, const QFuture<Result>& task, Done done) {
        whenFinished(task, this, done, [this](const QString& message) { emit failed(message); });
        emit started(title, QFuture<void>(task));
        return QFuture<void>(task);
    }
};

} // namespace voxray
