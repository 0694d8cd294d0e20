// A profiling range: the interval during which a profiler is enabled, and the launches that it
// measures.
#pragma once

#include <chrono>

#include "runtime/collector/profiler.h"

namespace warplint::collector {

/// A CUDA event that completes when all work previously submitted to a context has finished.
class Fence {
 public:
  explicit Fence(CUcontext context);
  Fence(const Fence&) = delete;
  Fence& operator=(const Fence&) = delete;
  ~Fence();

  /// Returns false if `timeout` expires. Throws a `CollectorException` if a kernel failed.
  [[nodiscard]] bool waitForCompletion(std::chrono::milliseconds timeout) const;

 private:
  CUevent event_ = nullptr;
};

struct ProfilingRange {
  /// A launch that receives a result from the profiler.
  struct Entry {
    uint32_t launchId = 0;
    /// The `kPooled` records to write together with the result.
    RecordBuffer pooledRecords{};
  };

  CUcontext context = nullptr;
  measurement::Collector collector = measurement::Collector::Counts;
  Profiler* profiler = nullptr;
  std::vector<Entry> entries{};
  /// Parallel to `entries`.
  std::vector<ProfiledKernel> kernels{};

  /// Stops the profiler and returns its results as journal records. If `error` is set, returns
  /// error records instead.
  [[nodiscard]] RecordBuffer stopProfiler(
      const std::optional<measurement::MeasurementError>& error) const;
  [[nodiscard]] RecordBuffer makeErrorRecords(const measurement::MeasurementError& error) const;
};

}  // namespace warplint::collector
