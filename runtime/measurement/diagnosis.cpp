#include "runtime/measurement/diagnosis.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace warplint::measurement {
namespace {

/// The newest architecture that CUPTI 13.0 can profile.
constexpr unsigned kMaxSupportedArchitecture = 121;

struct KnownError {
  /// A space-separated list of `MeasurementError::cause` values.
  llvm::StringRef causes;
  const char* message;
  const char* suggestion;
};

constexpr const char* kInstallDriverSuggestion =
    "install NVIDIA's driver, version 580 or newer, and in a container pass the GPU in (docker run "
    "--gpus all). Without a GPU, use 'warplint analyze', or 'validate --measured' on a saved file";
constexpr const char* kUpdateDriverSuggestion = "update the driver to version 580 or newer";
constexpr const char* kUpdateToolkitSuggestion =
    "install a newer CUDA Toolkit, and set CUDA_HOME to it or WARPLINT_CUPTI to its libcupti.so.13";

constexpr std::array kKnownErrors{
    KnownError{cause::kNoDriver, "there is no NVIDIA driver", kInstallDriverSuggestion},
    KnownError{"CUDA_ERROR_STUB_LIBRARY", "libcuda.so.1 is the toolkit's stub, not a driver",
               "remove the stubs directory from LD_LIBRARY_PATH, or install NVIDIA's driver"},
    KnownError{"CUDA_ERROR_NO_DEVICE", "the driver finds no GPU",
               "check nvidia-smi and CUDA_VISIBLE_DEVICES, and in a container pass the GPU in"},
    KnownError{"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
               "the driver's library does not match its kernel module",
               "reboot if the driver was updated, or remove the cuda-compat package"},
    KnownError{
        cause::kNoCupti, "CUPTI 13 was not found",
        "it comes with the CUDA Toolkit 13 and conda-forge's cuda-cupti; set CUDA_HOME to the "
        "toolkit, or WARPLINT_CUPTI to libcupti.so.13"},
    KnownError{"CUPTI_ERROR_INSUFFICIENT_PRIVILEGES", "this user may not read the GPU's counters",
               "run as root or with CAP_SYS_ADMIN, or put 'options nvidia "
               "NVreg_RestrictProfilingToAdminUsers=0' in a file in /etc/modprobe.d and reboot"},
    KnownError{"CUPTI_ERROR_VIRTUALIZED_DEVICE_INSUFFICIENT_PRIVILEGES "
               "CUPTI_ERROR_VIRTUALIZED_DEVICE_NOT_SUPPORTED",
               "this virtual GPU does not allow profiling",
               "have its host enable profiling for it"},
    KnownError{"CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED",
               "another CUPTI subscriber is in the program, and CUPTI allows only one",
               "turn off Nsight, torch.profiler or whichever other profiler is running"},
    KnownError{"CUPTI_ERROR_HARDWARE_BUSY", "another profiler is using the GPU's counters",
               "stop it, or for DCGM run 'dcgmi profile --pause'"},
    KnownError{"CUPTI_ERROR_INVALID_CHIP_NAME", "the GPU is too new for this toolkit's CUPTI",
               kUpdateToolkitSuggestion},
    KnownError{
        "CUPTI_ERROR_CONFIDENTIAL_COMPUTING_NOT_SUPPORTED CUPTI_ERROR_CMP_DEVICE_NOT_SUPPORTED "
        "CUPTI_ERROR_MIG_DEVICE_NOT_SUPPORTED CUPTI_ERROR_SLI_DEVICE_NOT_SUPPORTED "
        "CUPTI_ERROR_WSL_DEVICE_NOT_SUPPORTED",
        "CUPTI cannot profile the GPU in its current configuration", "measure on another GPU"},
    KnownError{"CUPTI_ERROR_OUT_OF_MEMORY CUDA_ERROR_OUT_OF_MEMORY",
               "the GPU has no memory left for measuring", "use a smaller input"},
    KnownError{cause::kMissingFunction, "the driver or CUPTI lacks a function",
               "both must be those of CUDA 13 or newer"},
    KnownError{cause::kCannotWrite, "the collector could not write its results",
               "set TMPDIR to a directory with free space"},
    KnownError{cause::kTooManyLaunches,
               "a process made more distinct launches than can be recorded",
               "choose kernels with --kernel"},
    KnownError{cause::kKernelFailed, "a kernel failed on the GPU",
               "find the bug with compute-sanitizer"},
    KnownError{cause::kCapturing, "a graph was being captured, which measuring would have broken",
               ""},
    KnownError{cause::kBusy,
               "exclusive GPU access timed out: a kernel was very slow, or waited for later work",
               "raise --wait, or exclude that kernel with --kernel"},
    KnownError{cause::kCallsPrintf,
               "the kernel calls printf, and kernel replay would repeat its output", ""},
    KnownError{cause::kNoData, "CUPTI returned no data for it", ""},
    KnownError{cause::kInGraph, "CUPTI does not collect this for the kernels of a graph",
               "launch the kernel directly"},
    KnownError{cause::kOpaqueGraph, "the launches of a graph could not be tracked", ""},
    KnownError{cause::kPooled,
               "it is counted together with another launch of the kernel in its graph", ""},
};

bool isTooNew(const Device& device) { return device.architecture > kMaxSupportedArchitecture; }

}  // namespace

