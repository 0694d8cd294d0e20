// The dynamic counts of a launch for each instruction. They can be summed over source lines and
// kernels.
#pragma once

#include <optional>

#include "passes/interpreter/run_status.h"
#include "passes/ir/uncertainty.h"
#include "passes/memory/request.h"

namespace warplint::profile {

struct Counts {
  /// The number of executions by warps (`executed`), by active lanes (`threads`), and by active
  /// lanes whose guard predicate is true (`threadsPredicatedOn`).
  ir::Count executed;
  ir::Count threads;
  ir::Count threadsPredicatedOn;
  /// The number of branch executions, and the number of those at which the warp diverged.
  ir::Count branches;
  ir::Count divergentBranches;
  memory::PerMemoryCounter<ir::Count> memory{};

  bool operator==(const Counts&) const = default;

  Counts& operator+=(const Counts& other) {
    executed += other.executed;
    threads += other.threads;
    threadsPredicatedOn += other.threadsPredicatedOn;
    branches += other.branches;
    divergentBranches += other.divergentBranches;
    for (size_t counterIndex = 0; counterIndex < memory::kMemoryCounterCount; ++counterIndex)
      memory[counterIndex] += other.memory[counterIndex];
    return *this;
  }
};

/// The per-lane address pattern of an access in one address space.
struct AccessShape {
  ir::MemorySpace space = ir::MemorySpace::Global;
  /// The pattern of the request with the most active lanes and, among those, the highest cost.
  memory::LanePattern pattern;
  ir::Uncertainty uncertainty;
  /// True if other requests by the same lanes have a different pattern.
  bool patternVaries = false;
};

struct InstructionCounts : Counts {
  /// Uncertainty of the per-request cost, indexed by memory counter. It can be lower than the
  /// uncertainty of the number of requests.
  memory::PerMemoryCounter<ir::Uncertainty> costUncertainties{};
  /// One entry per accessed address space. A global-to-shared copy has two.
  std::vector<AccessShape> shapes;
};

struct LaunchCounts {
  interpreter::RunStatus status;
  std::vector<InstructionCounts> instructions;
  /// Uncertainty of the kernel's totals due to calls to external code, such as `printf`.
  ir::Uncertainty externalUncertainty;
  /// True if the hardware issues some instructions more often than the profiler counts them.
  bool hasReplays = false;
  /// The end offset, in bytes, of the highest shared-memory access observed.
  uint32_t sharedFootprint = 0;
};

}  // namespace warplint::profile
