// The work of a launch on each unit of the GPU, and the cycles that the units need for it.
#pragma once

#include "passes/timing/sm_simulator.h"

namespace warplint::timing {

/// All values are totals of the whole GPU.
struct ResourceUsage {
  double issuedCount = 0;
  /// Indexed by `ExecutionUnit`.
  std::array<double, kExecutionUnitCount> unitCycles{};
  TrafficCounters traffic{};

  void addTraffic(const TrafficCounters& counters, double factor);
  /// Returns the cycles that each unit would need if it were the only constraint and the work were
  /// spread over all SMs. The keys are "issue", the name of each pipe, "l1", "l2" and "dram".
  [[nodiscard]] std::map<std::string, double> computeBusyCycles(const MachineModel& machine) const;
};

}  // namespace warplint::timing
