// Estimates the time of the loop iterations that the simulation skips.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include "passes/timing/workload.h"

namespace warplint::timing {

/// Records each instruction's mean delay since the previous instruction of its warp. Only the
/// middle half of its executions count: the first run with cold caches, and the last overlap with
/// other code.
class SkippedIterations {
 public:
  SkippedIterations(llvm::ArrayRef<std::vector<TraceEvent>> traces, size_t instructionCount);

  void recordDelay(uint32_t instructionIndex, double delay);
  /// Returns, for each block, the cycles that its slowest warp would spend in skipped iterations.
  /// `warpCycles` is an upper bound on the total cycles of the simulated warps.
  [[nodiscard]] std::vector<double> estimateBlockCycles(uint32_t warpsPerBlock,
                                                        double warpCycles) const;

 private:
  struct DelayStats {
    double executionCount = 0;
    double recordedCount = 0;
    double meanDelay = 0;
  };

  llvm::ArrayRef<std::vector<TraceEvent>> traces_;
  std::vector<DelayStats> delays_;
};

}  // namespace warplint::timing
