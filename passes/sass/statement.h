// The parsed form of one line of disassembly, such as `@!P3 LDG.E.64 R16, desc[UR6][R2.64+0x10]`.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <initializer_list>

#include "passes/ir/operation.h"

namespace warplint::sass {

struct Argument {
  enum class Kind : uint8_t {
    Register,   ///< R4, UR4; RZ is an immediate zero.
    Predicate,  ///< P0, UP0; PT is an immediate true.
    Integer,    ///< 0x10
    /// 0.5, +INF. The text may be rounded; the exact bits are in the instruction word.
    Float,
    Constant,    ///< c[0x0][R2+0x10]
    Address,     ///< desc[UR6][R2.64+UR4+0x10]
    Descriptor,  ///< gdesc[UR8], desc[UR8]
    Name,        ///< SR_TID.X, B0, PR, 2D
  };

  Kind kind = Kind::Name;
  bool negated = false;
  /// Whether a register has the prefix `~`, or a predicate the prefix `!`.
  bool inverted = false;
  bool absolute = false;
  /// The register. For an address or a constant, the first register in its offset expression.
  ir::Operand reg = ir::kZero;
  /// For an address: its second register, which is uniform, and its descriptor register.
  ir::Operand uniformRegister = ir::kZero;
  ir::Operand descriptor = ir::kZero;
  /// The value of an integer, or the displacement of an address or a constant.
  int64_t value = 0;
  uint8_t bank = 0;
  /// The text after `reg` and a dot ("64", "H1_H1"), or the full text of a `Name`.
  llvm::StringRef suffix;
};

/// A parsed instruction. Its `StringRef` members point into the parsed text.
struct Statement {
  Argument guard{.kind = Argument::Kind::Predicate, .reg = ir::kTrue, .suffix = {}};
  llvm::StringRef opcode;
  llvm::SmallVector<llvm::StringRef, 6> modifiers;
  llvm::SmallVector<Argument, 8> arguments;

  [[nodiscard]] bool hasModifier(llvm::StringRef modifier) const;
  /// Returns the index in `choices` of the first modifier that occurs in `choices`, or -1.
  [[nodiscard]] int findModifier(std::initializer_list<llvm::StringRef> choices) const;
};

/// Parses one line of disassembly. It never fails: an unrecognized operand becomes a `Kind::Name`.
Statement parseStatement(llvm::StringRef text);

}  // namespace warplint::sass
