#pragma once

#include "app/gui/remedies.hpp"
#include "compute/progress.hpp"

#include <QFutureWatcher>
#include <QPromise>
#include <QThreadPool>

#include <memory>
#include <optional>

namespace voxray {

inline constexpr int taskProgressSteps = 1000;

/// Work for another thread. Its future carries the progress and the result or exception, and can cancel it.
template <class Result> class Task {
public:
    explicit Task(std::function<Result(const Progress&)> work) : work_(std::move(work)) {
        promise_->start();
        promise_->setProgressRange(0, taskProgressSteps);
    }

    QFuture<Result> future() const { return promise_->future(); }

    void operator()() const {
        try {
            promise_->addResult(work_([this](double fraction) {
                if (promise_->isCanceled()) throw Cancelled();
                promise_->setProgressValue(static_cast<int>(fraction * taskProgressSteps));
            }));
        } catch (...) {
            promise_->setException(std::current_exception());
        }
        promise_->finish();
    }

private:
    std::function<Result(const Progress&)> work_;
    std::shared_ptr<QPromise<Result>> promise_ = std::make_shared<QPromise<Result>>();
};

/// Runs `work(progress)` in the pool.
template <class Work> auto startTask(QThreadPool& pool, Work work) {
    const Task<std::invoke_result_t<Work, const Progress&>> task(std::move(work));
    pool.start(std::function<void()>(task));
    return task.future();
}

/// The result of a finished task, or nothing if it was cancelled. Throws what the task threw. Takes the result out, so
/// that the future does not keep it alive. It then no longer counts as finished: ask whether it is running.
template <class Result> std::optional<Result> takeOutcome(QFuture<Result> future) {
    future.waitForFinished();
    if (future.isCanceled()) return std::nullopt;
    return future.takeResult();
}

/// Calls one of the two on the context's thread, unless the task is cancelled or the context is gone.
template <class Result, class Done>
void whenFinished(const QFuture<Result>& future, QObject* context, Done done,
                  const std::function<void(const QString&)>& failed = {}) {
    auto* watcher = new QFutureWatcher<Result>(context);
    QObject::connect(watcher, &QFutureWatcherBase::finished, context, [=] {
        watcher->deleteLater();
        try {
            if (const std::optional<Result> result = takeOutcome(watcher->future())) done(*result);
        } catch (const std::exception& failure) {
            if (failed) failed(inWindowTerms(failure));
        }
    });
    watcher->setFuture(future);
}

} // namespace voxray
