// Groups the memory accesses of a source line and describes each group for the text report.
#pragma once

#include "analyzer/driver/analyze.h"

namespace warplint::report {

/// Memory instructions that have the same `description`.
struct AccessGroup {
  /// For example "global load of 4 B, stride 32,768 B".
  std::string description;
  ir::MemorySpace space = ir::MemorySpace::Global;
  /// Index of the first instruction in the group.
  uint32_t firstInstruction = 0;
  profile::InstructionCounts counts{};
  /// For example "16,777,216 sectors, ideal 2,097,152 (8.0x)". If the total cost is unknown, this
  /// is the cost per request.
  std::string cost{};
  ir::Uncertainty uncertainty{};
  /// Actual cost divided by ideal cost, if known.
  std::optional<double> costRatio{};
  /// Whether the group wastes enough memory traffic to be highlighted.
  bool isCostly = false;
};

/// Groups the global, shared and local memory accesses among `instructions`, which are indices into
/// `kernel`.
std::vector<AccessGroup> groupAccesses(const driver::AnalyzedKernel& kernel,
                                       const std::vector<uint32_t>& instructions);

}  // namespace warplint::report
