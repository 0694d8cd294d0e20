// The predicted profile of one kernel launch: per-instruction counts, their totals by source line,
// occupancy and metrics.
#pragma once

#include "passes/arch/architecture.h"
#include "passes/arch/gpu.h"
#include "passes/arch/occupancy.h"
#include "passes/flow/kernel_context.h"
#include "passes/interpreter/interpret.h"
#include "passes/profile/named_metrics.h"

namespace warplint::profile {

/// The instructions that belong to one pipe or category.
struct InstructionUsage {
  /// The static count. `executed` is the dynamic count.
  uint32_t instructionCount = 0;
  ir::Count executed;
};

/// Totals over a set of instructions.
struct InstructionTotals {
  Counts counts;
  std::map<ir::Pipe, InstructionUsage> pipes;
  std::map<ir::Category, InstructionUsage> categories;
  /// For each register file, the maximum number of live registers at any of the instructions.
  flow::LiveCounts maxLiveRegisters{};
  std::vector<uint32_t> instructionIndices;
};

struct LineProfile {
  /// Totals of the instructions whose innermost inline frame is this line. Summed over all lines,
  /// they give the kernel's totals.
  InstructionTotals exclusive;
  /// Counts that also include the instructions inlined into this line.
  Counts inclusive;
};

struct Spills {
  /// Bytes per thread, summed over the spill instructions, as ptxas reports them.
  uint32_t storeBytes = 0;
  uint32_t loadBytes = 0;
  ir::Count executed;
};

struct Profile {
  /// The profiled kernel and its analyses.
  flow::KernelContext context;
  arch::Gpu gpu;
  ir::Launch launch;
  interpreter::RunStatus status;
  std::vector<InstructionCounts> instructions;
  /// Indexed by `RegisterFile`: the first instruction at which the number of live registers is at
  /// its maximum.
  std::array<uint32_t, flow::kRegisterFileCount> peakLiveIndices{};
  std::map<ir::SourceLine, LineProfile> lines;
  InstructionTotals total;
  /// Uncertainty that code outside the kernel, such as `printf`, adds to the totals.
  ir::Uncertainty externalUncertainty;
  /// True if the hardware issues some instructions more often than the profiler counts them.
  bool hasReplays = false;
  /// Executed instructions as the hardware counts them, including replays.
  ir::Count executed;
  arch::Occupancy occupancy;
  Spills spills;
  /// The metrics under their Nsight Compute names.
  std::vector<NamedMetric> metrics;
  /// The distinct opcodes that are missing from the opcode tables.
  std::vector<std::string> unmodeledOpcodes;

  void accumulateInstruction(InstructionTotals& totals, const ir::Kernel& kernel,
                             uint32_t instructionIndex) const;
  /// Returns the uncertainty of metrics that depend only on the block shape and the shared memory
  /// size.
  [[nodiscard]] ir::Uncertainty getOccupancyUncertainty() const;
};

/// Interprets the kernel of `context` and returns its profile. `launch` must be one that the CUDA
/// driver would accept.
Profile computeProfile(const flow::KernelContext& context, ir::Launch launch, const arch::Gpu& gpu,
                       const interpreter::ExecutionOptions& options = {});

/// Recomputes the per-line totals, kernel totals and metrics from the per-instruction counts.
void computeTotals(Profile& profile);

}  // namespace warplint::profile
