#include "passes/sass/instruction_lifter.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::sass {

using ir::kLutA;
using ir::kLutB;
using ir::makeImmediate;
using ir::Operand;
using ir::Type;
using ir::WordPair;

namespace {

using Kind = Argument::Kind;

constexpr Operand kSignBit = makeImmediate(1U << 31);

void addUniqueRegisters(std::vector<Operand>& registers, Operand firstRegister,
                        unsigned wordCount) {
  for (unsigned wordIndex = 0; wordIndex < wordCount && firstRegister.isRegister(); ++wordIndex)
    if (!llvm::is_contained(registers, offsetRegister(firstRegister, wordIndex)))
      registers.push_back(offsetRegister(firstRegister, wordIndex));
}

}  // namespace

InstructionLifter::InstructionLifter(const Statement& statement, llvm::StringRef resultKinds,
                                     uint32_t literal, ir::Instruction& instruction)
    : statement(statement),
      instruction(instruction),
      literal_(literal),
      widths_(statement.arguments.size(), 1) {
  for (const char letter : resultKinds)
    if (resultCount_ < statement.arguments.size() &&
        statement.arguments[resultCount_].kind ==
            (letter == 'p' ? Kind::Predicate : Kind::Register))
      ++resultCount_;
}

llvm::SmallVector<Type, 2> InstructionLifter::getTypes() const {
  constexpr std::array<llvm::StringRef, 12> kTypeNames{"U8",  "S8",  "U16", "S16",  "U32", "S32",
                                                       "U64", "S64", "F16", "BF16", "F32", "F64"};
  llvm::SmallVector<Type, 2> result;
  for (const llvm::StringRef modifier : statement.modifiers)
    if (const auto* found = llvm::find(kTypeNames, modifier); found != kTypeNames.end())
      result.push_back(static_cast<Type>(found - kTypeNames.begin()));
  return result;
}

const Argument& InstructionLifter::getSource(size_t index) const {
  static const Argument kZeroArgument{.kind = Kind::Integer, .suffix = {}};
  return index < getSourceCount() ? statement.arguments[resultCount_ + index] : kZeroArgument;
}

size_t InstructionLifter::findSource(Kind kind) const {
  size_t index = 0;
  while (index < getSourceCount() && getSource(index).kind != kind) ++index;
  return index;
}

std::optional<size_t> InstructionLifter::findResult(Kind kind, unsigned resultIndex) const {
  for (size_t i = 0; i < resultCount_; ++i)
    if (statement.arguments[i].kind == kind && resultIndex-- == 0) return i;
  return std::nullopt;
}

void InstructionLifter::setResultWidth(unsigned wordCount, size_t argumentIndex) {
  if (argumentIndex == kRegisterResult)
    argumentIndex = findResult(Kind::Register, 0).value_or(resultCount_);
  if (argumentIndex < resultCount_) widths_[argumentIndex] = wordCount;
}

void InstructionLifter::setSourceWidth(size_t index, unsigned wordCount) {
  if (index < getSourceCount()) widths_[resultCount_ + index] = wordCount;
}

void InstructionLifter::addImplicitRead(Operand firstRegister, unsigned wordCount) {
  addUniqueRegisters(instruction.reads, firstRegister, wordCount);
}

void InstructionLifter::addImplicitWrite(Operand reg) {
  addUniqueRegisters(instruction.writes, reg, 1);
}

Operand InstructionLifter::readRawWord(size_t index, unsigned wordIndex) {
  const Argument& argument = getSource(index);
  switch (argument.kind) {
    case Kind::Register:
    case Kind::Predicate:
    case Kind::Address: return offsetRegister(argument.reg, wordIndex);
    case Kind::Integer:
      return makeImmediate(static_cast<uint32_t>(argument.value >> (32 * wordIndex)));
    case Kind::Float: return makeImmediate(literal_);
    case Kind::Constant: {
      const Operand offset = makeImmediate(static_cast<uint32_t>(argument.value) + 4 * wordIndex);
      return builder.emitOp(ir::Op::Constant, {builder.emitAdd(argument.reg, offset)},
                            {.detail = argument.bank});
    }
    default: return builder.emitOp(ir::Op::Opaque, {});
  }
}

