// Collects the stall reasons of warps at each instruction with PC sampling. After a process has
// patched any kernel for instruction counts, samples no longer identify their instructions, so
// counts and samples are never collected in the same run.
#include <cupti_pcsampling.h>

#include <map>

#include "runtime/collector/profiler.h"

#define SAMPLING_PARAMETERS(Type, context) \
  ([&] {                                   \
    Type parameters{};                     \
    parameters.size = Type##Size;          \
    parameters.ctx = (context);            \
    return parameters;                     \
  }())

namespace warplint::collector {
namespace {

/// The sampling period is 2^8 cycles. At 2^6 cycles, an H100 drops two of five samples.
constexpr uint32_t kPeriodExponent = 8;
constexpr size_t kHardwareBufferBytes = size_t{256} << 20;
constexpr size_t kMaxInstructions = 1 << 16;
constexpr std::string_view kReasonPrefix = "smsp__pcsamp_warps_issue_stalled_";

class SamplingProfiler : public Profiler {
 public:
  explicit SamplingProfiler(CUdevice device) { initializeProfiler(device); }

  void startProfiling(CUcontext context, bool /*isGraph*/) override {
    auto enableParams = SAMPLING_PARAMETERS(CUpti_PCSamplingEnableParams, context);
    CUPTI(cuptiPCSamplingEnable)(&enableParams);
    ScopeGuard disableGuard([&] { disableSampling(context); });
    if (reasonNames_.empty()) queryStallReasons(context);
    samplingData_ = {};
    samplingData_.size = sizeof samplingData_;
    samplingData_.collectNumPcs = pcBuffer_.size();
    samplingData_.pPcData = pcBuffer_.data();
    configureSampling(context);
    disableGuard.dismiss();
  }

  /// In serialized collection mode, CUPTI writes the samples to the configured buffer,
  /// `samplingData_`.
  std::vector<ProfilerResult> stopProfiling(CUcontext context,
                                            const std::vector<ProfiledKernel>& kernels) override {
    const ScopeGuard disableGuard([&] { disableSampling(context); });
    if (samplingData_.hardwareBufferFull != 0 || samplingData_.remainingNumPcs != 0)
      throw CollectorException(measurement::cause::kNoData, "the buffer for samples was full");
    std::vector<ProfilerResult> results(kernels.size());
    for (size_t i = 0; i < kernels.size(); ++i)
      for (const CUpti_PCSamplingPCData& pcData :
           std::span(samplingData_.pPcData, samplingData_.totalNumPcs))
        if (pcData.functionName != nullptr && kernels[i].symbol == pcData.functionName)
          addSampleRecords(pcData, results[i]);
    return results;
  }

 private:
  void queryStallReasons(CUcontext context) {
    size_t reasonCount = 0;
    auto countParams = SAMPLING_PARAMETERS(CUpti_PCSamplingGetNumStallReasonsParams, context);
    countParams.numStallReasons = &reasonCount;
    CUPTI(cuptiPCSamplingGetNumStallReasons)(&countParams);
    std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> nameBuffers(reasonCount);
    std::vector<char*> names(reasonCount);
    for (size_t i = 0; i < reasonCount; ++i) names[i] = nameBuffers[i].data();
    reasonIndices_.resize(reasonCount);
    auto listParams = SAMPLING_PARAMETERS(CUpti_PCSamplingGetStallReasonsParams, context);
    listParams.numStallReasons = reasonCount;
    listParams.stallReasonIndex = reasonIndices_.data();
    listParams.stallReasons = names.data();
    CUPTI(cuptiPCSamplingGetStallReasons)(&listParams);
    for (size_t i = 0; i < reasonCount; ++i)
      if (const std::string_view name = names[i];
          name.starts_with(kReasonPrefix) && !name.ends_with("_not_issued"))
        reasonNames_[reasonIndices_[i]] = name.substr(kReasonPrefix.size());
    pcBuffer_.resize(kMaxInstructions);
    stallBuffer_.resize(kMaxInstructions * reasonCount);
    for (size_t i = 0; i < kMaxInstructions; ++i)
      pcBuffer_[i].stallReason = &stallBuffer_[i * reasonCount];
  }

  void configureSampling(CUcontext context) {
    std::vector<CUpti_PCSamplingConfigurationInfo> attributes;
    const auto addAttribute = [&](CUpti_PCSamplingConfigurationAttributeType type) -> auto& {
      attributes.emplace_back().attributeType = type;
      return attributes.back().attributeData;
    };
    addAttribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD).samplingPeriodData = {
        kPeriodExponent};
    addAttribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE).collectionModeData = {
        CUPTI_PC_SAMPLING_COLLECTION_MODE_KERNEL_SERIALIZED};
    addAttribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER)
        .samplingDataBufferData = {&samplingData_};
    addAttribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON).stallReasonData = {
        reasonIndices_.size(), reasonIndices_.data()};
    addAttribute(CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_HARDWARE_BUFFER_SIZE)
        .hardwareBufferSizeData = {kHardwareBufferBytes};
    auto parameters = SAMPLING_PARAMETERS(CUpti_PCSamplingConfigurationInfoParams, context);
    parameters.numAttributes = attributes.size();
    parameters.pPCSamplingConfigurationInfo = attributes.data();
    CUPTI(cuptiPCSamplingSetConfigurationAttribute)(&parameters);
  }

  void addSampleRecords(const CUpti_PCSamplingPCData& pcData, ProfilerResult& result) const {
    result.crc = formatCrc(pcData.cubinCrc);
    for (const CUpti_PCSamplingStallReason& stall :
         std::span(pcData.stallReason, pcData.stallReasonCount))
      if (const auto reason = reasonNames_.find(stall.pcSamplingStallReasonIndex);
          reason != reasonNames_.end() && stall.samples != 0)
        result.records.addRecord(measurement::protocol::kSamples, pcData.pcOffset, reason->second,
                                 stall.samples);
  }

  static void disableSampling(CUcontext context) {
    auto parameters = SAMPLING_PARAMETERS(CUpti_PCSamplingDisableParams, context);
    CUPTI(cuptiPCSamplingDisable)(&parameters);
  }

  std::vector<uint32_t> reasonIndices_;
  std::map<uint32_t, std::string> reasonNames_;
  CUpti_PCSamplingData samplingData_{};
  std::vector<CUpti_PCSamplingPCData> pcBuffer_;
  std::vector<CUpti_PCSamplingStallReason> stallBuffer_;
};

}  // namespace

std::unique_ptr<Profiler> makeSamplingProfiler(CUdevice device) {
  return std::make_unique<SamplingProfiler>(device);
}

}  // namespace warplint::collector
