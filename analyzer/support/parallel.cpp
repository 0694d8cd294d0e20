#include "analyzer/support/parallel.h"

#include <llvm/Support/ThreadPool.h>

#include "analyzer/support/process.h"

namespace warplint::support {

unsigned getThreadCount(unsigned jobCount) {
  return llvm::hardware_concurrency(jobCount).compute_thread_count();
}

std::vector<std::string> runParallel(size_t taskCount, unsigned jobCount,
                                     const std::function<void(size_t)>& task,
                                     const ProgressCallback& progress, const char* stage) {
  std::mutex mutex;
  size_t completedCount = 0;
  if (progress && taskCount != 0) progress(stage, 0, taskCount);
  std::vector<std::string> errors(taskCount);
  const auto runTask = [&](size_t i) {
    if (isCancelled()) return;
    try {
      task(i);
    } catch (const std::exception& error) {
      errors[i] = error.what();
    }
    const std::lock_guard lock(mutex);
    if (progress) progress(stage, ++completedCount, taskCount);
  };
  if (taskCount <= 1 || jobCount == 1) {
    for (size_t i = 0; i < taskCount; ++i) runTask(i);
  } else {
    llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobCount));
    for (size_t i = 0; i < taskCount; ++i) pool.async(runTask, i);
    pool.wait();
  }
  throwIfCancelled();
  return errors;
}

}  // namespace warplint::support
