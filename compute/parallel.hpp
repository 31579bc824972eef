#pragma once

#include "compute/progress.hpp"

#include <cstddef>

// Loops on oneTBB's threads. Its headers are slow to compile, so only parallel.cpp has them.
namespace voxray {

/// How many jobs run at once.
std::size_t coreCount();

/// Calls `job(0)` to `job(count - 1)` on all cores, starting them in that order, and reports from the calling thread.
/// After the first exception, from a job or from `progress`, no job starts; it is rethrown once the running ones have
/// ended. A call from within a job stays on that job's thread.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& job, const Progress& progress = {});

} // namespace voxray
