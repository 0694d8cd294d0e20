// Lifts PTX integer arithmetic, logic, comparisons and moves.
#include "passes/ptx/instruction_lifter.h"

namespace warplint::ptx {

using ir::Builder;
using ir::Category;
using ir::kLess;
using ir::kLutA;
using ir::kLutB;
using ir::kTrue;
using ir::kZero;
using ir::makeImmediate;
using ir::Op;
using ir::Operand;
using ir::Type;
using ir::WordPair;

namespace {

using Kind = Argument::Kind;

constexpr Operand kWordBits = makeImmediate(32);

/// Calls `liftFunction` for scalar integer types. Saturating and packed arithmetic has opaque
/// results.
template <void (*liftFunction)(InstructionLifter&)>
void liftIfInteger(InstructionLifter& lifter) {
  if (lifter.getType().isInteger() && !lifter.hasModifier("sat") && !lifter.hasModifier("relu"))
    liftFunction(lifter);
}

WordPair emitComplement(Builder& b, WordPair a) {
  return {b.emitSub(kTrue, a.low), b.emitSub(kTrue, a.high)};
}

WordPair emitSubtract(Builder& b, WordPair a, WordPair c) {
  const Operand borrow = b.emitNot(b.emitOp(Op::NoBorrow, {a.low, c.low}));
  return {b.emitSub(a.low, c.low),
          b.emitAdd(b.emitOp(Op::Sub, {a.high, c.high}, {.high = true}), borrow)};
}

Operand emitMulHigh(Builder& b, Operand x, Operand y, bool signedOperands = false) {
  return b.emitOp(signedOperands ? Op::MulHighSigned : Op::MulHighUnsigned, {x, y});
}

WordPair emitMulWide(Builder& b, Operand x, Operand y, bool signedOperands = false) {
  return {b.emitMul(x, y), emitMulHigh(b, x, y, signedOperands)};
}

WordPair emitMulLow(Builder& b, WordPair x, WordPair y) {
  const WordPair low = emitMulWide(b, x.low, y.low);
  const Operand lowTimesHigh = b.emitMul(x.low, y.high);
  const Operand crossTerms = b.emitAdd(lowTimesHigh, b.emitMul(x.high, y.low));
  return {low.low, b.emitAdd(low.high, crossTerms)};
}

WordPair emitMulHigh(Builder& b, WordPair x, WordPair y, bool signedOperands) {
  const Operand carry = emitMulHigh(b, x.low, y.low);
  const WordPair firstPartial = b.emitAdd(emitMulWide(b, x.high, y.low), WordPair{carry});
  const WordPair secondPartial =
      b.emitAdd(emitMulWide(b, x.low, y.high), WordPair{firstPartial.low});
  WordPair result =
      b.emitAdd(b.emitAdd(emitMulWide(b, x.high, y.high), WordPair{firstPartial.high}),
                WordPair{secondPartial.high});
  for (const auto& [factor, otherFactor] : {std::pair(x, y), std::pair(y, x)})
    if (signedOperands)
      result = emitSubtract(b, result,
                            b.emitSelect(b.emitCompare(kLess, factor.high, kZero, Type::S32),
                                         otherFactor, WordPair{}));
  return result;
}

/// `add.cc` and `addc` propagate a carry through the carry flag; `sub.cc` and `subc` propagate a
/// borrow through it.
template <bool isSubtraction>
void liftAddSub(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  const bool hasCarryIn = lifter.statement.opcode.ends_with("c");
  if (hasCarryIn) lifter.instruction.reads.push_back(KernelLayout::kCarryFlag);
  const WordPair carryIn{hasCarryIn ? b.emitSub(kZero, KernelLayout::kCarryFlag) : kZero};
  const WordPair result = isSubtraction ? emitSubtract(b, emitSubtract(b, x, y), carryIn)
                                        : b.emitAdd(b.emitAdd(x, y), carryIn);
  lifter.setResult(result);
  if (!lifter.hasModifier("cc")) return;
  const auto emitCarryCompare = [&](int outcomes) {
    const WordPair lhs = isSubtraction ? x : result;
    const WordPair rhs = isSubtraction ? y : x;
    return lifter.getType().isWide() ? b.emitCompare(outcomes, lhs, rhs, false)
                                     : b.emitCompare(outcomes, lhs.low, rhs.low);
  };
  const Operand isLess = emitCarryCompare(kLess);
  lifter.writeRegister(KernelLayout::kCarryFlag,
                       hasCarryIn ? b.emitSelect(KernelLayout::kCarryFlag,
                                                 emitCarryCompare(kLess | ir::kEqual), isLess)
                                  : isLess);
}

void setProductPart(InstructionLifter& lifter) {
  lifter.instruction.productPart = lifter.hasModifier("wide") ? ir::ProductPart::Wide
                                   : lifter.hasModifier("hi") ? ir::ProductPart::High
                                                              : ir::ProductPart::Low;
}

WordPair emitProduct(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const ValueType type = lifter.getType();
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  if (type.isWide())
    return lifter.hasModifier("hi") ? emitMulHigh(b, x, y, type.isSigned()) : emitMulLow(b, x, y);
  const WordPair fullProduct = emitMulWide(b, x.low, y.low, type.isSigned());
  if (!lifter.hasModifier("hi")) return fullProduct;
  return {type.bits == 32 ? fullProduct.high
                          : b.emitShiftRight(fullProduct.low, makeImmediate(type.bits))};
}

void liftMul(InstructionLifter& lifter) {
  setProductPart(lifter);
  lifter.setResult(emitProduct(lifter));
}

/// The result of `madc` and the carry flag that `.cc` writes are opaque.
void liftMad(InstructionLifter& lifter) {
  setProductPart(lifter);
  if (lifter.hasModifier("cc")) lifter.instruction.writes.push_back(KernelLayout::kCarryFlag);
  if (lifter.statement.opcode == "madc") {
    lifter.instruction.reads.push_back(KernelLayout::kCarryFlag);
    return;
  }
  const WordPair product = emitProduct(lifter);
  lifter.setResult(
      lifter.builder.emitAdd(product, lifter.readArgument(lifter.getArgument(3), {"b64", 64})));
}

/// Emits the division sequence that machine code uses: a floating-point reciprocal, one
/// Newton-Raphson step and two corrections. Returns the quotient in `low` and the remainder in
/// `high`.
WordPair emitUnsignedDivRem(Builder& b, Operand dividend, Operand divisor) {
  constexpr ir::Mode kFloatMode{.from = Type::F32, .to = Type::F32};
  const Operand floatDivisor =
      b.emitOp(Op::Convert, {divisor}, {.to = Type::F32, .rounding = ir::Rounding::Up});
  const Operand scaledReciprocal =
      b.emitAdd(b.emitOp(Op::Reciprocal, {floatDivisor}, kFloatMode), makeImmediate(0xffffffe));
  const Operand estimate =
      b.emitOp(Op::Convert, {scaledReciprocal},
               {.from = Type::F32, .rounding = ir::Rounding::Zero, .flushDenormals = true});
  const Operand reciprocal =
      b.emitAdd(estimate, emitMulHigh(b, estimate, b.emitMul(b.emitSub(kZero, divisor), estimate)));
  Operand quotient = emitMulHigh(b, reciprocal, dividend);
  Operand remainder = b.emitSub(dividend, b.emitMul(quotient, divisor));
  for (int correction = 0; correction < 2; ++correction) {
    const Operand needsCorrection = b.emitCompare(ir::kGreater | ir::kEqual, remainder, divisor);
    remainder = b.emitSelect(needsCorrection, b.emitSub(remainder, divisor), remainder);
    quotient = b.emitSelect(needsCorrection, b.emitAdd(quotient, makeImmediate(1)), quotient);
  }
  return {quotient, remainder};
}

/// A 64-bit division is computed only if both operands fit in 32 bits. Otherwise its result is
/// opaque.
void liftDivRem(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  const bool isDivision = lifter.statement.opcode == "div";
  const bool signedOperands = lifter.getType().isSigned() && !lifter.getType().isWide();
  lifter.instruction.startsIntegerDivision = !y.low.isImmediate();
  if (y.low.isImmediate()) lifter.instruction.expansionFactor = 4;
  const Operand dividend = signedOperands ? ir::emitAbs(b, x.low) : x.low;
  const WordPair quotientAndRemainder =
      emitUnsignedDivRem(b, dividend, signedOperands ? ir::emitAbs(b, y.low) : y.low);
  const Operand unsignedResult = isDivision ? quotientAndRemainder.low : quotientAndRemainder.high;
  if (lifter.getType().isWide()) {
    const Operand exceeds32Bits = b.emitIsNonzero(b.emitOr(x.high, y.high));
    const Operand unknown = b.emitOp(Op::Opaque, {});
    return lifter.setResult(
        b.emitSelect(exceeds32Bits, WordPair{unknown, unknown}, WordPair{unsignedResult}));
  }
  const Operand isNegative =
      !signedOperands
          ? kZero
          : b.emitCompare(kLess, isDivision ? b.emitLogic(kLutA ^ kLutB, x.low, y.low) : x.low,
                          kZero, Type::S32);
  lifter.setResult(b.emitSelect(isNegative, b.emitSub(kZero, unsignedResult), unsignedResult));
}

Operand emitIntegerCompare(InstructionLifter& lifter, int outcomes, WordPair x, WordPair y) {
  const ValueType type = lifter.getSourceType();
  return type.isWide() ? lifter.builder.emitCompare(outcomes, x, y, type.isSigned())
                       : lifter.builder.emitCompare(outcomes, x.low, y.low,
                                                    type.isSigned() ? Type::S32 : Type::U32);
}

void liftNeg(InstructionLifter& lifter) {
  lifter.setResult(lifter.builder.emitAdd(emitComplement(lifter.builder, lifter.readPair(1)),
                                          WordPair{makeImmediate(1)}));
}

void liftAbs(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const Operand isNegative = emitIntegerCompare(lifter, kLess, x, {});
  lifter.setResult(lifter.builder.emitSelect(isNegative, emitSubtract(lifter.builder, {}, x), x));
}

template <ir::Outcome outcome>
void liftMinMax(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  lifter.setResult(lifter.builder.emitSelect(emitIntegerCompare(lifter, outcome, x, y), x, y));
}

void liftSad(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  const Operand isLess = emitIntegerCompare(lifter, kLess, x, y);
  const WordPair yMinusX = emitSubtract(lifter.builder, y, x);
  const WordPair difference =
      lifter.builder.emitSelect(isLess, yMinusX, emitSubtract(lifter.builder, x, y));
  lifter.setResult(lifter.builder.emitAdd(difference, lifter.readPair(3)));
}

template <int truthTable>
void liftLogic(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const WordPair y = lifter.readPair(2);
  lifter.setResult(WordPair{lifter.builder.emitLogic(truthTable, x.low, y.low),
                            lifter.builder.emitLogic(truthTable, x.high, y.high)});
}

void liftLop3(InstructionLifter& lifter) {
  const std::array words{lifter.readWord(1), lifter.readWord(2), lifter.readWord(3)};
  lifter.setResult(lifter.builder.emitLogic(static_cast<int>(lifter.getArgument(4).value), words[0],
                                            words[1], words[2]));
}

void liftCnot(InstructionLifter& lifter) {
  lifter.setResult(lifter.builder.emitSub(
      kZero, emitIntegerCompare(lifter, ir::kEqual, lifter.readPair(1), {})));
}

void liftShl(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const Operand shiftAmount = lifter.readWord(2);
  lifter.setResult(WordPair{lifter.builder.emitShiftLeft(x.low, shiftAmount),
                            lifter.builder.emitFunnelShiftLeft(x, shiftAmount)});
}

void liftShr(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const WordPair x = lifter.readPair(1);
  const Operand shiftAmount = lifter.readWord(2);
  const bool signedOperands = lifter.getType().isSigned();
  const auto emitTopWordShift = [&](Operand word) {
    return signedOperands && shiftAmount == makeImmediate(31)
               ? b.emitSignWord(word)
               : b.emitShiftRight(word, shiftAmount, signedOperands);
  };
  lifter.setResult(lifter.getType().isWide()
                       ? WordPair{b.emitFunnelShiftRight(x, shiftAmount, signedOperands),
                                  emitTopWordShift(x.high)}
                       : WordPair{emitTopWordShift(x.low)});
}

void liftShf(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const WordPair x{lifter.readWord(1), lifter.readWord(2)};
  const Operand shiftAmount = lifter.hasModifier("wrap")
                                  ? b.emitAnd(lifter.readWord(3), makeImmediate(31))
                                  : b.emitMin(lifter.readWord(3), kWordBits, Type::U32);
  lifter.setResult(lifter.hasModifier("l") ? b.emitFunnelShiftLeft(x, shiftAmount)
                                           : b.emitFunnelShiftRight(x, shiftAmount, false));
}

void liftPrmt(InstructionLifter& lifter) {
  if (lifter.statement.modifiers.size() == 1)
    lifter.setResult(lifter.builder.emitOp(
        Op::Permute, {lifter.readWord(1), lifter.readWord(3), lifter.readWord(2)}));
}

void liftBfe(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const bool signedOperands = lifter.getType().isSigned();
  const WordPair x = lifter.readPair(1);
  const Operand position = lifter.readWord(2);
  const Operand length = lifter.readWord(3);
  if (!lifter.getType().isWide())
    lifter.setResult(
        b.emitExtend(b.emitShiftRight(x.low, position, signedOperands), length, signedOperands));
  else if (!signedOperands && length.isImmediate() && length.index <= 32)
    lifter.setResult(b.emitExtend(b.emitFunnelShiftRight(x, position, false), length, false));
}

void liftBfi(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  if (lifter.getType().isWide()) return;
  const Operand position = lifter.readWord(3);
  const Operand mask = b.emitShiftLeft(b.emitExtend(kTrue, lifter.readWord(4), false), position);
  const Operand field = b.emitShiftLeft(lifter.readWord(1), position);
  lifter.setResult(
      b.emitLogic((kLutA & kLutB) | (~kLutA & ir::kLutC), mask, field, lifter.readWord(2)));
}

void liftPopc(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const Operand low = lifter.builder.emitOp(Op::PopCount, {x.low});
  lifter.setResult(lifter.builder.emitAdd(low, lifter.builder.emitOp(Op::PopCount, {x.high})));
}

void liftBrev(InstructionLifter& lifter) {
  const WordPair x = lifter.readPair(1);
  const WordPair reversed{lifter.builder.emitOp(Op::ReverseBits, {x.high}),
                          lifter.builder.emitOp(Op::ReverseBits, {x.low})};
  lifter.setResult(lifter.getType().isWide() ? reversed : WordPair{reversed.high});
}

void liftClz(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const WordPair x = lifter.readPair(1);
  const auto emitLeadingZeroCount = [&](Operand word) {
    return b.emitSub(makeImmediate(31), b.emitOp(Op::HighestBit, {word}));
  };
  const Operand low = emitLeadingZeroCount(x.low);
  const Operand high = emitLeadingZeroCount(x.high);
  const Operand lowCountPlus32 = b.emitAdd(low, kWordBits);
  lifter.setResult(lifter.getType().isWide()
                       ? b.emitSelect(b.emitIsNonzero(x.high), high, lowCountPlus32)
                       : low);
}

void liftBfind(InstructionLifter& lifter) {
  if (!lifter.getType().isWide())
    lifter.setResult(ir::emitFindLeadingBit(lifter.builder, lifter.readWord(1),
                                            lifter.getType().isSigned(),
                                            lifter.hasModifier("shiftamt")));
}

/// Returns the comparison result of `setp` or `set` in `low` and its negation in `high`, each
/// combined with the optional predicate source. Returns `std::nullopt` if the comparison is not
/// modeled.
std::optional<WordPair> emitCompareResults(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  // The index of each modifier in this list is its mask of `Outcome` bits.
  int outcomes = lifter.findModifier({"", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu",
                                      "equ", "leu", "gtu", "neu", "geu"});
  if (outcomes < 0) outcomes = lifter.findModifier({"", "lo", "", "ls", "hi", "", "hs"});
  if (outcomes < 0) return std::nullopt;
  std::optional<Operand> comparison;
  if (lifter.getSourceType().isInteger()) {
    const WordPair x = lifter.readPair(1);
    comparison = emitIntegerCompare(lifter, outcomes, x, lifter.readPair(2));
  } else {
    comparison = emitFloatCompare(lifter, outcomes);
  }
  if (!comparison) return std::nullopt;
  const int truthTable = lifter.hasModifier("or")    ? kLutA | kLutB
                         : lifter.hasModifier("xor") ? kLutA ^ kLutB
                                                     : kLutA & kLutB;
  const Operand predicateSource =
      lifter.statement.arguments.size() > 3 ? lifter.readPredicate(3) : kTrue;
  return WordPair{b.emitLogic(truthTable, *comparison, predicateSource),
                  b.emitLogic(truthTable, b.emitNot(*comparison), predicateSource)};
}

void liftSetp(InstructionLifter& lifter) {
  if (const auto results = emitCompareResults(lifter))
    lifter.setResult(ir::ValueAndPredicate{results->low, results->high});
}

void liftSet(InstructionLifter& lifter) {
  const auto results = lifter.getType().bits == 32 && !lifter.getType().name.contains('x')
                           ? emitCompareResults(lifter)
                           : std::nullopt;
  if (results)
    lifter.setResult(lifter.builder.emitAnd(
        results->low, lifter.getType().isFloat() ? makeImmediate(0x3f800000) : kTrue));
}

void liftSelp(InstructionLifter& lifter) {
  const Operand condition = lifter.readPredicate(3);
  const WordPair x = lifter.readPair(1);
  lifter.setResult(lifter.builder.emitSelect(condition, x, lifter.readPair(2)));
}

/// A vector source packs its elements into the result; a vector destination unpacks the source.
void liftMov(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const llvm::ArrayRef<Argument> sources = lifter.getElements(1);
  const llvm::ArrayRef<Argument> results = lifter.getElements(0);
  const auto elementBits = static_cast<unsigned>(
      lifter.getType().bits / std::max<size_t>({sources.size(), results.size(), 1}));
  if (lifter.getType().bits > 64 || lifter.findModifier({"v2", "v4"}) >= 0 || sources.empty())
    return;
  const Argument& firstSource = sources.front();
  WordPair value = lifter.readArgument(
      firstSource, sources.size() == 1 ? lifter.getType() : ValueType{"b", elementBits});
  if (sources.size() > 1) value.high = kZero;
  for (unsigned i = 1; i < sources.size(); ++i) {
    Operand& word = i * elementBits < 32 ? value.low : value.high;
    word = b.emitAdd(word, b.emitShiftLeft(lifter.readArgument(sources[i], {"b", elementBits}).low,
                                           makeImmediate(i * elementBits % 32)));
  }
  for (unsigned i = 0; i < results.size(); ++i)
    lifter.writeArgument(
        results[i], results.size() == 1
                        ? value
                        : WordPair{b.emitShiftRight(i * elementBits < 32 ? value.low : value.high,
                                                    makeImmediate(i * elementBits % 32))});
  if (firstSource.kind == Kind::Variable &&
      lifter.layout.module.variables[firstSource.variable].space == StateSpace::Parameter &&
      value.low.isImmediate())
    lifter.layout.parameterAddresses[lifter.getArgument(0).variable] = value.low.index;
}

constexpr std::array kIntegerOpcodes{
    Opcode{"mov", Category::Move, liftMov, 0},
    Opcode{"add addc", Category::IntegerAdd, liftIfInteger<liftAddSub<false>>},
    Opcode{"sub subc", Category::IntegerAdd, liftIfInteger<liftAddSub<true>>},
    Opcode{"neg", Category::IntegerAdd, liftIfInteger<liftNeg>},
    Opcode{"abs", Category::IntegerAdd, liftIfInteger<liftAbs>},
    Opcode{"sad", Category::IntegerAdd, liftIfInteger<liftSad>},
    Opcode{"mul", Category::IntegerMultiply, liftIfInteger<liftMul>},
    Opcode{"mad madc", Category::IntegerMultiply, liftIfInteger<liftMad>},
    Opcode{"div rem", Category::IntegerMultiply, liftIfInteger<liftDivRem>, 18},
    Opcode{"mul24 mad24 dp4a dp2a", Category::IntegerMultiply},
    Opcode{"min", Category::Compare, liftIfInteger<liftMinMax<kLess>>},
    Opcode{"max", Category::Compare, liftIfInteger<liftMinMax<ir::kGreater>>},
    Opcode{"setp", Category::Compare, liftSetp},
    Opcode{"set", Category::Compare, liftSet},
    Opcode{"selp", Category::Select, liftSelp},
    Opcode{"slct", Category::Select},
    Opcode{"and", Category::Logic, liftLogic<kLutA & kLutB>},
    Opcode{"or", Category::Logic, liftLogic<kLutA | kLutB>},
    Opcode{"xor", Category::Logic, liftLogic<kLutA ^ kLutB>},
    Opcode{"not", Category::Logic, liftLogic<~kLutA>},
    Opcode{"cnot", Category::Logic, liftCnot},
    Opcode{"lop3", Category::Logic, liftLop3},
    Opcode{"prmt", Category::Logic, liftPrmt},
    Opcode{"bfe", Category::Logic, liftBfe},
    Opcode{"bfi", Category::Logic, liftBfi},
    Opcode{"popc", Category::Logic, liftPopc},
    Opcode{"brev", Category::Logic, liftBrev},
    Opcode{"clz", Category::Logic, liftClz},
    Opcode{"bfind", Category::Logic, liftBfind},
    Opcode{"shl", Category::Shift, liftShl},
    Opcode{"shr", Category::Shift, liftShr},
    Opcode{"shf", Category::Shift, liftShf},
    Opcode{"szext bmsk fns vadd vsub vabsdiff vmin vmax vshl vshr vmad vset vadd2 vsub2 vavrg2 "
           "vabsdiff2 vmin2 vmax2 vset2 "
           "vadd4 vsub4 vavrg4 vabsdiff4 vmin4 vmax4 vset4",
           Category::Logic},
};

}  // namespace

std::span<const Opcode> getIntegerOpcodes() { return kIntegerOpcodes; }

}  // namespace warplint::ptx
