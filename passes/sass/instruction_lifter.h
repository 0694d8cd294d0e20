// The state for lifting one SASS instruction, shared by the lift functions of all opcode families.
//
// A lift function does two things: it sets the width of each argument that spans more than one
// register, and it emits the operations. Results that it does not set become opaque.
#pragma once

#include <optional>

#include "passes/ir/common_semantics.h"
#include "passes/ir/instruction.h"
#include "passes/sass/statement.h"

namespace warplint::sass {

class InstructionLifter {
 public:
  /// `resultKinds` describes the leading arguments that are results, with one letter each: `r` for
  /// a register and `p` for a predicate. Each of them is optional. `literal` is the immediate field
  /// of the instruction word.
  InstructionLifter(const Statement& statement, llvm::StringRef resultKinds, uint32_t literal,
                    ir::Instruction& instruction);

  const Statement& statement;
  ir::Instruction& instruction;
  ir::Builder builder;

  [[nodiscard]] bool hasModifier(llvm::StringRef modifier) const {
    return statement.hasModifier(modifier);
  }
  /// Returns the types that the modifiers name, in order.
  [[nodiscard]] llvm::SmallVector<ir::Type, 2> getTypes() const;
  /// Returns `U32` if the instruction has that modifier, and `S32` otherwise.
  [[nodiscard]] ir::Type getIntegerType() const {
    return hasModifier("U32") ? ir::Type::U32 : ir::Type::S32;
  }

  [[nodiscard]] size_t getSourceCount() const { return statement.arguments.size() - resultCount_; }
  /// Returns source `index`, or an integer zero if `index` is out of range.
  [[nodiscard]] const Argument& getSource(size_t index) const;
  /// Returns the index of the first source of the given `kind`, or `getSourceCount()` if there is
  /// none.
  [[nodiscard]] size_t findSource(Argument::Kind kind) const;

  /// Sets the number of consecutive registers in the result at `argumentIndex`, by default the
  /// first register result.
  void setResultWidth(unsigned wordCount, size_t argumentIndex = kRegisterResult);
  void setSourceWidth(size_t index, unsigned wordCount);
  /// These record registers that the instruction accesses but its text does not name.
  void addImplicitRead(ir::Operand firstRegister, unsigned wordCount = 1);
  void addImplicitWrite(ir::Operand reg);

  /// Returns word `wordIndex` of source `index`, ignoring its `-`, `~` and `|x|` modifiers.
  ir::Operand readRawWord(size_t index, unsigned wordIndex = 0);
  ir::Operand readInteger(size_t index);
  /// Reads source `index` as a 64-bit integer, and sets its width to two registers.
  ir::WordPair readIntegerPair(size_t index);
  ir::Operand readPredicate(size_t index);
  /// Reads source `index` as a 32-bit or 64-bit float. For `Type::F64`, sets its width to two
  /// registers.
  ir::WordPair readFloat(size_t index, ir::Type type);

  void setRegisterResult(ir::Operand value, unsigned wordIndex = 0);
  /// Writes a 64-bit result, and sets its width to two registers.
  void setPairResult(ir::WordPair value);
  void setPredicateResult(ir::Operand value, unsigned resultIndex = 0);
  /// Combines `comparison` with the predicate source `index`, using the instruction's AND, OR or
  /// XOR modifier.
  ir::Operand combineWithPredicate(ir::Operand comparison, size_t index);
  /// Sets the first predicate result from `comparison` and the second from its negation, each
  /// combined with the predicate source `index`.
  void setCompareResults(ir::Operand comparison, size_t index);
  /// Returns the mask of `Outcome` bits for a comparison modifier such as GEU, or `std::nullopt` if
  /// there is no such modifier.
  [[nodiscard]] std::optional<int> getCompareOutcomes() const;

  /// Fills in the instruction's reads, writes and operations.
  void finishInstruction();

 private:
  static constexpr size_t kRegisterResult = ~size_t{0};

  [[nodiscard]] std::optional<size_t> findResult(Argument::Kind kind, unsigned resultIndex) const;

  uint32_t literal_;
  size_t resultCount_ = 0;
  llvm::SmallVector<unsigned, 8> widths_;
};

/// Returns the register `wordCount` registers after `reg`. An immediate, such as RZ, is returned
/// unchanged.
constexpr ir::Operand offsetRegister(ir::Operand reg, unsigned wordCount) {
  return reg.isRegister() ? ir::Operand{reg.file, reg.index + wordCount} : reg;
}

}  // namespace warplint::sass
