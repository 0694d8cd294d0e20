// Collects a kernel's hardware counters with CUPTI's range profiler. The counters need several
// passes, for which CUPTI replays the kernel and restores the memory that it writes.
#include <cupti_profiler_host.h>
#include <cupti_range_profiler.h>

#include <cmath>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

std::vector<std::string> getRequestedMetrics() {
  std::vector<std::string> names{"gpu__time_duration.sum",
                                 "sm__cycles_elapsed.max",
                                 "dram__bytes_read.sum",
                                 "dram__bytes_write.sum",
                                 "l1tex__t_sector_hit_rate.pct",
                                 "lts__t_sector_hit_rate.pct",
                                 "lts__t_sectors_srcunit_tex.sum",
                                 "l1tex__data_pipe_lsu_wavefronts.sum",
                                 "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum",
                                 "sm__warps_active.avg.pct_of_peak_sustained_active",
                                 "smsp__warps_eligible.avg.per_cycle_active",
                                 "smsp__inst_executed.sum",
                                 "smsp__thread_inst_executed_per_inst_executed.ratio",
                                 "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio"};
  const auto addMetrics = [&](const std::string& prefix, std::initializer_list<const char*> infixes,
                              const char* suffix) {
    for (const char* infix : infixes) names.push_back(prefix + infix + suffix);
  };
  addMetrics("",
             {"sm__throughput", "l1tex__throughput", "lts__throughput", "gpu__dram_throughput",
              "gpu__compute_memory_throughput", "smsp__issue_active"},
             ".avg.pct_of_peak_sustained_elapsed");
  for (const char* prefix :
       {"l1tex__t_requests_pipe_lsu_mem_global_op_", "l1tex__t_sectors_pipe_lsu_mem_global_op_"})
    addMetrics(prefix, {"ld", "st", "atom", "red"}, ".sum");
  for (const char* prefix : {"l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_",
                             "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_"})
    addMetrics(prefix, {"ld", "st", "atom"}, ".sum");
  addMetrics("l1tex__t_sectors_pipe_lsu_mem_local_op_", {"ld", "st"}, ".sum");
  addMetrics("sm__inst_executed_pipe_",
             {"adu", "alu", "cbu", "fma", "fp64", "lsu", "tensor", "tex", "tma", "uniform", "xu"},
             ".sum");
  addMetrics(
      "smsp__average_warps_issue_stalled_",
      {"barrier", "branch_resolving", "dispatch_stall", "drain", "gmma", "imc_miss", "lg_throttle",
       "long_scoreboard", "math_pipe_throttle", "membar", "mio_throttle", "misc", "no_instruction",
       "not_selected", "selected", "short_scoreboard", "sleeping", "tex_throttle", "wait"},
      "_per_issue_active.ratio");
  return names;
}

class RangeProfiler : public Profiler {
 public:
  explicit RangeProfiler(CUdevice device)
      : requestedMetrics_(getRequestedMetrics()), chipName_(initializeProfiler(device)) {
    auto initializeParams = CUPTI_PARAMETERS(CUpti_Profiler_Host_Initialize_Params);
    initializeParams.profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER;
    initializeParams.pChipName = chipName_.c_str();
    CUPTI(cuptiProfilerHostInitialize)(&initializeParams);
    hostObject_ = initializeParams.pHostObject;
    for (const std::string& name : requestedMetrics_)
      if (isMetricSupported(name)) metrics_.push_back(name.c_str());

    auto addMetricsParams = CUPTI_PARAMETERS(CUpti_Profiler_Host_ConfigAddMetrics_Params);
    addMetricsParams.pHostObject = hostObject_;
    addMetricsParams.ppMetricNames = metrics_.data();
    addMetricsParams.numMetrics = metrics_.size();
    CUPTI(cuptiProfilerHostConfigAddMetrics)(&addMetricsParams);
    auto sizeParams = CUPTI_PARAMETERS(CUpti_Profiler_Host_GetConfigImageSize_Params);
    sizeParams.pHostObject = hostObject_;
    CUPTI(cuptiProfilerHostGetConfigImageSize)(&sizeParams);
    configImage_.resize(sizeParams.configImageSize);
    auto imageParams = CUPTI_PARAMETERS(CUpti_Profiler_Host_GetConfigImage_Params);
    imageParams.pHostObject = hostObject_;
    imageParams.configImageSize = configImage_.size();
    imageParams.pConfigImage = configImage_.data();
    CUPTI(cuptiProfilerHostGetConfigImage)(&imageParams);
  }

