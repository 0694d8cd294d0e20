// Runs independent tasks on a thread pool, with progress reporting and cancellation.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warplint::support {

/// Called as each task of `stage` completes. Calls may come from any thread, but are serialized.
using ProgressCallback =
    std::function<void(const char* stage, size_t completedCount, size_t totalCount)>;

/// Returns `jobCount`, or the number of processors if `jobCount` is zero.
unsigned getThreadCount(unsigned jobCount);

/// Calls `task` with each index below `taskCount` on up to `getThreadCount(jobCount)` threads,
/// starting the tasks in order. Returns the error message of each task, which is empty on success.
std::vector<std::string> runParallel(size_t taskCount, unsigned jobCount,
                                     const std::function<void(size_t)>& task,
                                     const ProgressCallback& progress = {}, const char* stage = "");

}  // namespace warplint::support
