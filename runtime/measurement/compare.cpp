#include "runtime/measurement/compare.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/profile/explain.h"
#include "passes/timing/timing.h"

namespace warplint::measurement {

using memory::MemoryCounter;

namespace {

using Number = profile::NamedMetric::Number;
using Predictions = std::array<ir::Count, kCountNames.size()>;

/// Returns pointers to the fields of `counts` that CUPTI measures, in the order of `kCountNames`.
template <class CountsType>
auto getMeasurableCounts(CountsType& counts) {
  auto& memory = counts.memory;
  return std::array{&counts.executed,
                    &counts.threads,
                    &counts.threadsPredicatedOn,
                    &counts.divergentBranches,
                    &memory[MemoryCounter::Sectors],
                    &memory[MemoryCounter::SectorsIdeal],
                    &memory[MemoryCounter::TagRequests],
                    &memory[MemoryCounter::Wavefronts],
                    &memory[MemoryCounter::WavefrontsIdeal],
                    &memory[MemoryCounter::LocalSectors]};
}

double toDouble(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

/// Compares `predicted` with `measured`. The tolerance is relative to `scale` if that is larger
/// than both values.
MetricCheck checkMetric(profile::NamedMetric predicted, std::optional<Number> measured,
                        double scale = 0) {
  MetricCheck check{std::move(predicted), measured};
  if (!measured) return check;
  const Number& value = check.predicted.value;
  const ir::Basis basis = check.predicted.uncertainty.getBasis();
  const bool withinTolerance =
      basis == ir::Basis::Exact && value.index() == measured->index()
          ? value == *measured
          : std::abs(toDouble(value) - toDouble(*measured)) <=
                getTolerance(basis) * std::max({toDouble(value), toDouble(*measured), scale});
  check.status = basis == ir::Basis::Unknown ? CheckStatus::Filled
                 : withinTolerance           ? CheckStatus::Confirmed
                                             : CheckStatus::Refuted;
  return check;
}

/// Predicted and measured counts, summed over a set of instructions.
struct CountTotals {
  Predictions predicted{};
  CountValues measured{};
  std::array<bool, kCountNames.size()> exactRefuted{};
  std::map<std::string, uint64_t> samples;

  void accumulate(const CountTotals& other) {
    for (size_t i = 0; i < kCountNames.size(); ++i) {
      predicted[i] += other.predicted[i];
      measured[i] += other.measured[i];
      exactRefuted[i] |=
          !other.predicted[i].uncertainty && other.predicted[i].value != other.measured[i];
    }
    for (const auto& [reason, sampleCount] : other.samples) samples[reason] += sampleCount;
  }

  [[nodiscard]] CountChecks makeChecks(bool hasCounts) const {
    CountChecks result{{}, samples};
    for (size_t i = 0; i < kCountNames.size(); ++i) {
      if (predicted[i].isExactlyZero() && measured[i] == 0) continue;
      MetricCheck& check = result.counts.emplace_back(
          checkMetric({kCountNames[i].reportName, predicted[i]},
                      hasCounts ? std::optional<Number>(measured[i]) : std::nullopt));
      if (hasCounts && exactRefuted[i]) check.status = CheckStatus::Refuted;
    }
    return result;
  }
};

uint64_t countWarps(const LaunchConfig& config) {
  return ir::getVolume(config.shape.grid) *
         ((ir::getVolume(config.shape.block) + memory::kWarpSize - 1) / memory::kWarpSize);
}

/// Returns the reason to reject the measured counts, or nullopt if they are plausible. CUPTI
/// reports zeros or multiples, without an error, if other activity in the program interferes. Every
/// warp executes the first instruction once, so its count detects this without any prediction.
std::optional<std::string> validateCounts(const ir::Kernel& kernel, const MeasuredLaunch& launch) {
  uint64_t launchedWarps = countWarps(launch.config);
  for (const LaunchConfig& other : launch.pooledLaunches) launchedWarps += countWarps(other);
  const auto entryCounts = launch.counts.find(0);
  const uint64_t countedWarps =
      entryCounts == launch.counts.end() ? 0 : entryCounts->second.front();
  const bool entryIsBranchTarget =
      llvm::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
        return llvm::is_contained(instruction.control.targets, 0);
      });
  if (countedWarps == launchedWarps || (entryIsBranchTarget && countedWarps > launchedWarps))
    return std::nullopt;
  return "CUPTI counted " + std::to_string(countedWarps) + " warps where " +
         std::to_string(launchedWarps) +
         " were launched: another profiler was active, or other launches of the kernel ran "
         "concurrently";
}

/// Returns the value to which the tolerance for `metric` is relative, or 0 for the metric itself.
/// Percentages use 100, and a stall reason uses the sum of all stalls. Bank conflicts use the
/// wavefront count, because L1 also counts a conflict when two clients access it at once: such
/// conflicts are few compared with the wavefronts, but can be all of the conflicts.
double getToleranceScale(llvm::StringRef metric, const MeasuredLaunch& launch) {
  if (metric.contains(".pct")) return 100;
  if (constexpr llvm::StringRef kStallInfix = "_issue_stalled_"; metric.contains(kStallInfix)) {
    double sum = 0;
    for (const auto& [name, value] : launch.counters)
      sum += llvm::StringRef(name).contains(kStallInfix) ? value : 0;
    return sum;
  }
  if (!metric.consume_front("l1tex__data_bank_conflicts")) return 0;
  const auto wavefronts = launch.counters.find("l1tex__data_pipe_lsu_wavefronts" + metric.str());
  return wavefronts == launch.counters.end() ? 0 : wavefronts->second;
}

std::vector<MetricCheck> checkMetrics(const profile::Profile& profile,
                                      const MeasuredLaunch& launch) {
  std::map<std::string, std::optional<double>> measured(launch.counters.begin(),
                                                        launch.counters.end());
  measured[kDurationMetric] = launch.getDuration();
  std::vector<MetricCheck> checks;
  for (const auto& [name, value] : measured) {
    const auto predicted = std::ranges::find(profile.metrics, name, &profile::NamedMetric::name);
    checks.push_back(
        checkMetric(predicted != profile.metrics.end()
                        ? *predicted
                        : profile::NamedMetric(name, ir::Ratio{0, {ir::Reason::NotPredicted}}),
                    value, getToleranceScale(name, launch)));
  }
  return checks;
}

void addPredictions(const profile::Profile& profile, std::vector<CountTotals>& sums) {
  for (auto [counts, sum] : llvm::zip(profile.instructions, sums))
    for (auto [count, total] : llvm::zip(getMeasurableCounts(counts), sum.predicted))
      total += *count;
}

}  // namespace

