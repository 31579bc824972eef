#pragma once

#include "app/formats/isolation/service.hpp"

#include <chrono>
#include <memory>
#include <mutex>

namespace voxray {

struct WorkerJob {
    QByteArray request;
    MessageSink receive;
    /// Called several times a second. It may throw, as may `receive`, which ends the work.
    std::function<void()> whileWaiting;
    /// How long the work may compute without sending. Waiting for a slow drive does not count.
    std::chrono::seconds timeLimit;
};

/// A child that runs a service. It starts with the first job, and is kept for the next unless that one failed.
/// Other than on Unix, jobs run in this process.
class WorkerProcess {
public:
    explicit WorkerProcess(const Service& service);
    ~WorkerProcess();

    /// Any thread may call it, and jobs take turns. False if the child crashed or passed its time limit.
    bool run(const WorkerJob& job);

private:
    class Child;

    Service service_;
    std::mutex mutex_;
    std::unique_ptr<Child> idle_;
};

} // namespace voxray
