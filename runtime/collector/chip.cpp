// Initializes the CUPTI profiler and checks that the GPU supports profiling.
#include <cupti_profiler_target.h>
#include <cupti_target.h>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

/// Throws if `device` cannot be profiled. Later calls would also fail, but with errors that do not
/// identify the cause.
void checkSupport(CUdevice device) {
  auto support = CUPTI_PARAMETERS(CUpti_Profiler_DeviceSupported_Params);
  support.cuDevice = device;
  support.api = CUPTI_PROFILER_RANGE_PROFILING;
  CUPTI(cuptiProfilerDeviceSupported)(&support);
  const std::array<std::pair<CUpti_Profiler_Support_Level, CUptiResult>, 6> features{{
      {support.architecture, CUPTI_ERROR_INVALID_CHIP_NAME},
      {support.sli, CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED},
      {support.vGpu, CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES},
      {support.confidentialCompute, CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED},
      {support.cmp, CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED},
      {support.wsl, CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED},
  }};
  for (const auto& [level, error] : features)
    if (level == CUPTI_PROFILER_CONFIGURATION_UNSUPPORTED ||
        level == CUPTI_PROFILER_CONFIGURATION_DISABLED)
      throw CollectorException(getErrorName(error), "cuptiProfilerDeviceSupported");
}

}  // namespace

std::string initializeProfiler(CUdevice device) {
  for (const char* dependency : {"libnvperf_host.so", "libnvperf_target.so"})
    loadCuptiDependency(dependency);
  auto initializeParams = CUPTI_PARAMETERS(CUpti_Profiler_Initialize_Params);
  CUPTI(cuptiProfilerInitialize)(&initializeParams);
  checkSupport(device);
  auto chipNameParams = CUPTI_PARAMETERS(CUpti_Device_GetChipName_Params);
  chipNameParams.deviceIndex = static_cast<size_t>(device);
  CUPTI(cuptiDeviceGetChipName)(&chipNameParams);
  return chipNameParams.pChipName;
}

}  // namespace warplint::collector