void CheckSummary::addComparison(const Comparison& comparison) {
  const auto countCheck = [&](const MetricCheck& check) {
    ++statusCounts[static_cast<size_t>(check.status)];
    exactConfirmedCount +=
        check.status == CheckStatus::Confirmed && !check.predicted.uncertainty ? 1 : 0;
    exactRefutedCount += check.isExactRefuted() ? 1 : 0;
  };
  for (const CountChecks& instruction : comparison.instructions)
    llvm::for_each(instruction.counts, countCheck);
  llvm::for_each(comparison.metrics, countCheck);
}

launch::PartialLaunch makePartialLaunch(const LaunchConfig& config, const ir::Kernel& kernel) {
  if (config.arguments.size() != kernel.getParameterBytes())
    throw ir::Error("its recorded launch has " + std::to_string(config.arguments.size()) +
                    " bytes of arguments, but the kernel takes " +
                    std::to_string(kernel.getParameterBytes()));
  const LaunchShape& shape = config.shape;
  launch::PartialLaunch launch{shape.grid, shape.block, std::nullopt, shape.dynamicShared, {}};
  // Otherwise the cluster stays unspecified, because the kernel may declare its own size.
  if (ir::getVolume(shape.cluster) > 1) launch.cluster = shape.cluster;
  launch.arguments.reserve(config.arguments.size());
  for (const char byte : config.arguments)
    launch.arguments.push_back({static_cast<uint8_t>(byte), ir::ArgumentByte::Origin::Specified});
  return launch;
}

