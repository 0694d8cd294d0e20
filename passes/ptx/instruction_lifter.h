// The state for lifting one PTX instruction, and the PTX opcode table.
//
// A value of up to 64 bits is a pair of words; the high word is unused if the value has at most 32
// bits. Results that an opcode's lift function does not set become opaque.
#pragma once

#include <span>

#include "passes/ir/common_semantics.h"
#include "passes/ptx/kernel_layout.h"

namespace warplint::ptx {

struct ValueType {
  llvm::StringRef name = "b32";
  unsigned bits = 32;

  [[nodiscard]] bool isSigned() const { return name.starts_with("s"); }
  [[nodiscard]] bool isWide() const { return bits == 64; }
  /// Returns whether this is a predicate or a scalar integer of at most 64 bits. Packed types are
  /// excluded.
  [[nodiscard]] bool isInteger() const {
    return name == "pred" ||
           (name.find_first_not_of("bus0123456789") == llvm::StringRef::npos && bits <= 64);
  }
  [[nodiscard]] bool isFloat() const { return name == "f32" || name == "f64"; }
  /// Returns the corresponding IR type, or `std::nullopt` if the IR has none.
  [[nodiscard]] std::optional<ir::Type> toIrType() const;
};

class InstructionLifter {
 public:
  InstructionLifter(const Statement& statement, KernelLayout& layout, ir::Instruction& instruction);

  const Statement& statement;
  KernelLayout& layout;
  ir::Instruction& instruction;
  ir::Builder builder;
  /// Whether the first argument is a destination.
  bool hasResult = true;

  /// Ignores `::` qualifiers, so "shared::cta" matches "shared".
  [[nodiscard]] bool hasModifier(llvm::StringRef modifier) const {
    return findModifier({modifier}) >= 0;
  }
  /// Returns the index in `choices` of the first modifier that occurs in `choices`, or -1.
  [[nodiscard]] int findModifier(std::initializer_list<llvm::StringRef> choices) const;
  /// These return the first and the last type modifier. They differ in instructions such as `cvt`.
  [[nodiscard]] ValueType getType() const { return types_.front(); }
  [[nodiscard]] ValueType getSourceType() const { return types_.back(); }

  /// Returns argument `index`, or an integer zero if `index` is out of range.
  [[nodiscard]] const Argument& getArgument(size_t index) const;
  /// Returns the elements of argument `index` if it is a list, and otherwise the argument itself.
  [[nodiscard]] llvm::ArrayRef<Argument> getElements(size_t index) const;

  /// Reads `argument` as a value of `type`. An integer narrower than 32 bits is extended to a word.
  ir::WordPair readArgument(const Argument& argument, ValueType type);
  ir::WordPair readPair(size_t index) { return readArgument(getArgument(index), getSourceType()); }
  ir::Operand readWord(size_t index) { return readArgument(getArgument(index), {}).low; }
  ir::Operand readPredicate(size_t index) {
    return readArgument(getArgument(index), {"pred", 1}).low;
  }
  /// Returns the register for word `wordIndex` of `variable`, and adds it to the instruction's
  /// reads.
  ir::Operand readRegister(uint32_t variable, unsigned wordIndex);
  ir::Operand readDriverConstant(uint32_t offset) {
    return ir::emitConstantLoad(builder, 0, ir::makeImmediate(offset), 4, false);
  }

  void writeArgument(const Argument& argument, ir::WordPair value);
  void writeRegister(ir::Operand reg, ir::Operand value);
  void setResult(ir::WordPair value) { writeArgument(getArgument(0), value); }
  void setResult(ir::Operand value) { setResult(ir::WordPair{value}); }
  /// Writes a destination of the form `d|p`, or `d` alone.
  void setResult(ir::ValueAndPredicate valueAndPredicate);

  /// Fills in the instruction's reads, writes and operations.
  void finishInstruction();

 private:
  ir::Operand readSpecialRegister(llvm::StringRef name);
  ir::WordPair emitVariableAddress(const Argument& variable);
  void recordRegisterAccesses(const Argument& argument, bool written);

  llvm::SmallVector<ValueType, 2> types_;
};

struct Opcode {
  /// The mnemonics, separated by spaces.
  std::string_view mnemonics;
  ir::Category category;
  /// Null if the first argument is an opaque result and there is nothing else to model.
  void (*liftFunction)(InstructionLifter&) = nullptr;
  /// The `Instruction::expansionFactor` for 32-bit operands.
  uint8_t expansionFactor = 1;
};

/// The lift function for an opcode that writes no register and does not affect any counter.
inline void liftWithoutResult(InstructionLifter& lifter) { lifter.hasResult = false; }

std::span<const Opcode> getIntegerOpcodes();
std::span<const Opcode> getFloatOpcodes();
std::span<const Opcode> getMemoryOpcodes();
std::span<const Opcode> getControlOpcodes();

/// Compares the two floating-point sources, and returns a predicate that is true if the outcome is
/// in the mask `outcomes`. Returns `std::nullopt` if the source type is neither f32 nor f64.
std::optional<ir::Operand> emitFloatCompare(InstructionLifter& lifter, int outcomes);

}  // namespace warplint::ptx