Operand InstructionLifter::readInteger(size_t index) {
  // `-1 - x` equals `~x`, but unlike `Op::Logic` it keeps the value affine.
  if (getSource(index).inverted) return builder.emitSub(ir::kTrue, readRawWord(index));
  return getSource(index).negated ? builder.emitSub(ir::kZero, readRawWord(index))
                                  : readRawWord(index);
}

WordPair InstructionLifter::readIntegerPair(size_t index) {
  setSourceWidth(index, 2);
  const WordPair value{readRawWord(index), readRawWord(index, 1)};
  if (!getSource(index).negated && !getSource(index).inverted) return value;
  const WordPair complement{builder.emitSub(ir::kTrue, value.low),
                            builder.emitSub(ir::kTrue, value.high)};
  return getSource(index).negated ? builder.emitAdd(complement, WordPair{makeImmediate(1)})
                                  : complement;
}

Operand InstructionLifter::readPredicate(size_t index) {
  return getSource(index).inverted ? builder.emitNot(readRawWord(index)) : readRawWord(index);
}

WordPair InstructionLifter::readFloat(size_t index, Type type) {
  const Argument& argument = getSource(index);
  const bool wide = type == Type::F64;
  if (wide) setSourceWidth(index, 2);
  Operand signWord = readRawWord(index, wide ? 1 : 0);
  if (argument.absolute) signWord = builder.emitLogic(kLutA & ~kLutB, signWord, kSignBit);
  if (argument.negated) signWord = builder.emitLogic(kLutA ^ kLutB, signWord, kSignBit);
  if (!wide) return {signWord};
  return {argument.kind == Kind::Float ? ir::kZero : readRawWord(index), signWord};
}

void InstructionLifter::setRegisterResult(Operand value, unsigned wordIndex) {
  if (const auto argumentIndex = findResult(Kind::Register, 0))
    builder.writeRegister(offsetRegister(statement.arguments[*argumentIndex].reg, wordIndex),
                          value);
}

void InstructionLifter::setPairResult(WordPair value) {
  setResultWidth(2);
  setRegisterResult(value.low);
  setRegisterResult(value.high, 1);
}

void InstructionLifter::setPredicateResult(Operand value, unsigned resultIndex) {
  if (const auto argumentIndex = findResult(Kind::Predicate, resultIndex))
    builder.writeRegister(statement.arguments[*argumentIndex].reg, value);
}

Operand InstructionLifter::combineWithPredicate(Operand comparison, size_t index) {
  const int truthTable = hasModifier("OR")    ? kLutA | kLutB
                         : hasModifier("XOR") ? kLutA ^ kLutB
                                              : kLutA & kLutB;
  return builder.emitLogic(truthTable, comparison, readPredicate(index));
}

void InstructionLifter::setCompareResults(Operand comparison, size_t index) {
  setPredicateResult(combineWithPredicate(comparison, index));
  setPredicateResult(combineWithPredicate(builder.emitNot(comparison), index), 1);
}

std::optional<int> InstructionLifter::getCompareOutcomes() const {
  // The index of each modifier in this list is its mask of `Outcome` bits.
  const int outcomeMask =
      statement.findModifier({"F", "LT", "EQ", "LE", "GT", "NE", "GE", "NUM", "NAN", "LTU", "EQU",
                              "LEU", "GTU", "NEU", "GEU", "T"});
  return outcomeMask < 0 ? std::nullopt : std::optional(outcomeMask);
}

void InstructionLifter::finishInstruction() {
  for (size_t i = 0; i < statement.arguments.size(); ++i) {
    const Argument& argument = statement.arguments[i];
    addUniqueRegisters(i < resultCount_ ? instruction.writes : instruction.reads, argument.reg,
                       argument.kind == Kind::Constant ? 1 : widths_[i]);
    addImplicitRead(argument.uniformRegister);
    addImplicitRead(argument.descriptor, 2);
  }
  for (const Operand reg : instruction.writes)
    if (!builder.hasWritten(reg)) builder.writeRegister(reg, builder.emitOp(ir::Op::Opaque, {}));
  instruction.guard = statement.guard.reg;
  instruction.guardNegated = statement.guard.inverted;
  addImplicitRead(instruction.guard);
  instruction.operations = builder.finishOperations(instruction.getLiveOutOperands());
}

}  // namespace warplint::sass
