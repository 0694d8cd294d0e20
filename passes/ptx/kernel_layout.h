// Assigns storage to the variables of one PTX kernel. Virtual registers and call parameters get
// numbered registers; other variables get an offset in their state space, as ptxas would assign it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "passes/ptx/module.h"

namespace warplint::ptx {

/// The constant banks that hold `__constant__` variables and the addresses of global variables.
constexpr uint8_t kUserBank = 3;
constexpr uint8_t kAddressBank = 4;

class KernelLayout {
 public:
  /// `functions` lists the kernel, followed by all functions that it calls. Fills in the
  /// parameters, constant banks and resources of `kernel`.
  KernelLayout(const Module& module, llvm::ArrayRef<const Function*> functions, ir::Kernel& kernel);

  const Module& module;
  ir::Kernel& kernel;
  /// The index of the first instruction of the function being lifted, and of each function that it
  /// may call.
  uint32_t currentFunctionStart = 0;
  std::map<const Function*, uint32_t> functionStarts;
  /// Maps each register variable that holds the address of a kernel parameter to that parameter's
  /// offset in constant bank 0.
  llvm::DenseMap<uint32_t, uint32_t> parameterAddresses;

  /// Returns whether `variable` is a register or a call parameter, as opposed to a variable in
  /// memory.
  [[nodiscard]] bool isInRegisters(uint32_t variable) const { return !offsets_.contains(variable); }
  /// Returns the offset of `variable` in its state space. For a global variable, returns the offset
  /// of its address in `kAddressBank`.
  [[nodiscard]] uint32_t getOffset(uint32_t variable) const { return offsets_.lookup(variable); }
  [[nodiscard]] unsigned getWordCount(uint32_t variable) const;
  /// Returns the register that holds word `wordIndex` of `variable`, allocating it on first use.
  /// Returns `kZero` if `wordIndex` is out of range.
  ir::Operand getRegister(uint32_t variable, unsigned wordIndex);
  /// Makes subsequent uses of `variable` refer to the registers of `target`.
  void addAlias(uint32_t variable, uint32_t target);
  /// The carry flag of `add.cc`.
  static constexpr ir::Operand kCarryFlag{ir::RegisterFile::Predicate, 0};

 private:
  void allocateVariables(const Argument& argument);

  llvm::DenseMap<uint32_t, uint32_t> offsets_;
  llvm::DenseMap<uint32_t, uint32_t> aliases_;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, ir::Operand> registers_;
  /// The number of bytes allocated so far, indexed by `StateSpace`.
  std::array<uint64_t, 6> allocatedBytes_{};
  std::vector<uint32_t> dynamicSharedVariables_;
  ir::ConstantBank addressBank_;
  uint32_t nextPredicateIndex_ = 1;
  /// Numbering starts at 2 because R0 and R1 have special meanings in machine code.
  uint32_t nextGeneralIndex_ = 2;
};

}  // namespace warplint::ptx
