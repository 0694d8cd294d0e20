// A minimal CUDA program that records in the spool directory which initialization steps succeed.
// `doctor` measures it, and `validate` runs it to diagnose why a program launched no kernel.
#include <cupti_version.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/collector/device.h"

namespace warplint::collector {
namespace {

/// The kernel is PTX so that it runs on any GPU.
constexpr const char* kProbeKernelPtx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry warplint_probe() { ret; }
)";

void checkCupti(const Journal& journal) {
  uint32_t version = 0;
  CUPTI(cuptiGetVersion)(&version);
  journal.writeRecord(measurement::protocol::kVersion, "cupti", version);
}

void checkDriver(const Journal& journal) {
  int value = 0;
  DRIVER(cuDriverGetVersion)(&value);
  journal.writeRecord(measurement::protocol::kVersion, "driver", value);
  DRIVER(cuInit)(0U);
  DRIVER(cuDeviceGetCount)(&value);
  if (value == 0) throw CollectorException(getErrorName(CUDA_ERROR_NO_DEVICE), "cuDeviceGetCount");
  for (CUdevice device = 0; device < value; ++device)
    journal.writeRecords(makeDeviceRecord(device));
  CUcontext context = nullptr;
  DRIVER(cuDevicePrimaryCtxRetain)(&context, 0);
  DRIVER(cuCtxSetCurrent)(context);
  CUmodule module = nullptr;
  DRIVER(cuModuleLoadData)(&module, kProbeKernelPtx);
  CUfunction function = nullptr;
  DRIVER(cuModuleGetFunction)(&function, module, "warplint_probe");
  // The first launch is for instruction counts and the second for the duration.
  for (int i = 0; i < 2; ++i)
    DRIVER(cuLaunchKernel)(function, 1U, 1U, 1U, 32U, 1U, 1U, 0U, nullptr, nullptr, nullptr);
  DRIVER(cuCtxSynchronize)();
}

void runProbe(const char* spoolDirectory) {
  const Journal journal(spoolDirectory);
  for (const auto runCheck : {checkCupti, checkDriver}) {
    try {
      runCheck(journal);
    } catch (const CollectorException& exception) {
      journal.writeRecord(measurement::protocol::kError, exception.getError());
    }
  }
}

}  // namespace
}  // namespace warplint::collector

int main() {
  try {
    const char* spoolDirectory = std::getenv(warplint::measurement::protocol::kSpoolVariable);
    if (spoolDirectory == nullptr)
      throw std::runtime_error("WARPLINT_SPOOL is not set: this is a part of 'warplint doctor'");
    warplint::collector::runProbe(spoolDirectory);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplint-probe: %s\n", error.what());
    return 2;
  }
}
