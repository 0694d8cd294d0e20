#include "passes/timing/performance_model.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "passes/timing/analytic_model.h"

namespace warplint::timing {
namespace {

/// Speedups are rounded to whole percents, as reports print them, so that a threshold applies to
/// the printed number.
double roundSpeedup(double speedup) { return std::round(100 * speedup) / 100; }

/// The analytic model has no launch overhead, so without a limit a fix could remove all the time.
constexpr double kMaxAnalyticSpeedup = 100;
/// An inferred grid with fewer blocks than this fraction of the SMs does not show the bottleneck of
/// a real launch.
constexpr double kMinInferredBlocksPerSm = 1.0 / 8;

/// Returns the cycles that thread coarsening saves. A coarsened thread has more requests in flight,
/// and fewer blocks are launched. This hides latency until some unit reaches
/// `kMaxUtilizationPercent`. `fillFraction` is this launch's load on the units as a fraction of a
/// realistic launch's.
double estimateCoarseningSavings(const Timing& timing, unsigned coarseningFactor,
                                 double fillFraction) {
  constexpr double kMaxUtilizationPercent = 85;
  const double peakUtilization =
      std::ranges::max(llvm::to_vector(llvm::make_second_range(timing.utilization)));
  const double minCycles =
      std::max(timing.cycles * peakUtilization / fillFraction / kMaxUtilizationPercent,
               timing.workCycles / coarseningFactor);
  return std::max(timing.workCycles - minCycles, 0.0);
}

/// The simulator replays the traced warps, so it can add neither warps nor instructions.
bool isSimulatable(const CostChange& change) {
  return change.residentWarpFactor == 1 && change.uncountedInstructions == 0 &&
         change.uncountedWavefronts == 0;
}

}  // namespace

struct PerformanceModel::TracedLaunch {
  TracedLaunch(const profile::Profile& profile, const MachineModel& machine,
               const TimingOptions& options)
      : workload(traceLaunch(profile, options)),
        analyticModel(profile, machine, workload,
                      {.isWarm = options.warmL2, .writesBackAllStores = true}) {}

  Workload workload;
  AnalyticModel analyticModel;
  std::map<CostChange, Timing> simulatedTimings;
};

PerformanceModel::PerformanceModel(const profile::Profile& profile, const TimingOptions& options)
    : profile_(profile), options_(options), machine_(profile.context.getKernel(), profile.gpu) {}

PerformanceModel::~PerformanceModel() = default;

PerformanceModel::TracedLaunch& PerformanceModel::getTracedLaunch() {
  if (!tracedLaunch_) tracedLaunch_ = std::make_unique<TracedLaunch>(profile_, machine_, options_);
  return *tracedLaunch_;
}

const Timing& PerformanceModel::getSimulatedTiming(const CostChange& change) {
  TracedLaunch& traced = getTracedLaunch();
  const auto [entry, inserted] = traced.simulatedTimings.try_emplace(change);
  // An inferred grid is smaller than most real grids, whose stores do not fit in L2.
  if (inserted)
    entry->second = simulateLaunch(
        profile_, machine_, traced.workload,
        {.isWarm = options_.warmL2, .writesBackAllStores = profile_.launch.gridInferred}, change);
  return entry->second;
}

bool PerformanceModel::canSimulate() {
  const ir::Launch& launch = profile_.launch;
  if (launch.gridInferred && static_cast<double>(ir::getVolume(launch.grid)) <
                                 kMinInferredBlocksPerSm * profile_.gpu.smCount)
    return false;
  const Timing& timing = getSimulatedTiming({});
  return timing.isKnown() && timing.bound != Bound::Launch;
}

double PerformanceModel::predictCycles(const CostChange& change, bool useSimulator) {
  if (!useSimulator) return getTracedLaunch().analyticModel.estimateCycles(change);
  const Timing& timing = getSimulatedTiming(change);
  if (!profile_.launch.gridInferred)
    return timing.cycles - estimateCoarseningSavings(timing, change.coarseningFactor, 1);
  // An inferred grid stands for a large one, whose launch overhead is negligible.
  const double fillFraction = std::min(static_cast<double>(ir::getVolume(profile_.launch.grid)) /
                                           (profile_.gpu.smCount * profile_.occupancy.blocksPerSm),
                                       1.0);
  return timing.workCycles -
         estimateCoarseningSavings(timing, change.coarseningFactor, fillFraction);
}

bool PerformanceModel::mayReachSpeedup(const CostChange& change, double minSpeedup) const {
  return roundSpeedup(estimateMaxSpeedup(profile_, machine_, change)) >= minSpeedup;
}

double PerformanceModel::estimateSpeedup(const CostChange& change,
                                         std::span<const CostChange* const> appliedChanges) {
  if (appliedChanges.empty() && !mayReachSpeedup(change, 1.01)) return 1;
  const AnalyticModel& analyticModel = getTracedLaunch().analyticModel;
  const auto addChange = [&](CostChange& total, CostChange addedChange) {
    analyticModel.deriveTrafficScales(addedChange);
    total.mergeChange(addedChange);
  };
  CostChange before;
  for (const CostChange* appliedChange : appliedChanges) addChange(before, *appliedChange);
  CostChange after = before;
  addChange(after, change);
  double speedup = 1;
  if (isSimulatable(after) && canSimulate()) {
    speedup = predictCycles(before, true) / std::max(predictCycles(after, true), 1.0);
  } else if (const double cycles = analyticModel.estimateCycles(before, change); cycles > 0) {
    speedup = cycles / std::max(predictCycles(after, false), cycles / kMaxAnalyticSpeedup);
  }
  return std::max(roundSpeedup(speedup), 1.0);
}

double PerformanceModel::estimateVariantSpeedup(PerformanceModel& variant) {
  const bool useSimulator = canSimulate() && variant.canSimulate();
  const double variantCycles = variant.predictCycles({}, useSimulator);
  return variantCycles > 0 ? predictCycles({}, useSimulator) / variantCycles : 1;
}

}  // namespace warplint::timing
