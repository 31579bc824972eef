#include "compute/parallel.hpp"

#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <utility>

namespace voxray {
namespace {

/// A job may hold a lock or a tile that other jobs wait for, so its thread must not take on any of them meanwhile.
thread_local bool isInParallelJob = false;

} // namespace

std::size_t coreCount() {
    return tbb::this_task_arena::max_concurrency();
}

// `parallel_for` splits the range, and so would neither start the jobs in order nor keep the caller at work to the end.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& job, const Progress& progress) {
    const std::size_t lanes = isInParallelJob ? 1 : std::min(count, coreCount());
    std::atomic<std::size_t> next = 0, done = 0;
    const auto work = [&](const Progress& listener) {
        const bool wasInJob = std::exchange(isInParallelJob, isInParallelJob || lanes > 1);
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                job(index);
                report(listener, static_cast<double>(++done) / static_cast<double>(count));
            }
        } catch (...) {
            next = count;
            isInParallelJob = wasInJob;
            throw;
        }
        isInParallelJob = wasInJob;
    };

    if (lanes > 1) {
        tbb::task_group group;
        for (std::size_t lane = 1; lane < lanes; ++lane) group.run([&] { work({}); });
        group.run_and_wait([&] { work(progress); });
    } else {
        work(progress);
    }
    report(progress, 1);
}

} // namespace voxray
