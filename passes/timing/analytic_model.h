// Estimates the time of a launch without simulating the warp schedulers, from the cycles for which
// each unit is busy. It uses the simulator's machine model and cache model, but needs no SASS
// control bits. It treats the GPU as full, so the result is meaningful only as a ratio of two
// times.
#pragma once

#include "passes/timing/resource_usage.h"

namespace warplint::timing {

/// The requests of one instruction in a replay of the workload through the memory hierarchy.
struct ReplayedAccess {
  double executionCount = 0;
  /// Executions in which at least one lane accesses memory. The fields below are sums over them.
  double requestCount = 0;
  TrafficCounters traffic{};
  double constantPassCount = 0;
  /// The latency of the loads in an idle memory system.
  double latencyCycles = 0;
};

class AnalyticModel {
 public:
  /// The arguments must outlive the model.
  AnalyticModel(const profile::Profile& profile, const MachineModel& machine,
                const Workload& workload, const L2State& l2State);

  /// Returns the time with `change` applied, in cycles. The uncounted work of `uncountedSource` is
  /// added to the launch.
  [[nodiscard]] double estimateCycles(const CostChange& change,
                                      const CostChange& uncountedSource = {}) const;

  /// Derives `CostScale::l2` and `CostScale::dram` of `change` from `CostScale::sectors`.
  void deriveTrafficScales(CostChange& change) const;

 private:
  /// Consecutive global and local loads, for which a warp stalls once: at `firstConsumer`, the
  /// first instruction that reads one of their results.
  struct LoadGroup {
    std::vector<uint32_t> loads;
    uint32_t firstConsumer = 0;
  };

  void findLoadGroups();
  [[nodiscard]] std::vector<ReplayedAccess> replayRequests(const CostChange& change) const;
  [[nodiscard]] const std::vector<ReplayedAccess>& getUnchangedAccesses() const;
  [[nodiscard]] double estimateStallCycles(const std::vector<ReplayedAccess>& accesses) const;

  const profile::Profile& profile_;
  const ir::Kernel& kernel_;
  const MachineModel& machine_;
  const Workload& workload_;
  L2State l2State_;
  std::vector<LoadGroup> loadGroups_;
  /// The number of cache lines, and therefore of L2 queues, that the traced atomics use.
  double atomicLineCount_ = 1;
  mutable std::vector<ReplayedAccess> unchangedAccesses_;
};

/// Returns an upper estimate of the speedup of `change` from the profile's counts alone, without a
/// trace. It assumes that every saved cycle is on the critical path and every saved sector comes
/// from DRAM. Returns infinity if the counts do not limit the speedup.
double estimateMaxSpeedup(const profile::Profile& profile, const MachineModel& machine,
                          const CostChange& change);

}  // namespace warplint::timing
