// The common interface of CUPTI's measurement APIs. A `Profiler` is set up for one GPU, and all its
// methods throw a `CollectorException` on failure.
#pragma once

#include <memory>
#include <vector>

#include "runtime/collector/journal.h"
#include "runtime/collector/library.h"

namespace warplint::collector {

/// A kernel that runs while a profiler is enabled.
struct ProfiledKernel {
  std::string symbol;
  /// CUPTI's correlation id of the launch call.
  uint32_t correlationId = 0;
  /// The node number, if the kernel is part of a CUDA graph.
  uint32_t nodeNumber = 0;
};

constexpr uint32_t kUnknownNodeNumber = ~0U;

/// Returns the part of CUPTI's `nodeId` that is the same in a graph, its clones and its
/// instantiations.
inline uint32_t getNodeNumber(uint64_t nodeId) { return static_cast<uint32_t>(nodeId); }

struct ProfilerResult {
  /// Empty if CUPTI returned no data.
  RecordBuffer records;
  /// The CRC of the cubin that ran, if the profiler reports it.
  std::string crc;
};

class Profiler {
 public:
  Profiler() = default;
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  virtual ~Profiler() = default;

  /// `context` must be current and idle. If this throws, the profiler remains disabled.
  virtual void startProfiling(CUcontext context, bool isGraph) = 0;
  /// `context` must be current and the launched work must have finished. Disables the profiler,
  /// even on failure, and returns one result per element of `kernels`.
  virtual std::vector<ProfilerResult> stopProfiling(CUcontext context,
                                                    const std::vector<ProfiledKernel>& kernels) = 0;
};

/// CUPTI cannot create these profilers before the first launch.
std::unique_ptr<Profiler> makeSassMetricsProfiler(CUdevice device);
std::unique_ptr<Profiler> makeRangeProfiler(CUdevice device);
std::unique_ptr<Profiler> makeSamplingProfiler(CUdevice device);
std::unique_ptr<Profiler> makeDurationProfiler(CUdevice device);

/// Registers the buffer callbacks of CUPTI's activity API. Call this before creating any profiler.
void registerActivityCallbacks();

/// Initializes the CUPTI profiler, which is the step that requires permission, and returns the chip
/// name of `device`.
std::string initializeProfiler(CUdevice device);

/// Returns the name of the cubin with this `crc` in the spool directory.
inline std::string formatCrc(uint64_t crc) { return std::to_string(static_cast<uint32_t>(crc)); }

/// Calls a function on scope exit, unless `dismiss` was called.
template <class Function>
class ScopeGuard {
 public:
  explicit ScopeGuard(Function function) : function_(std::move(function)) {}
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  ~ScopeGuard() {
    try {
      if (active_) function_();
    } catch (const CollectorException&) {  // NOLINT(bugprone-empty-catch)
      // Only the first error is reported.
    }
  }

  void dismiss() { active_ = false; }

 private:
  Function function_;
  bool active_ = true;
};

}  // namespace warplint::collector
