#include "analyzer/measure/collect.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analyzer/measure/spool.h"
#include "analyzer/measure/supervise.h"
#include "analyzer/project/kernel_filter.h"
#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"

namespace warplint::measure {

using measurement::Collector;
using measurement::Measurement;

namespace {

using llvm::sys::Process;

constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";

std::string findInstalledFile(const std::string& name) {
  std::string path = toolchain::getInstallPrefix() + "/lib/" + name;
  if (!llvm::sys::fs::exists(path))
    throw ir::Error(
        "cannot find " + path +
        ". It is built with warplint, unless WARPLINT_COLLECTOR is off, and must stay in "
        "the lib directory next to warplint's bin directory");
  return path;
}

Measurement measureOneRun(const CollectionRequest& request, const std::vector<Collector>& plan) {
  const project::KernelFilter filter = project::makeKernelFilter(request.kernelPattern);
  const std::string collectorPath = findInstalledFile("libwarplint-collector.so");
  if (const auto otherLibrary = Process::GetEnv(kInjectionVariable).value_or("");
      !otherLibrary.empty())
    throw ir::Error(
        std::string("another CUPTI subscriber is set to load, and CUPTI allows only one: ") +
        kInjectionVariable + " is " + otherLibrary +
        "; run without that profiler, or unset the variable");
  std::string planText;
  for (const Collector step : plan) planText.append(measurement::getName(step)).append(" ");
  Spool spool;
  SupervisorOptions options{
      request.command,
      {{kInjectionVariable, collectorPath},
       {measurement::protocol::kSpoolVariable, spool.getPath()},
       {measurement::protocol::kPlanVariable, planText},
       {measurement::protocol::kLaunchesPerShapeVariable, std::to_string(request.launchesPerShape)},
       {measurement::protocol::kTimeoutSecondsVariable, std::to_string(request.timeoutSeconds)}},
      request.redirectOutput,
      spool.getPath()};
  if (const auto cupti = findCupti())
    options.environment[measurement::protocol::kCuptiVariable] = *cupti;
  const bool usesReplay = llvm::is_contained(plan, Collector::Counters);
  const measurement::ExitStatus exitStatus =
      superviseProgram(options, [&](const std::string& symbol) {
        if (!filter(symbol)) return measurement::protocol::FilterResponse::Skip;
        return usesReplay && spool.callsPrintf(symbol)
                   ? measurement::protocol::FilterResponse::MeasureWithoutReplay
                   : measurement::protocol::FilterResponse::Measure;
      });
  Measurement run = spool.readResults();
  run.runs = {exitStatus};
  return run;
}

}  // namespace

std::optional<std::string> findCupti() {
  if (const auto configuredPath =
          Process::GetEnv(measurement::protocol::kCuptiVariable).value_or("");
      !configuredPath.empty())
    return support::getRealPath(configuredPath);
  for (const std::string& toolkit : toolchain::getToolkitDirectories())
    for (const char* directory : {"/lib64/", "/extras/CUPTI/lib64/", "/lib/"})
      if (std::string path = toolkit + directory + measurement::protocol::kCuptiLibrary;
          llvm::sys::fs::exists(path))
        return path;
  return std::nullopt;
}

Measurement measureTestKernel() {
  CollectionRequest request;
  request.command = {findInstalledFile("warplint-probe")};
  request.redirectOutput = true;
  return measureOneRun(request, {Collector::Counts, Collector::Duration});
}

Measurement collectMeasurement(const CollectionRequest& request) {
  Measurement measurement;
  measurement.program = llvm::sys::path::filename(request.command.front());
  measurement.requestedCollectors = request.collectors;
  while (measurement.runs.size() < request.maxRunCount &&
         (measurement.runs.empty() || measurement.runs.back().isSuccess())) {
    const std::vector<Collector> plan = measurement::planNextRun(measurement);
    if (plan.empty()) break;
    measurement::mergeRun(measurement, measureOneRun(request, plan));
  }
  // A driver that fails to initialize never loads the collector, and the program may not report
  // why. Diagnose it with the test kernel.
  if (measurement.kernels.empty() && measurement.skippedKernels.empty() &&
      measurement.errors.empty())
    if (Measurement testMeasurement = measureTestKernel(); testMeasurement.kernels.empty()) {
      measurement.errors = std::move(testMeasurement.errors);
      if (!measurement.errors.empty()) measurement.driverVersion = testMeasurement.driverVersion;
    }
  return measurement;
}

}  // namespace warplint::measure
