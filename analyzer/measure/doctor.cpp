#include "analyzer/measure/doctor.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Process.h>

#include "analyzer/binary/cubin.h"
#include "analyzer/measure/collect.h"
#include "analyzer/toolchain/compiler.h"
#include "analyzer/toolchain/disassembler.h"
#include "analyzer/toolchain/external_tools.h"
#include "passes/arch/architecture.h"
#include "passes/ir/error.h"

namespace warplint::measure {

using ir::Error;
using measurement::Measurement;

namespace {

using llvm::StringRef;
using State = HealthCheck::State;

struct Tool {
  std::string path;
  /// In CUDA's version encoding, major * 1000 + minor * 10: 13000 is CUDA 13.0.
  uint32_t version = 0;
};

/// Parses the tool's --version output, which contains "Cuda compilation tools, release 13.0,
/// V13.0.88".
Tool identifyTool(const std::string& path) {
  const toolchain::ProcessResult processResult =
      toolchain::runProgram({path, "--version"}, support::TemporaryDirectory());
  StringRef text = StringRef(processResult.output).split(", release ").second;
  uint32_t major = 0;
  uint32_t minor = 0;
  if (text.consumeInteger(10, major) || !text.consume_front(".") || text.consumeInteger(10, minor))
    throw Error(path + " does not report a CUDA version; reinstall the CUDA Toolkit");
  return {path, major * 1000 + minor * 10};
}

std::string formatTool(const Tool& tool) {
  return "CUDA " + measurement::formatCudaVersion(tool.version) + ", " + tool.path;
}

class ToolchainChecker {
 public:
  explicit ToolchainChecker(std::vector<HealthCheck>& results) : results_(results) {
    runCheck("nvcc", [&] { return formatTool(nvcc = identifyTool(toolchain::findNvcc())); });
    if (nvcc.path.empty())
      results_.push_back({"host compiler", State::Unchecked, {"it needs nvcc"}});
    else
      runCheck("host compiler", [&] { return compileTestKernel(); });
    runCheck("nvdisasm", [&] { return disassembleTestKernel(); });
  }

  Tool nvcc;

 private:
  void runCheck(const char* component, llvm::function_ref<std::string()> checkFunction) {
    try {
      results_.push_back({component, State::Passed, {checkFunction()}});
    } catch (const Error& error) {
      results_.push_back({component, State::Failed, {error.what()}});
    }
  }

  std::string compileTestKernel() {
    const support::TemporaryDirectory temporaryDirectory;
    support::writeFile(temporaryDirectory / "k.cu",
                       "__global__ void k(int* p) { p[threadIdx.x] = 1; }\n");
    try {
      cubin_ = toolchain::compileSource(
                   {temporaryDirectory / "k.cu", {}, std::string(arch::kDefaultTarget)},
                   support::Cache())
                   .code;
    } catch (const Error& error) {
      throw Error("nvcc cannot compile a one-line kernel. Install a g++ that CUDA " +
                  measurement::formatCudaVersion(nvcc.version) +
                  " supports, or set NVCC_CCBIN to one. Compiler output:\n" +
                  StringRef(error.what()).split('\n').second.take_front(600).str());
    }
    const std::string hostCompiler =
        llvm::sys::Process::GetEnv("NVCC_CCBIN").value_or(toolchain::findOnPath("gcc"));
    return "nvcc compiles a kernel with " + hostCompiler;
  }

  std::string disassembleTestKernel() {
    const Tool tool = identifyTool(toolchain::findNvdisasm());
    if (tool.version / 1000 < nvcc.version / 1000)
      throw Error(formatTool(tool) +
                  ", is older than nvcc, and may not support its instructions. Set " +
                  "NVDISASM to the one from CUDA " + measurement::formatCudaVersion(nvcc.version));
    if (!cubin_.empty()) {
      const binary::Cubin cubin = binary::readCubin(cubin_);
      toolchain::disassembleWords(toolchain::deduplicateWords(cubin.kernels.at(0).code.words),
                                  cubin.target, support::Cache());
    }
    return formatTool(tool);
  }

