// Liveness analysis: which registers hold a value that may still be read. A predicated write does
// not kill a value, because some lanes may keep the old one.
#pragma once

#include <llvm/ADT/BitVector.h>

#include <array>

#include "passes/flow/cfg.h"

namespace warplint::flow {

constexpr size_t kRegisterFileCount = 4;

/// Maps the registers of a kernel to dense indices from zero, one register file after another.
class RegisterNumbering {
 public:
  explicit RegisterNumbering(const ir::Kernel& kernel);

  [[nodiscard]] uint32_t size() const { return fileStartIndices_.back(); }
  [[nodiscard]] uint32_t getRegisterCount(ir::RegisterFile file) const {
    return fileStartIndices_[static_cast<size_t>(file) + 1] -
           fileStartIndices_[static_cast<size_t>(file)];
  }
  [[nodiscard]] uint32_t operator()(ir::Operand reg) const {
    return fileStartIndices_[static_cast<size_t>(reg.file)] + reg.index;
  }
  [[nodiscard]] ir::Operand getRegister(uint32_t registerIndex) const;

 private:
  std::array<uint32_t, kRegisterFileCount + 1> fileStartIndices_{};
};

/// Returns the set of registers that are live on entry to each basic block, following the edges of
/// `graph`.
std::vector<llvm::BitVector> computeLiveIn(const ir::Kernel& kernel, const Cfg& cfg,
                                           const ir::Graph& graph,
                                           const RegisterNumbering& numbering);

/// Numbers of live registers, indexed by `RegisterFile`.
using LiveCounts = std::array<uint32_t, kRegisterFileCount>;

/// Returns the live register counts of each instruction as the profiler defines them: the registers
/// that are live before the instruction, plus those that it writes.
///
/// The profiler analyzes each function separately. The stack pointer R1 is always live; a call
/// reads R0 and overwrites the caller-saved registers; a return reads all other general registers.
std::vector<LiveCounts> countLiveRegisters(const ir::Kernel& kernel, const Cfg& cfg);

}  // namespace warplint::flow
