#include "analyzer/driver/pipeline.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/driver/recorded_kernels.h"
#include "analyzer/project/launch_resolution.h"
#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/profile/explain.h"
#include "runtime/measurement/compare.h"

namespace warplint::driver {
namespace {

void addRecordedCounts(AnalyzedKernel& result, const LaunchRecord& launchRecord) {
  if (!launchRecord.codeMatches) {
    result.notes.emplace_back(
        "the code has changed since it was measured: only the launch is used");
  } else if (result.launch !=
             measurement::makePartialLaunch(launchRecord.launch.config, result.getKernel())) {
    result.notes.emplace_back("the options change the recorded launch, so its counts are not used");
  } else if (const auto refutedCount = measurement::applyMeasuredCounts(
                 result.profile, result.getKernel(), launchRecord.launch);
             !refutedCount) {
    result.notes.emplace_back(
        "the recorded launch has no per-launch counts; 'validate --measured' reports why");
  } else if (*refutedCount != 0) {
    result.notes.emplace_back(
        "the measurement refutes exact counts, and replaces them; please run "
        "'validate --measured' and report it");
  }
}

void addNotes(AnalyzedKernel& result) {
  const profile::Profile& profile = result.profile;
  if (!profile.unmodeledOpcodes.empty())
    result.notes.push_back("not modelled: " + llvm::join(profile.unmodeledOpcodes, ", "));
  if (const ir::Uncertainty uncertainty = profile.instructions.front().executed.uncertainty;
      uncertainty.reason > ir::Reason::VirtualCode)
    result.notes.push_back(profile::explainUncertainty(uncertainty, result.getKernel(), profile));
}

const AnalysisRequest& validateRequest(const AnalysisRequest& request) {
  if (request.architecture) arch::findArchitecture(*request.architecture);
  if (request.gpu && request.architecture &&
      request.gpu->architecture != arch::parseSmVersion(*request.architecture))
    throw ir::Error("the " + request.gpu->name + " is not " + *request.architecture +
                    "; pass only one of --gpu and --arch");
  return request;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

}  // namespace

Pipeline::Pipeline(const AnalysisRequest& request)
    : request(validateRequest(request)),
      project(project::discoverProject(request)),
      unitRequest_(request),
      filter_(project::makeKernelFilter(request.kernelPattern)) {
  if (request.measurementPath) measurement_ = loadMeasurement(*request.measurementPath);
  if (project.units.size() == 1) return;
  unitRequest_.progress = nullptr;
  if (project.units.size() >= support::getThreadCount(request.jobCount)) unitRequest_.jobCount = 1;
}

std::vector<std::string> Pipeline::forEachUnit(const char* stage,
                                               const std::function<void(size_t)>& task) const {
  return support::runParallel(project.units.size(), request.jobCount, task,
                              unitRequest_.progress ? nullptr : request.progress, stage);
}

void Pipeline::addLaunches(AnalyzedKernel kernel, const project::InputUnit& unit,
                           const source::CallSites& callSites, size_t maxLaunchCount,
                           std::vector<AnalyzedKernel>& results) {
  const std::vector<source::ArgumentSetting> unmatchedArguments =
      project::fillMissingSettings(request.launch, kernel.getKernel(), kernel.launch);
  if (!request.launch.arguments.empty()) {
    const std::lock_guard lock(mutex_);
    exampleParameters_ =
        std::min(source::formatParameters(kernel.getKernel()), exampleParameters_.value_or("\xff"));
    for (const source::ArgumentSetting& setting : request.launch.arguments)
      if (std::ranges::find(unmatchedArguments, setting.text, &source::ArgumentSetting::text) ==
          unmatchedArguments.end())
        appliedArguments_.insert(setting.text);
  }
  if (kernel.launchRecord) {
    project::fillMissingSettings(
        measurement::makePartialLaunch(kernel.launchRecord->launch.config, kernel.getKernel()),
        kernel.launch);
    kernel.launchOrigin = "the measurement";
    return results.push_back(std::move(kernel));
  }
  if (const auto& metadata = unit.launch) {
    project::fillMissingSettings(*metadata, kernel.getKernel(), kernel.launch);
    // Triton's metadata gives the warp count before warp specialization, so the kernel's required
    // block size takes precedence.
    if (const auto& requiredBlock = kernel.getKernel().resources.requiredBlock;
        requiredBlock && !request.launch.block)
      kernel.launch.block = requiredBlock;
  }
  std::vector<source::ResolvedLaunch> launches = project::findLaunches(
      kernel.getKernel(), kernel.launch, kernel.getDeclaringSource(), *unit.config, callSites);
  launches.resize(std::min(launches.size(), maxLaunchCount));
  const size_t firstIndex = results.size();
  results.insert(results.end(), launches.size() - 1, kernel);
  results.push_back(std::move(kernel));
  for (auto [foundLaunch, copy] : llvm::zip(launches, llvm::drop_begin(results, firstIndex))) {
    copy.launch = std::move(foundLaunch.launch);
    copy.launchOrigin =
        unit.launch && foundLaunch.origin.empty() ? "Triton's metadata" : foundLaunch.origin;
  }
}

LoadedInput Pipeline::loadUnit(const project::InputUnit& unit) {
  LoadedInput loaded = loadInput(unit, unitRequest_, filter_);
  const std::lock_guard lock(mutex_);
  anyKernelMatched_ |= !loaded.kernels.empty();
  if (!anyKernelMatched_) symbols_.insert(loaded.symbols.begin(), loaded.symbols.end());
  return loaded;
}

std::vector<AnalyzedKernel> Pipeline::instantiateKernel(const PendingKernel& pending,
                                                        const LoadedInput& input,
                                                        const project::InputUnit& unit,
                                                        size_t maxLaunchCount) {
  std::vector<AnalyzedKernel> kernels;
  kernels.emplace_back(pending.liftKernel()).config = unit.config;
  if (measurement_) applyRecordedLaunches(*measurement_, kernels);
  for (AnalyzedKernel& kernel : std::exchange(kernels, {}))
    addLaunches(std::move(kernel), unit, *input.callSites, maxLaunchCount, kernels);
  return kernels;
}

AnalyzedKernel Pipeline::reloadKernel(const project::InputUnit& unit,
                                      const std::string& symbol) const {
  AnalysisRequest quietRequest = unitRequest_;
  quietRequest.progress = nullptr;
  const LoadedInput loaded =
      loadInput(unit, quietRequest, [&](const std::string& name) { return name == symbol; });
  if (loaded.kernels.empty()) throw ir::Error(unit.path + " no longer has the kernel " + symbol);
  return loaded.kernels.front().liftKernel();
}

void Pipeline::computeProfile(AnalyzedKernel& result, const project::Config& config,
                              const interpreter::ExecutionOptions& options) const {
  const ir::Kernel& kernel = result.getKernel();
  const std::optional<LaunchRecord>& launchRecord = result.launchRecord;
  arch::Gpu gpu = arch::findGpu(kernel.architecture->defaultGpu);
  const auto useGpuIfCompatible = [&](const arch::Gpu& candidate) {
    if (candidate.architecture == kernel.architecture->smVersion) gpu = candidate;
  };
  if (config.gpu) useGpuIfCompatible(*config.gpu);
  if (launchRecord) useGpuIfCompatible(measurement::makeGpu(launchRecord->device));
  if (request.gpu) useGpuIfCompatible(*request.gpu);
  result.profile = launch::predictProfile(result.context, result.launch, gpu, options);
  if (launchRecord) addRecordedCounts(result, *launchRecord);
  addNotes(result);
}

void Pipeline::estimateTime(AnalyzedKernel& result) const {
  result.timing = timing::predictTime(result.profile, request.timing);
  llvm::append_range(result.profile.metrics, timing::getTimingMetrics(result.timing));
}

void Pipeline::checkArguments() const {
  for (const source::ArgumentSetting& setting : request.launch.arguments)
    if (exampleParameters_ && !appliedArguments_.contains(setting.text))
      throw ir::Error("--arg " + setting.text + ": no kernel has the parameter '" +
                      setting.parameter + "'; " + *exampleParameters_);
}

std::optional<std::string> Pipeline::getKernelFilterError() const {
  if (anyKernelMatched_ || symbols_.empty() || !request.kernelPattern ||
      llvm::any_of(symbols_, filter_))
    return std::nullopt;
  return project::formatNoMatchError(*request.kernelPattern, {symbols_.begin(), symbols_.end()});
}

}  // namespace warplint::driver
