// The SASS opcode table. The entries of each opcode family are defined in the same file as its lift
// functions.
#pragma once

#include <span>
#include <string_view>

#include "passes/sass/instruction_lifter.h"

namespace warplint::sass {

struct Opcode {
  /// The mnemonics, separated by spaces. An opcode shares its entry with its variant for the
  /// uniform datapath.
  std::string_view mnemonics;
  ir::Category category;
  /// The kinds of the result operands. See the constructor of `InstructionLifter`.
  std::string_view resultKinds;
  /// Null if each argument is one register wide and the results are opaque.
  void (*liftFunction)(InstructionLifter&) = nullptr;
};

std::span<const Opcode> getIntegerOpcodes();
std::span<const Opcode> getFloatOpcodes();
std::span<const Opcode> getMatrixOpcodes();
std::span<const Opcode> getMemoryOpcodes();
std::span<const Opcode> getWarpOpcodes();
std::span<const Opcode> getControlOpcodes();

}  // namespace warplint::sass