  void startProfiling(CUcontext context, bool /*isGraph*/) override {
    auto enableParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_Enable_Params);
    enableParams.ctx = context;
    CUPTI(cuptiRangeProfilerEnable)(&enableParams);
    rangeProfiler_ = enableParams.pRangeProfilerObject;
    ScopeGuard disableGuard([&] { disableProfiler(); });
    resetCounterData();
    auto configParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_SetConfig_Params);
    configParams.pRangeProfilerObject = rangeProfiler_;
    configParams.configSize = configImage_.size();
    configParams.pConfig = configImage_.data();
    configParams.counterDataImageSize = counterDataImage_.size();
    configParams.pCounterDataImage = counterDataImage_.data();
    configParams.range = CUPTI_AutoRange;
    configParams.replayMode = CUPTI_KernelReplay;
    configParams.maxRangesPerPass = kMaxRanges;
    configParams.numNestingLevels = configParams.minNestingLevel = configParams.targetNestingLevel =
        1;
    CUPTI(cuptiRangeProfilerSetConfig)(&configParams);
    auto startParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_Start_Params);
    startParams.pRangeProfilerObject = rangeProfiler_;
    CUPTI(cuptiRangeProfilerStart)(&startParams);
    disableGuard.dismiss();
  }

  std::vector<ProfilerResult> stopProfiling(CUcontext /*context*/,
                                            const std::vector<ProfiledKernel>& kernels) override {
    const ScopeGuard disableGuard([&] { disableProfiler(); });
    auto stopParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_Stop_Params);
    stopParams.pRangeProfilerObject = rangeProfiler_;
    CUPTI(cuptiRangeProfilerStop)(&stopParams);
    auto decodeParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_DecodeData_Params);
    decodeParams.pRangeProfilerObject = rangeProfiler_;
    CUPTI(cuptiRangeProfilerDecodeData)(&decodeParams);
    auto dataInfoParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_GetCounterDataInfo_Params);
    dataInfoParams.pCounterDataImage = counterDataImage_.data();
    dataInfoParams.counterDataImageSize = counterDataImage_.size();
    CUPTI(cuptiRangeProfilerGetCounterDataInfo)(&dataInfoParams);
    std::vector<ProfilerResult> results(kernels.size());
    if (dataInfoParams.numTotalRanges == 1 && kernels.size() == 1)
      results.front().records = evaluateMetrics();
    return results;
  }

 private:
  /// One range is expected. A second range reveals that another kernel ran during the measurement.
  static constexpr uint32_t kMaxRanges = 2;

  [[nodiscard]] bool isMetricSupported(const std::string& name) const {
    auto properties = CUPTI_PARAMETERS(CUpti_Profiler_Host_GetMetricProperties_Params);
    properties.pHostObject = hostObject_;
    properties.pMetricName = name.c_str();
    return CUPTI(cuptiProfilerHostGetMetricProperties).unchecked(&properties) == CUPTI_SUCCESS;
  }

  void resetCounterData() {
    auto sizeParams = CUPTI_PARAMETERS(CUpti_RangeProfiler_GetCounterDataSize_Params);
    sizeParams.pRangeProfilerObject = rangeProfiler_;
    sizeParams.pMetricNames = metrics_.data();
    sizeParams.numMetrics = metrics_.size();
    sizeParams.maxNumOfRanges = sizeParams.maxNumRangeTreeNodes = kMaxRanges;
    CUPTI(cuptiRangeProfilerGetCounterDataSize)(&sizeParams);
    counterDataImage_.assign(sizeParams.counterDataSize, 0);
    auto initializeParams =
        CUPTI_PARAMETERS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params);
    initializeParams.pRangeProfilerObject = rangeProfiler_;
    initializeParams.counterDataSize = counterDataImage_.size();
    initializeParams.pCounterData = counterDataImage_.data();
    CUPTI(cuptiRangeProfilerCounterDataImageInitialize)(&initializeParams);
  }

  RecordBuffer evaluateMetrics() {
    std::vector<double> values(metrics_.size());
    auto parameters = CUPTI_PARAMETERS(CUpti_Profiler_Host_EvaluateToGpuValues_Params);
    parameters.pHostObject = hostObject_;
    parameters.pCounterDataImage = counterDataImage_.data();
    parameters.counterDataImageSize = counterDataImage_.size();
    parameters.ppMetricNames = metrics_.data();
    parameters.numMetrics = metrics_.size();
    parameters.pMetricValues = values.data();
    CUPTI(cuptiProfilerHostEvaluateToGpuValues)(&parameters);
    RecordBuffer records;
    for (size_t i = 0; i < values.size(); ++i)
      if (std::isfinite(values[i]))
        records.addRecord(measurement::protocol::kCounter, metrics_[i], values[i]);
    return records;
  }

  void disableProfiler() const {
    auto parameters = CUPTI_PARAMETERS(CUpti_RangeProfiler_Disable_Params);
    parameters.pRangeProfilerObject = rangeProfiler_;
    CUPTI(cuptiRangeProfilerDisable)(&parameters);
  }

  std::vector<std::string> requestedMetrics_;
  std::string chipName_;
  /// The elements of `requestedMetrics_` that the chip supports.
  std::vector<const char*> metrics_;
  CUpti_Profiler_Host_Object* hostObject_ = nullptr;
  CUpti_RangeProfiler_Object* rangeProfiler_ = nullptr;
  std::vector<uint8_t> configImage_;
  std::vector<uint8_t> counterDataImage_;
};

}  // namespace

std::unique_ptr<Profiler> makeRangeProfiler(CUdevice device) {
  return std::make_unique<RangeProfiler>(device);
}

}  // namespace warplint::collector