  std::vector<HealthCheck>& results_;
  std::string cubin_;
};

/// Returns the name of the component that `problem` concerns.
StringRef getComponentName(const measurement::MeasurementError& problem) {
  const StringRef cause = problem.cause;
  if (cause == "CUDA_ERROR_NO_DEVICE") return "GPU";
  if (cause == measurement::cause::kNoCupti || problem.detail == "cuptiSubscribe" ||
      (cause == measurement::cause::kMissingFunction && problem.detail.starts_with("cupti")))
    return "CUPTI";
  return cause.starts_with("CUPTI_") ? "counters" : "driver";
}

HealthCheck checkDriver(const Measurement& testMeasurement, uint32_t nvccVersion) {
  const uint32_t version = testMeasurement.driverVersion;
  const uint32_t requiredMajor =
      std::max<uint32_t>(nvccVersion / 1000, measurement::protocol::kCudaMajor);
  if (version == 0) return {"", State::Unchecked, {"the test program did not reach it"}};
  if (version / 1000 < requiredMajor)
    return {"",
            State::Failed,
            {"it is for CUDA " + measurement::formatCudaVersion(version) +
                 ", and the toolkit is CUDA " + std::to_string(requiredMajor),
             "update the driver"}};
  return {"", State::Passed, {"for CUDA " + measurement::formatCudaVersion(version)}};
}

HealthCheck checkDevices(const Measurement& testMeasurement) {
  if (testMeasurement.devices.empty()) return {"", State::Unchecked, {"it needs the driver"}};
  std::vector<std::string> names;
  bool anySupported = false;
  for (const measurement::Device& device : testMeasurement.devices) {
    const std::string target = "sm_" + std::to_string(device.architecture);
    names.push_back(device.name + " (" + target + ")");
    anySupported |= arch::isKnownTarget(target);
  }
  if (anySupported) return {"", State::Passed, {llvm::join(names, ", ")}};
  return {"",
          State::Failed,
          {"warplint cannot predict for the " + llvm::join(names, ", "),
           "validate still reports launches and durations, and --save keeps the counts"}};
}

HealthCheck checkCupti(const Measurement& testMeasurement) {
  if (testMeasurement.cuptiVersion == 0)
    return {"", State::Unchecked, {"the test program did not reach it"}};
  // Since CUDA 13, the CUPTI version is major * 10000 + minor * 100 + update: 130001 is update 1 of
  // 13.0.
  return {"",
          State::Passed,
          {"CUDA " + std::to_string(testMeasurement.cuptiVersion / 10000) + "." +
           std::to_string(testMeasurement.cuptiVersion / 100 % 100)}};
}

HealthCheck checkCounters(const Measurement& testMeasurement) {
  if (testMeasurement.kernels.empty() || testMeasurement.kernels.front().launches.empty())
    return {"", State::Unchecked, {"they need the driver, a GPU and CUPTI"}};
  const measurement::MeasuredLaunch& launch = testMeasurement.kernels.front().launches.front();
  for (const measurement::Collector collector :
       {measurement::Collector::Counts, measurement::Collector::Duration})
    if (!launch.hasResult(collector))
      return {"", State::Failed,
              measurement::diagnoseMissingResult(launch, collector, testMeasurement)};
  return {"", State::Passed, {"permitted: a test kernel was counted and timed"}};
}

}  // namespace

std::vector<HealthCheck> checkGpuComponents(const Measurement& testMeasurement,
                                            uint32_t nvccVersion) {
  std::vector<HealthCheck> results;
  const auto addResult = [&](const char* component, HealthCheck result) {
    const auto problem =
        llvm::find_if(testMeasurement.errors, [&](const measurement::MeasurementError& candidate) {
          return getComponentName(candidate) == component;
        });
    if (problem != testMeasurement.errors.end())
      result = {"", State::Failed, measurement::diagnoseError(*problem, testMeasurement)};
    results.push_back({component, result.state, result.diagnosis, true});
  };
  addResult("driver", checkDriver(testMeasurement, nvccVersion));
  addResult("GPU", checkDevices(testMeasurement));
  addResult("CUPTI", checkCupti(testMeasurement));
  addResult("counters", checkCounters(testMeasurement));
  return results;
}

std::vector<HealthCheck> runHealthChecks() {
  std::vector<HealthCheck> results;
  const ToolchainChecker toolchainChecker(results);
  try {
    llvm::append_range(results,
                       checkGpuComponents(measureTestKernel(), toolchainChecker.nvcc.version));
  } catch (const Error& error) {
    results.push_back({"collector", State::Failed, {error.what()}, true});
  }
  return results;
}

}  // namespace warplint::measure
