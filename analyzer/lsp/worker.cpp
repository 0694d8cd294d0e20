#include "analyzer/lsp/worker.h"

#include "analyzer/support/process.h"

#include "analyzer/report/saved_report.h"

namespace warplint::lsp {

Worker::Worker(check::CheckRequest settings, ResultCallback callback)
    : settings_(std::move(settings)),
      callback_(std::move(callback)),
      thread_(&Worker::runLoop, this) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    isStopping_ = true;
    support::requestCancellation();
  }
  wakeCondition_.notify_one();
  thread_.join();
  support::resetCancellation();
}

void Worker::scheduleChecks(const std::vector<std::string>& paths, toolchain::Overlay buffers,
                            std::chrono::milliseconds delay) {
  const std::lock_guard lock(mutex_);
  buffers_ = std::move(buffers);
  for (const std::string& path : paths) pendingChecks_[path] = {false, Clock::now() + delay};
  if (isTryingFixes_) pendingChecks_.try_emplace(runningPath_, PendingCheck{true, Clock::now()});
  if (pendingChecks_.contains(runningPath_)) support::requestCancellation();
  wakeCondition_.notify_one();
}

void Worker::cancelChecks(const std::string& path) {
  const std::lock_guard lock(mutex_);
  pendingChecks_.erase(path);
  if (runningPath_ != path) return;
  isTryingFixes_ = false;
  support::requestCancellation();
}

void Worker::runLoop() {
  std::unique_lock lock(mutex_);
  while (!isStopping_) {
    const auto nextCheck = std::ranges::min_element(pendingChecks_, {},
                                                    [](const auto& entry) { return entry.second; });
    if (nextCheck == pendingChecks_.end()) {
      wakeCondition_.wait(lock);
      continue;
    }
    if (const Clock::time_point dueTime = nextCheck->second.dueTime; dueTime > Clock::now()) {
      wakeCondition_.wait_until(lock, dueTime);
      continue;
    }
    const std::string path = runningPath_ = nextCheck->first;
    const bool tryFixes = isTryingFixes_ = nextCheck->second.tryFixes;
    pendingChecks_.erase(nextCheck);
    toolchain::Overlay buffers = buffers_;
    support::resetCancellation();
    lock.unlock();
    const auto analysis =
        std::make_shared<const DocumentAnalysis>(checkDocument(path, tryFixes, std::move(buffers)));
    if (!support::isCancelled()) callback_(path, analysis);
    lock.lock();
    if (!support::isCancelled() && !tryFixes && analysis->result.kernelCount != 0)
      pendingChecks_.try_emplace(path, PendingCheck{true, Clock::now()});
    runningPath_.clear();
    isTryingFixes_ = false;
  }
}

DocumentAnalysis Worker::checkDocument(const std::string& path, bool tryFixes,
                                       toolchain::Overlay buffers) const {
  DocumentAnalysis analysis{{}, {}, std::move(buffers)};
  check::CheckRequest request = settings_;
  request.inputs = {path};
  request.unsavedFiles = analysis.buffers;
  request.tryFixes = tryFixes;
  request.predictAllTimes = tryFixes;
  std::mutex mutex;
  request.onKernel = [&](const driver::AnalyzedKernel& kernel) {
    AnnotationMap annotations = computeAnnotations(kernel);
    const std::lock_guard lock(mutex);
    mergeAnnotations(std::move(annotations), analysis.annotations);
  };
  try {
    analysis.result = check::runCheck(request, report::readReport);
  } catch (const std::exception& error) {
    analysis.result.errors = {error.what()};
  }
  return analysis;
}

}  // namespace warplint::lsp
