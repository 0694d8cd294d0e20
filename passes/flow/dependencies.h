// Def-use chains: which writes of a register may reach which reads, across branches, loops and
// calls.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <set>

#include "passes/flow/cfg.h"

namespace warplint::flow {

/// The instructions that one instruction is connected to through the register `reg`, as indices in
/// ascending order.
struct DependencyEdges {
  ir::Operand reg;
  std::vector<uint32_t> instructions;
};

/// The indices of the instructions that read and write one register, in ascending order.
struct RegisterAccesses {
  std::vector<uint32_t> reads;
  std::vector<uint32_t> writes;
};

struct Dependencies {
  /// Use-def chains: for each instruction and each register that it reads, the writes that may
  /// reach that read.
  std::vector<std::vector<DependencyEdges>> producers;
  /// Def-use chains: for each instruction and each register that it writes, the reads that the
  /// write may reach.
  std::vector<std::vector<DependencyEdges>> consumers;
  std::map<ir::Operand, RegisterAccesses> accesses;
};

Dependencies findDependencies(const ir::Kernel& kernel, const Cfg& cfg);

struct AddressTrace {
  /// The indices of the instructions that satisfied `isOrigin`, where the slice stopped.
  std::vector<uint32_t> origins;
  /// The indices of all instructions in the slice, including `origins`.
  std::set<uint32_t> sliceInstructions;
};

/// Computes the backward slice, through general registers, of the address of the memory instruction
/// at `accessIndex`. The slice stops at instructions that satisfy `isOrigin`.
AddressTrace traceAddress(const ir::Kernel& kernel, const Dependencies& dependencies,
                          uint32_t accessIndex,
                          llvm::function_ref<bool(const ir::Instruction&)> isOrigin);

}  // namespace warplint::flow
