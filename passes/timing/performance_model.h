// Predicts the speedup of a fix. The simulator answers where it can, and the analytic model
// elsewhere. See docs/time.md.
#pragma once

#include <memory>

#include "passes/timing/timing.h"

namespace warplint::timing {

/// A speedup is the ratio of the time before a fix to the time after it: 1.5 means 1.5 times as
/// fast. The launch is traced at most once, and only when a query needs the trace.
class PerformanceModel {
 public:
  /// `profile` must outlive the model.
  PerformanceModel(const profile::Profile& profile, const TimingOptions& options);
  ~PerformanceModel();

  /// Returns the speedup, at least 1 and rounded to whole percents, of `change` in the kernel to
  /// which `appliedChanges` have already been applied.
  double estimateSpeedup(const CostChange& change,
                         std::span<const CostChange* const> appliedChanges = {});
  /// Returns false if the counts alone show that `change` has less than `minSpeedup`. This needs no
  /// trace.
  [[nodiscard]] bool mayReachSpeedup(const CostChange& change, double minSpeedup) const;
  /// Returns the speedup of `variant`, the same launch of a recompiled kernel. It is below 1 if
  /// `variant` is slower.
  double estimateVariantSpeedup(PerformanceModel& variant);
  /// Whether the simulator can predict this launch, and the launch is large enough to show the
  /// effect of a fix.
  bool canSimulate();

 private:
  struct TracedLaunch;

  TracedLaunch& getTracedLaunch();
  const Timing& getSimulatedTiming(const CostChange& change);
  double predictCycles(const CostChange& change, bool useSimulator);

  const profile::Profile& profile_;
  TimingOptions options_;
  MachineModel machine_;
  std::unique_ptr<TracedLaunch> tracedLaunch_;
};

}  // namespace warplint::timing
