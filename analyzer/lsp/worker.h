// Checks documents one at a time on a background thread, and cancels a check as soon as its input
// is stale.
#pragma once

#include <chrono>
#include <condition_variable>
#include <thread>

#include "analyzer/check/check.h"
#include "analyzer/lsp/line_annotations.h"

namespace warplint::lsp {

struct DocumentAnalysis {
  check::CheckResult result;
  AnnotationMap annotations;
  /// The editor buffers that were analyzed.
  toolchain::Overlay buffers;
};

class Worker {
 public:
  /// Called on the worker thread up to twice per check: first with the findings, then again with
  /// timings and fixes added.
  using ResultCallback =
      std::function<void(const std::string& path, std::shared_ptr<const DocumentAnalysis>)>;

  Worker(check::CheckRequest settings, ResultCallback callback);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Schedules a check of each of `paths` after `delay`, replacing any pending check of the same
  /// path.
  void scheduleChecks(const std::vector<std::string>& paths, toolchain::Overlay buffers,
                      std::chrono::milliseconds delay);
  void cancelChecks(const std::string& path);

 private:
  using Clock = std::chrono::steady_clock;

  struct PendingCheck {
    /// The first member in the sort order, so that checks for findings run before checks that try
    /// fixes.
    bool tryFixes = false;
    Clock::time_point dueTime;

    auto operator<=>(const PendingCheck&) const = default;
  };

  void runLoop();
  [[nodiscard]] DocumentAnalysis checkDocument(const std::string& path, bool tryFixes,
                                               toolchain::Overlay buffers) const;

  const check::CheckRequest settings_;
  const ResultCallback callback_;
  std::mutex mutex_;
  std::condition_variable wakeCondition_;
  std::map<std::string, PendingCheck> pendingChecks_;
  toolchain::Overlay buffers_;
  /// The path being checked, and whether that check tries fixes.
  std::string runningPath_;
  bool isTryingFixes_ = false;
  bool isStopping_ = false;
  std::thread thread_;
};

}  // namespace warplint::lsp
