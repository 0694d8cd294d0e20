// Collects per-instruction counts with CUPTI's SASS metrics API. While it is enabled, each kernel
// is instrumented (patched) at launch; after it is disabled, the original code runs again.
//
// The configuration is set once and never unset, because setting it a second time fails. Activity
// tracing is enabled while kernels are patched, and its durations are discarded: without tracing,
// CUPTI reports nothing for a thread after its first patched launch. The tracing must be
// serialized, because concurrent tracing yields zeros.
#include <cupti_profiler_target.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>

#include <algorithm>
#include <map>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

class SassMetricsProfiler : public Profiler {
 public:
  explicit SassMetricsProfiler(CUdevice device) : tracer_(makeDurationProfiler(device)) {
    const std::string chipName = initializeProfiler(device);
    for (const measurement::CountName& countName : measurement::kCountNames) {
      auto propertiesParams = CUPTI_PARAMETERS(CUpti_SassMetrics_GetProperties_Params);
      propertiesParams.pChipName = chipName.c_str();
      propertiesParams.pMetricName = countName.cuptiName;
      CUPTI(cuptiSassMetricsGetProperties)(&propertiesParams);
      metrics_.push_back(
          {propertiesParams.metric.metricId, CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU});
    }
    auto configParams = CUPTI_PARAMETERS(CUpti_SassMetricsSetConfig_Params);
    configParams.numOfMetricConfig = metrics_.size();
    configParams.pConfigs = metrics_.data();
    configParams.deviceIndex = static_cast<uint32_t>(device);
    CUPTI(cuptiSassMetricsSetConfig)(&configParams);
  }

  void startProfiling(CUcontext context, bool /*isGraph*/) override {
    tracer_->startProfiling(context, /*isGraph=*/false);
    ScopeGuard tracerGuard([&] { tracer_->stopProfiling(context, {}); });
    auto enableParams = CUPTI_PARAMETERS(CUpti_SassMetricsEnable_Params);
    enableParams.ctx = context;
    enableParams.enableLazyPatching = 1;
    CUPTI(cuptiSassMetricsEnable)(&enableParams);
    tracerGuard.dismiss();
  }

  std::vector<ProfilerResult> stopProfiling(CUcontext context,
                                            const std::vector<ProfiledKernel>& kernels) override {
    const ScopeGuard tracerGuard([&] { tracer_->stopProfiling(context, {}); });
    const ScopeGuard disableGuard([&] {
      auto parameters = CUPTI_PARAMETERS(CUpti_SassMetricsDisable_Params);
      parameters.ctx = context;
      CUPTI(cuptiSassMetricsDisable)(&parameters);
    });
    const CountsByFunction functionCounts = flushCounts(context);
    std::vector<ProfilerResult> results;
    results.reserve(kernels.size());
    for (const ProfiledKernel& kernel : kernels)
      results.push_back(makeResult(kernel.symbol, functionCounts));
    return results;
  }

 private:
  /// Keyed by function name, cubin CRC and instruction offset.
  using CountsByFunction =
      std::map<std::string, std::map<uint32_t, std::map<uint32_t, measurement::CountValues>>>;

  [[nodiscard]] CountsByFunction flushCounts(CUcontext context) const {
    auto sizeParams = CUPTI_PARAMETERS(CUpti_SassMetricsGetDataProperties_Params);
    sizeParams.ctx = context;
    CUPTI(cuptiSassMetricsGetDataProperties)(&sizeParams);
    std::vector<CUpti_SassMetrics_Data> records(sizeParams.numOfPatchedInstructionRecords);
    if (records.empty()) return {};
    // A record holds one metric of one instruction.
    std::vector<CUpti_SassMetrics_InstanceValue> values(records.size() * sizeParams.numOfInstances);
    for (size_t i = 0; i < records.size(); ++i)
      records[i].pInstanceValues = &values[i * sizeParams.numOfInstances];
    auto flushParams = CUPTI_PARAMETERS(CUpti_SassMetricsFlushData_Params);
    flushParams.ctx = context;
    flushParams.numOfPatchedInstructionRecords = records.size();
    flushParams.numOfInstances = sizeParams.numOfInstances;
    flushParams.pMetricsData = records.data();
    CUPTI(cuptiSassMetricsFlushData)(&flushParams);

    CountsByFunction functionCounts;
    for (const CUpti_SassMetrics_Data& record : records)
      for (const auto& [id, value] : std::span(record.pInstanceValues, sizeParams.numOfInstances)) {
        const auto metric = std::ranges::find(metrics_, id, &CUpti_SassMetrics_Config::metricId);
        if (value != 0 && metric != metrics_.end() && record.functionName != nullptr)
          functionCounts[record.functionName][record.cubinCrc][record.pcOffset]
                        [static_cast<size_t>(metric - metrics_.begin())] += value;
      }
    return functionCounts;
  }

  static ProfilerResult makeResult(const std::string& symbol,
                                   const CountsByFunction& functionCounts) {
    const auto entry = functionCounts.find(symbol);
    // Kernels with the same name in different cubins cannot be distinguished.
    if (entry == functionCounts.end() || entry->second.size() != 1) return {};
    const auto& [crc, instructions] = *entry->second.begin();
    ProfilerResult result{{}, formatCrc(crc)};
    for (const auto& [offset, values] : instructions)
      result.records.addRecord(measurement::protocol::kCounts, offset, values);
    return result;
  }

  std::unique_ptr<Profiler> tracer_;
  std::vector<CUpti_SassMetrics_Config> metrics_;
};

}  // namespace

std::unique_ptr<Profiler> makeSassMetricsProfiler(CUdevice device) {
  return std::make_unique<SassMetricsProfiler>(device);
}

}  // namespace warplint::collector