std::string formatCudaVersion(uint32_t version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

Diagnosis diagnoseError(const MeasurementError& error, const Measurement& measurement) {
  const llvm::StringRef cause = error.cause;
  const bool fromLibrary = cause.starts_with("CUDA_") || cause.starts_with("CUPTI_");
  const std::string details = fromLibrary ? " (" + error.cause + " from " + error.detail + ")"
                              : error.detail.empty() ? ""
                                                     : " (" + error.detail + ")";
  const bool isDriverTooOld =
      measurement.driverVersion != 0 && measurement.driverVersion / 1000 < protocol::kCudaMajor;
  if (isDriverTooOld && (cause.starts_with("CUPTI_") || cause == cause::kMissingFunction))
    return {"the driver is for CUDA " + formatCudaVersion(measurement.driverVersion) +
                ", and measuring needs CUDA 13" + details,
            kUpdateDriverSuggestion};
  for (const KnownError& knownError : kKnownErrors)
    if (llvm::is_contained(llvm::split(knownError.causes, ' '), cause))
      return {knownError.message + details, knownError.suggestion};
  if (const auto device = llvm::find_if(measurement.devices, isTooNew);
      device != measurement.devices.end() && cause.starts_with("CUPTI_"))
    return {"the " + device->name + " is too new for this toolkit's CUPTI" + details,
            kUpdateToolkitSuggestion};
  if (cause.starts_with("CUPTI_"))
    return {"CUPTI failed" + details,
            "a sandbox may hide the GPU's counters, or the driver may be older than the toolkit; "
            "check whether Nsight Compute works here"};
  if (fromLibrary) return {"the driver failed" + details, "check whether nvidia-smi works here"};
  return {"the collector failed: " + error.cause + details, "please report this"};
}

Diagnosis diagnoseMissingResult(const MeasuredLaunch& launch, Collector collector,
                                const Measurement& measurement) {
  if (const auto collectorError = launch.collectorErrors.find(collector);
      collectorError != launch.collectorErrors.end())
    return diagnoseError(collectorError->second, measurement);
  if (collector != Collector::Duration && !measurement.requestedCollectors.contains(collector))
    return {"it was not requested", "add " + std::string(getName(collector)) + " to --collect"};
  const std::string extraRunSuggestion =
      "add --runs " + std::to_string(measurement.runs.size() + 1);
  if (!measurement.runs.empty() && !measurement.runs.back().isSuccess() &&
      launch.completedCollectors.empty())
    return {"the program exited before the measurement"};
  if (collector == Collector::Samples &&
      measurement.requestedCollectors.contains(Collector::Counts))
    return {"samples and counts need separate runs",
            extraRunSuggestion + ", or remove counts from --collect"};
  if (collector == Collector::Counts)
    return {"it was not launched in the run that collected the counts"};
  if (launch.launchCount == 1)
    return {"it was launched only once, and each measurement needs a launch of its own",
            extraRunSuggestion};
  return {
      "its " + std::to_string(launch.launchCount) + " launches were used for other measurements",
      extraRunSuggestion};
}

std::optional<std::string> describeFailure(const std::string& program, ExitStatus exitStatus) {
  if (exitStatus.isSuccess()) return std::nullopt;
  if (exitStatus.signal == 0)
    return program + " failed with status " + std::to_string(exitStatus.exitCode);
  return program + " was terminated by signal " + std::to_string(exitStatus.signal) + " (" +
         strsignal(exitStatus.signal) + ")";
}

}  // namespace warplint::measurement
