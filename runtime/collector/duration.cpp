// Measures a kernel's GPU time with CUPTI's activity API, which requires no permission. Tracing is
// enabled only for the measured launch, because it serializes kernels.
#include <cupti_activity.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

constexpr size_t kBufferBytes = 1 << 18;

struct KernelActivity {
  uint32_t nodeNumber;
  uint64_t nanoseconds;
  uint32_t registerCount;
};

/// Activity records, keyed by correlation id and kernel symbol. CUPTI adds them from its own
/// thread. Graph launches use the correlation id 0, because CUPTI 13.0 reports a wrong id for them
/// once tracing has been disabled.
struct ActivityTrace {
  std::mutex mutex;
  std::map<std::pair<uint32_t, std::string>, std::vector<KernelActivity>> kernels;
};

ActivityTrace& getTrace() {
  // Never destroyed, because CUPTI may still invoke callbacks while the program exits.
  static auto* const instance = new ActivityTrace;
  return *instance;
}

void allocateBuffer(uint8_t** buffer, size_t* size, size_t* maxRecords) {
  *buffer = static_cast<uint8_t*>(std::malloc(kBufferBytes));
  *size = *buffer != nullptr ? kBufferBytes : 0;
  *maxRecords = 0;
}

void readBuffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer, size_t /*size*/,
                size_t validBytes) {
  const std::lock_guard lock(getTrace().mutex);
  for (CUpti_Activity* record = nullptr;
       CUPTI(cuptiActivityGetNextRecord).unchecked(buffer, validBytes, &record) == CUPTI_SUCCESS;) {
    if (record->kind != CUPTI_ACTIVITY_KIND_KERNEL &&
        record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
      continue;
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel10*>(record);
    if (kernel.start != 0 && kernel.end > kernel.start && kernel.name != nullptr)
      getTrace().kernels[{kernel.graphId != 0 ? 0 : kernel.correlationId, kernel.name}].push_back(
          {getNodeNumber(kernel.graphNodeId), kernel.end - kernel.start,
           kernel.registersPerThread});
  }
  std::free(buffer);
}

class DurationProfiler : public Profiler {
 public:
  void startProfiling(CUcontext /*context*/, bool isGraph) override {
    isGraph_ = isGraph;
    CUPTI(cuptiActivityEnable)(getActivityKind());
  }

  std::vector<ProfilerResult> stopProfiling(CUcontext /*context*/,
                                            const std::vector<ProfiledKernel>& kernels) override {
    {
      const ScopeGuard disableGuard([&] { CUPTI(cuptiActivityDisable)(getActivityKind()); });
      CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    }
    const std::lock_guard lock(getTrace().mutex);
    std::vector<ProfilerResult> results(kernels.size());
    for (size_t i = 0; i < kernels.size(); ++i) {
      const std::vector<KernelActivity>& activities =
          getTrace().kernels[{isGraph_ ? 0 : kernels[i].correlationId, kernels[i].symbol}];
      const auto match =
          activities.size() == 1
              ? activities.begin()
              : std::ranges::find(activities, kernels[i].nodeNumber, &KernelActivity::nodeNumber);
      if (match == activities.end()) continue;
      results[i]
          .records.addRecord(measurement::protocol::kDuration, match->nanoseconds)
          .addRecord(measurement::protocol::kCounter, "launch__registers_per_thread",
                     match->registerCount);
    }
    getTrace().kernels.clear();
    return results;
  }

 private:
  /// Serialized tracing agrees with Nsight Compute, but attributes the time of a whole graph to its
  /// first node, so graphs use concurrent tracing.
  [[nodiscard]] CUpti_ActivityKind getActivityKind() const {
    return isGraph_ ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL : CUPTI_ACTIVITY_KIND_KERNEL;
  }

  bool isGraph_ = false;
};

}  // namespace

void registerActivityCallbacks() {
  CUPTI(cuptiActivityRegisterCallbacks)(allocateBuffer, readBuffer);
}

std::unique_ptr<Profiler> makeDurationProfiler(CUdevice /*device*/) {
  return std::make_unique<DurationProfiler>();
}

}  // namespace warplint::collector
