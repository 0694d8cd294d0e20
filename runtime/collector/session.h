// Tracks the kernel launches of a process, and measures those that the planner selects.
#pragma once

#include <atomic>
#include <set>

#include "runtime/collector/graph_registry.h"
#include "runtime/collector/launch_lock.h"
#include "runtime/collector/planner.h"
#include "runtime/collector/profiling_range.h"

namespace warplint::collector {

/// True while the collector itself calls the driver on this thread. Such calls are not tracked.
inline thread_local bool insideCollector = false;

class Session {
 public:
  /// The state kept between the entry callback and the exit callback of a launch call.
  struct CallState {
    /// The kernel ids and launch ids whose counters are incremented if the call succeeds.
    std::vector<uint32_t> counterIds;
    std::optional<ProfilingRange> range;
    /// The `completedStepMask` of each measured launch before this call, restored if the call
    /// fails.
    std::vector<std::pair<Planner::LaunchState*, uint32_t>> previousStepMasks;
    std::vector<uint32_t> kernelIds;
    /// The graph that was launched instead of the program's graph, if any.
    GraphExecPtr replacementGraph;
  };

  Session(const Journal& journal, Planner planner, std::chrono::milliseconds timeout)
      : journal_(journal), planner_(std::move(planner)), launchLock_(timeout) {}

  /// Every `beginCall` must be followed by an `endCall`.
  CallState beginCall(CUcontext context, uint32_t correlationId,
                      const std::vector<KernelLaunch>& launches, bool isGraph);
  void endCall(CallState call, bool launched);

  /// Synchronizing with the GPU would invalidate a stream capture, so nothing is measured during
  /// one.
  void beginCapture();
  void endCapture() { --captureCount_; }
  [[nodiscard]] bool isCapturing() const { return captureCount_ != 0; }

  /// Waits for the measurement in flight, and abandons it on timeout. Call this before a context is
  /// destroyed or the process exits.
  void drainMeasurement();

 private:
  struct Candidate {
    const KernelLaunch* launch;
    uint32_t kernelId;
    /// Null if the launch exceeds the planner's tracking limits.
    Planner::LaunchState* launchState;
  };

  /// A profiler, or the error that made it unusable.
  struct ProfilerSlot {
    std::unique_ptr<Profiler> profiler;
    std::optional<measurement::MeasurementError> error;
  };

  // The following methods require the mutex of `launchLock_`.
  std::optional<uint32_t> getOrCreateKernelId(const FunctionInfo& function);
  std::vector<Candidate> registerLaunches(const std::vector<KernelLaunch>& launches,
                                          CallState& call);
  std::optional<measurement::MeasurementError> checkMeasurable(const Candidate& candidate,
                                                               measurement::Collector collector,
                                                               bool isGraph);
  std::optional<size_t> findNextStep(const Candidate& candidate, bool isGraph, bool lockBusy);
  void populateRange(const std::vector<Candidate>& candidates, const std::vector<bool>& selected,
                     uint32_t correlationId, CallState& call, ProfilingRange& range);
  /// On success, `launchLock_` is held exclusively and the mutex `lock` is released.
  bool startMeasurement(LaunchLock::MutexLock& lock, ProfilingRange& range, const CallState& call,
                        CUdevice device, bool isGraph);

  // The following methods release the exclusive hold on `launchLock_`.
  void finishMeasurement(const CallState& call, std::optional<measurement::MeasurementError> error);
  void finishMeasurementAsync(CallState call, std::unique_ptr<Fence> fence);

  const Journal& journal_;
  Planner planner_;
  LaunchLock launchLock_;
  /// Keyed by symbol, device, function handle and cubin CRC.
  std::map<std::tuple<std::string, CUdevice, CUfunction, std::string>, uint32_t, std::less<>>
      kernelIds_;
  std::set<CUdevice> devices_;
  std::map<std::pair<CUdevice, measurement::Collector>, ProfilerSlot> profilers_;
  /// Kernels for which exclusive GPU access timed out. They are not measured again.
  std::set<uint32_t> timedOutKernels_;
  /// The pairs of launch id and collector for which an error record was already written.
  std::set<std::pair<uint32_t, measurement::Collector>> reportedErrors_;
  std::atomic<unsigned> captureCount_ = 0;
  /// Held while a background thread polls a measurement in flight.
  std::mutex pollMutex_;
  /// Incremented when measurements in flight are abandoned.
  std::atomic<unsigned> epoch_ = 0;
};

}  // namespace warplint::collector
