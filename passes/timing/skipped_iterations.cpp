#include "passes/timing/skipped_iterations.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::timing {

SkippedIterations::SkippedIterations(llvm::ArrayRef<std::vector<TraceEvent>> traces,
                                     size_t instructionCount)
    : traces_(traces), delays_(instructionCount) {
  for (const std::vector<TraceEvent>& trace : traces)
    for (const TraceEvent& event : trace) ++delays_[event.instruction].executionCount;
}

void SkippedIterations::recordDelay(uint32_t instructionIndex, double delay) {
  auto& [executionCount, recordedCount, meanDelay] = delays_[instructionIndex];
  const double middleWeight = std::min(recordedCount + 1, 0.75 * executionCount) -
                              std::max(recordedCount, 0.25 * executionCount);
  ++recordedCount;
  if (middleWeight > 0) meanDelay += delay * middleWeight / (0.5 * executionCount);
}

std::vector<double> SkippedIterations::estimateBlockCycles(uint32_t warpsPerBlock,
                                                           double warpCycles) const {
  // When warps starve, long delays can be overrepresented in the middle half, so limit the total to
  // `warpCycles`.
  double estimatedCycles = 1;
  for (const DelayStats& stats : delays_) estimatedCycles += stats.executionCount * stats.meanDelay;
  const double scale = std::min(warpCycles / estimatedCycles, 1.0);
  std::vector<double> blockCycles(traces_.size() / warpsPerBlock);
  for (const auto [warpIndex, trace] : llvm::enumerate(traces_)) {
    double cycles = 0;
    for (const TraceEvent& event : trace)
      cycles += (event.weight - 1) * delays_[event.instruction].meanDelay;
    blockCycles[warpIndex / warpsPerBlock] =
        std::max(blockCycles[warpIndex / warpsPerBlock], scale * cycles);
  }
  return blockCycles;
}

}  // namespace warplint::timing
