// A cycle-level simulation of a workload on one SM. The warp schedulers follow the SASS control
// bits (stall counts and scoreboards), and stall when a pipe or a queue is full.
#pragma once

#include <map>

#include "passes/timing/memory_hierarchy.h"
#include "passes/timing/stall.h"

namespace warplint::timing {

/// The unit that must be free for an instruction to issue. Each scheduler has its own units, except
/// `Constant`, `Shared` and `Global`, which the SM shares.
enum class ExecutionUnit : uint8_t {
  None,
  Fma,
  Multiplier,
  Alu,
  Uniform,
  Fp64,
  Tensor,
  Xu,
  Constant,
  Shared,
  Global
};
constexpr size_t kExecutionUnitCount = static_cast<size_t>(ExecutionUnit::Global) + 1;

/// Returns the unit of `instruction` and the cycles for which one execution occupies it.
std::pair<ExecutionUnit, double> getUnitDemand(const ir::Instruction& instruction,
                                               const MachineModel& machine);

struct InstructionStats {
  double executionCount = 0;
  /// The cycles for which the instruction occupied its unit.
  double busyCycles = 0;
  /// Cycles of the warps whose next instruction was this one.
  StallCycles stalls{};
  /// Maps the index of a producer to the cycles that this instruction waited for its result.
  std::map<uint32_t, double> stallCyclesByProducer;
  TrafficCounters traffic{};
};

struct SimulationResult {
  double cycles = 0;
  /// The steady-state interval between block starts while the SM is full.
  double cyclesPerBlock = 0;
  /// For each block, the estimated cycles of its skipped loop iterations. Empty if none were
  /// skipped.
  std::vector<double> skippedCycles;
  std::vector<InstructionStats> instructions;
};

struct SimulationOptions {
  /// Only the first `blockCount` blocks of the workload are simulated.
  uint32_t blockCount = 1;
  L2State l2State{};
  CostChange costChange{};
};

SimulationResult simulateSm(const ir::Kernel& kernel, const profile::Profile& profile,
                            const MachineModel& machine, const Workload& workload,
                            const SimulationOptions& options);

}  // namespace warplint::timing