arch::Gpu makeGpu(const Device& device) {
  // Driver names look like "NVIDIA H100 80GB HBM3". An unknown GPU uses the rates of its
  // architecture's default GPU. The search runs in reverse so that an L40S does not match "L4".
  const auto gpus = llvm::reverse(arch::getGpus());
  const auto match = llvm::find_if(gpus, [&](const arch::Gpu& candidate) {
    return candidate.architecture == device.architecture &&
           device.name.find(candidate.name) != std::string::npos;
  });
  const std::string target = "sm_" + std::to_string(device.architecture);
  const bool isKnownGpu = match != gpus.end();
  arch::Gpu gpu =
      isKnownGpu ? *match
                 : arch::findGpu(arch::findArchitecture(
                                     arch::isKnownTarget(target) ? target : arch::kDefaultTarget)
                                     .defaultGpu);
  gpu.calibrated &= isKnownGpu;
  gpu.name = device.name;
  gpu.architecture = device.architecture;
  gpu.smCount = device.smCount;
  return gpu;
}

Comparison compareLaunch(const ir::Kernel& kernel, const MeasuredLaunch& launch,
                         const Device& device, const interpreter::ExecutionOptions& options) {
  const flow::KernelContext context(kernel);
  const auto predictForConfig = [&](const LaunchConfig& config) {
    return launch::predictProfile(context, makePartialLaunch(config, kernel), makeGpu(device),
                                  options);
  };
  profile::Profile profile = predictForConfig(launch.config);
  // In a running program, L2 still contains the data of the previous launch.
  if (launch.getDuration() || !launch.counters.empty())
    llvm::append_range(profile.metrics,
                       timing::getTimingMetrics(timing::predictTime(profile, {.warmL2 = true})));
  std::vector<CountTotals> sums(kernel.instructions.size());
  addPredictions(profile, sums);
  for (const LaunchConfig& other : launch.pooledLaunches)
    addPredictions(predictForConfig(other), sums);

  Comparison result;
  if (launch.hasResult(Collector::Counts)) result.rejectionReason = validateCounts(kernel, launch);
  const bool hasCounts = launch.hasResult(Collector::Counts) && !result.rejectionReason;
  std::map<ir::SourceLine, CountTotals> lines;
  CountTotals total;
  for (auto [instruction, sum] : llvm::zip(kernel.instructions, sums)) {
    // CUPTI counts a separately linked function under its own name, summed over all its callers.
    if (instruction.offset >= kernel.linkedCodeOffset) {
      result.instructions.emplace_back();
      continue;
    }
    if (const auto entry = launch.counts.find(instruction.offset);
        hasCounts && entry != launch.counts.end())
      sum.measured = entry->second;
    if (const auto entry = launch.samples.find(instruction.offset); entry != launch.samples.end())
      sum.samples = entry->second;
    result.instructions.push_back(sum.makeChecks(hasCounts));
    if (const auto line = profile::findUserSourceLine(kernel, instruction))
      lines[*line].accumulate(sum);
    total.accumulate(sum);
  }
  for (const auto& [line, sum] : lines) result.lines[line] = sum.makeChecks(hasCounts);
  result.totals = total.makeChecks(hasCounts);
  result.metrics = checkMetrics(profile, launch);
  return result;
}

std::optional<uint64_t> applyMeasuredCounts(profile::Profile& profile, const ir::Kernel& kernel,
                                            const MeasuredLaunch& launch) {
  if (!launch.hasResult(Collector::Counts) || !launch.pooledLaunches.empty() ||
      validateCounts(kernel, launch))
    return std::nullopt;
  uint64_t refutedCount = 0;
  for (auto [instruction, counts] : llvm::zip(kernel.instructions, profile.instructions)) {
    if (instruction.offset >= kernel.linkedCodeOffset) break;
    const auto entry = launch.counts.find(instruction.offset);
    const CountValues values = entry == launch.counts.end() ? CountValues{} : entry->second;
    for (auto [count, value] : llvm::zip(getMeasurableCounts(counts), values)) {
      if (!count->uncertainty && count->value == value) continue;
      refutedCount += count->uncertainty ? 0 : 1;
      *count = {value, {ir::Reason::Measured}};
    }
  }
  // The measured launch ran to completion, even if its interpretation did not.
  profile.status = {};
  profile::computeTotals(profile);
  return refutedCount;
}

}  // namespace warplint::measurement
