// Builds the operations of one instruction, with constant folding and algebraic simplification. A
// lifter therefore emits the general case, and `IMAD.MOV R1, RZ, RZ, R2` still becomes a single
// move.
#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include "passes/ir/operation.h"

namespace warplint::ir {

/// A 64-bit value as two 32-bit words.
struct WordPair {
  Operand low = kZero;
  Operand high = kZero;
};

class Builder {
 public:
  /// Appends an operation and returns its result, a new temporary. If the operation simplifies to
  /// an immediate or to one of its `sources`, returns that operand and appends nothing.
  Operand emitOp(Op op, std::span<const Operand> sources, Mode mode = {}, int32_t displacement = 0);
  Operand emitOp(Op op, std::initializer_list<Operand> sources, Mode mode = {},
                 int32_t displacement = 0) {
    return emitOp(op, std::span(sources.begin(), sources.size()), mode, displacement);
  }

  Operand emitAdd(Operand a, Operand b) { return emitOp(Op::Add, {a, b}); }
  Operand emitSub(Operand a, Operand b) { return emitOp(Op::Sub, {a, b}); }
  Operand emitMul(Operand a, Operand b) { return emitOp(Op::Mul, {a, b}); }
  Operand emitLogic(int truthTable, Operand a, Operand b = kZero, Operand c = kZero);
  Operand emitAnd(Operand a, Operand b) { return emitLogic(kLutA & kLutB, a, b); }
  Operand emitOr(Operand a, Operand b) { return emitLogic(kLutA | kLutB, a, b); }
  Operand emitNot(Operand a) { return emitLogic(~kLutA, a); }
  Operand emitSelect(Operand condition, Operand a, Operand b) {
    return emitOp(Op::Select, {condition, a, b});
  }
  /// Returns a predicate that is true if comparing `a` with `b` gives one of `outcomes`, a mask of
  /// `Outcome` bits.
  Operand emitCompare(int outcomes, Operand a, Operand b, Type type = Type::U32,
                      bool highWords = false);
  Operand emitCompare(int outcomes, WordPair a, WordPair b, bool signedOperands);
  WordPair emitSelect(Operand condition, WordPair a, WordPair b) {
    return {emitSelect(condition, a.low, b.low), emitSelect(condition, a.high, b.high)};
  }
  Operand emitIsNonzero(Operand a) { return emitCompare(kLess | kGreater, a, kZero); }
  Operand emitMin(Operand a, Operand b, Type type) {
    return emitSelect(emitCompare(kLess, a, b, type), a, b);
  }
  Operand emitMax(Operand a, Operand b, Type type) {
    return emitSelect(emitCompare(kLess, a, b, type), b, a);
  }
  Operand emitShiftLeft(Operand a, Operand shiftAmount) {
    return emitMul(a, emitOp(Op::PowerOfTwo, {shiftAmount}));
  }
  Operand emitShiftRight(Operand a, Operand shiftAmount, bool signedOperands = false) {
    return emitOp(signedOperands ? Op::ShiftRightSigned : Op::ShiftRight, {a, shiftAmount});
  }
  /// Returns the high word of `a` sign-extended to 64 bits.
  Operand emitSignWord(Operand a) { return emitOp(Op::MulHighSigned, {a, makeImmediate(1)}); }
  /// These return the high word of `value << shiftAmount` and the low word of `value >>
  /// shiftAmount` respectively. `shiftAmount` may be 32 or more.
  Operand emitFunnelShiftLeft(WordPair value, Operand shiftAmount);
  Operand emitFunnelShiftRight(WordPair value, Operand shiftAmount, bool signedOperands);
  /// Zero-extends or sign-extends the low `bitCount` bits of `a` to 32 bits.
  Operand emitExtend(Operand a, Operand bitCount, bool signedOperands);
  WordPair emitAdd(WordPair a, WordPair b);
  Operand emitSpecialRegister(SpecialRegister specialRegister) {
    return emitOp(Op::SpecialRegister, {}, {.detail = static_cast<uint8_t>(specialRegister)});
  }

  /// Records a write of `value` to `reg`, which takes effect at the end of the instruction. A write
  /// to an immediate (RZ, PT) is dropped.
  void writeRegister(Operand reg, Operand value);
  [[nodiscard]] bool hasWritten(Operand reg) const;

  /// Removes dead operations, appends the register writes and returns the operations. `liveOut`
  /// lists the temporaries that are read afterwards.
  std::vector<Operation> finishOperations(std::span<const Operand> liveOut);

 private:
  [[nodiscard]] bool tryCoalesceMove(Operand value, Operand reg, size_t writeIndex);

  std::vector<Operation> operations_;
  std::vector<std::pair<Operand, Operand>> writes_;
  uint32_t temporaryCount_ = 0;
};

}  // namespace warplint::ir
