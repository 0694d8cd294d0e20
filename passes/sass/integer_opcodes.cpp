// Lifts SASS integer arithmetic, logic and moves.
#include <llvm/ADT/STLExtras.h>

#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Builder;
using ir::Category;
using ir::kLutA;
using ir::kLutB;
using ir::kZero;
using ir::makeImmediate;
using ir::Op;
using ir::Operand;

namespace {

using Kind = Argument::Kind;

/// Models the hardware adder. It adds one term at a time, subtracts by adding the complement plus
/// one, and produces up to two carry-out predicates.
class Adder {
 public:
  explicit Adder(InstructionLifter& lifter, bool highWord = false)
      : lifter_(lifter), builder_(lifter.builder), highWord_(highWord || lifter.hasModifier("X")) {}

  void addTerm(Operand term, bool negated = false) {
    const Operand carry = builder_.emitOp(negated ? Op::NoBorrow : Op::Carry, {sum_, term});
    secondCarry_ =
        builder_.emitLogic(kLutA | (kLutB & ir::kLutC), secondCarry_, firstCarry_, carry);
    firstCarry_ = builder_.emitOr(firstCarry_, carry);
    sum_ = builder_.emitOp(negated ? Op::Sub : Op::Add, {sum_, term}, {.high = highWord_});
  }

  void addSource(size_t index) {
    const bool negated = lifter_.getSource(index).negated;
    addTerm(negated ? lifter_.readRawWord(index) : lifter_.readInteger(index), negated);
  }

  void addCarriesIn() {
    for (size_t i = 0; i < lifter_.getSourceCount(); ++i)
      if (lifter_.getSource(i).kind == Kind::Predicate)
        addTerm(builder_.emitSub(kZero, lifter_.readPredicate(i)));
  }

  void writeResults(unsigned wordIndex = 0) {
    lifter_.setRegisterResult(sum_, wordIndex);
    lifter_.setPredicateResult(firstCarry_);
    lifter_.setPredicateResult(secondCarry_, 1);
  }

  [[nodiscard]] Operand getSum() const { return sum_; }
  /// Returns the two carry-outs as the integers 0 or 1 instead of as predicates.
  [[nodiscard]] std::array<Operand, 2> emitCarriesOut() {
    return {builder_.emitSub(kZero, firstCarry_), builder_.emitSub(kZero, secondCarry_)};
  }

 private:
  InstructionLifter& lifter_;
  Builder& builder_;
  bool highWord_;
  Operand sum_ = kZero;
  Operand firstCarry_ = kZero;
  Operand secondCarry_ = kZero;
};

/// Returns whether the instruction operates on two 16-bit or four 8-bit integers per word.
bool isPacked(const InstructionLifter& lifter) {
  return llvm::any_of(lifter.statement.modifiers, [](llvm::StringRef modifier) {
    return modifier.ends_with("x2") || modifier.ends_with("x4");
  });
}

bool isWide(const InstructionLifter& lifter) {
  return lifter.statement.findModifier({"64", "S64", "U64"}) >= 0;
}

void liftMov(InstructionLifter& lifter) {
  if (isWide(lifter)) return lifter.setPairResult(lifter.readIntegerPair(0));
  // The optional second source is a mask of the bytes to move. Only a full move is modeled.
  if (lifter.getSourceCount() == 1 || lifter.getSource(1).value == 0xf)
    lifter.setRegisterResult(lifter.readRawWord(0));
}

/// Returns the number of addends, which precede the carry-in predicates.
size_t countAddends(const InstructionLifter& lifter) { return lifter.findSource(Kind::Predicate); }

void liftIadd64(InstructionLifter& lifter) {
  Adder low(lifter);
  Adder high(lifter, true);
  for (const bool negated : {false, true})
    for (size_t i = 0; i < countAddends(lifter); ++i) {
      if (lifter.getSource(i).negated != negated) continue;
      lifter.setSourceWidth(i, 2);
      low.addSource(i);
      high.addTerm(negated || lifter.getSource(i).inverted
                       ? lifter.builder.emitSub(ir::kTrue, lifter.readRawWord(i, 1))
                       : lifter.readRawWord(i, 1));
    }
  low.addCarriesIn();
  for (const Operand carry : low.emitCarriesOut()) high.addTerm(carry);
  lifter.setResultWidth(2);
  lifter.setRegisterResult(low.getSum());
  high.writeResults(1);
}

void liftIadd3(InstructionLifter& lifter) {
  if (isWide(lifter)) return liftIadd64(lifter);
  Adder adder(lifter);
  for (const bool negated : {false, true})
    for (size_t i = 0; i < countAddends(lifter); ++i)
      if (lifter.getSource(i).negated == negated) adder.addSource(i);
  adder.addCarriesIn();
  adder.writeResults();
}

void liftViadd(InstructionLifter& lifter) {
  if (!isPacked(lifter))
    lifter.setRegisterResult(lifter.builder.emitAdd(lifter.readInteger(0), lifter.readInteger(1)));
}

void liftMultiplyAdd(InstructionLifter& lifter) {
  const Operand a = lifter.readInteger(0);
  const Operand b = lifter.readInteger(1);
  Adder low(lifter);
  low.addTerm(lifter.builder.emitMul(a, b));
  const bool wide = lifter.hasModifier("WIDE");
  if (!wide && !lifter.hasModifier("HI")) {
    low.addSource(2);
    low.addCarriesIn();
    low.writeResults();
    return;
  }
  const ir::WordPair addend = lifter.readIntegerPair(2);
  low.addTerm(addend.low);
  low.addCarriesIn();
  Adder high(lifter);
  high.addTerm(lifter.builder.emitOp(
      lifter.hasModifier("U32") ? Op::MulHighUnsigned : Op::MulHighSigned, {a, b}));
  high.addTerm(addend.high);
  for (const Operand carry : low.emitCarriesOut()) high.addTerm(carry);
  if (wide) {
    lifter.setResultWidth(2);
    lifter.setRegisterResult(low.getSum());
  }
  high.writeResults(wide ? 1 : 0);
}

/// LEA computes `(a << shiftAmount) + b`. With HI, it shifts a 64-bit value and takes the high
/// word. A negation or inversion of `a` applies after the shift.
void liftLea(InstructionLifter& lifter) {
  lifter.instruction.isShiftAdd = true;
  Builder& b = lifter.builder;
  const Operand a = lifter.readRawWord(0);
  const bool hasHighSource = lifter.hasModifier("HI") && !lifter.hasModifier("SX32");
  const Operand shiftAmount = lifter.readRawWord(hasHighSource ? 3 : 2);
  Operand shifted = b.emitShiftLeft(a, shiftAmount);
  if (hasHighSource)
    shifted = b.emitFunnelShiftLeft({a, lifter.readRawWord(2)}, shiftAmount);
  else if (lifter.hasModifier("HI") && shiftAmount.index < 31)
    shifted = b.emitOp(Op::MulHighSigned, {a, b.emitOp(Op::PowerOfTwo, {shiftAmount})});
  else if (lifter.hasModifier("HI"))
    shifted = b.emitShiftRight(a, makeImmediate(1), true);
  Adder adder(lifter);
  adder.addSource(1);
  adder.addTerm(lifter.getSource(0).inverted ? b.emitSub(ir::kTrue, shifted) : shifted,
                lifter.getSource(0).negated);
  adder.addCarriesIn();
  adder.writeResults();
}

void liftShf(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const uint32_t bitWidth = lifter.hasModifier("U64") || lifter.hasModifier("S64") ? 64 : 32;
  const bool signedShift = lifter.hasModifier("S32") || lifter.hasModifier("S64");
  const ir::WordPair value{lifter.readRawWord(0), lifter.readRawWord(2)};
  const Operand shiftAmount = lifter.hasModifier("W")
                                  ? b.emitAnd(lifter.readRawWord(1), makeImmediate(bitWidth - 1))
                                  : lifter.readRawWord(1);
  const Operand clampedAmount = b.emitMin(shiftAmount, makeImmediate(bitWidth), ir::Type::U32);
  if (lifter.hasModifier("L"))
    lifter.setRegisterResult(lifter.hasModifier("HI") ? b.emitFunnelShiftLeft(value, clampedAmount)
                                                      : b.emitShiftLeft(value.low, shiftAmount));
  else if (!lifter.hasModifier("HI"))
    lifter.setRegisterResult(b.emitFunnelShiftRight(value, clampedAmount, signedShift));
  else if (signedShift && shiftAmount == makeImmediate(31))
    lifter.setRegisterResult(b.emitSignWord(value.high));
  else
    lifter.setRegisterResult(b.emitShiftRight(value.high, shiftAmount, signedShift));
}

void liftLop3(InstructionLifter& lifter) {
  const Operand value =
      lifter.builder.emitLogic(static_cast<int>(lifter.getSource(3).value), lifter.readInteger(0),
                               lifter.readInteger(1), lifter.readInteger(2));
  lifter.setRegisterResult(value);
  lifter.setPredicateResult(
      lifter.builder.emitLogic(lifter.hasModifier("PAND") ? kLutA & kLutB : kLutA | kLutB,
                               lifter.builder.emitIsNonzero(value), lifter.readPredicate(4)));
}

void liftPlop3(InstructionLifter& lifter) {
  std::array<Operand, 3> inputs;
  for (size_t i = 0; i < inputs.size(); ++i)
    inputs[i] =
        lifter.getSource(i).kind == Kind::Predicate
            ? lifter.readPredicate(i)
            : lifter.builder.emitCompare(ir::kLess, lifter.readRawWord(i), kZero, ir::Type::S32);
  for (unsigned i = 0; i < 2; ++i)
    lifter.setPredicateResult(
        lifter.builder.emitLogic(static_cast<int>(lifter.getSource(3 + i).value), inputs[0],
                                 inputs[1], inputs[2]),
        i);
}

/// With EX, the sources are the high words of 64-bit values, and the last source is the result of
/// comparing the low words.
void liftIsetp(InstructionLifter& lifter) {
  const auto outcomes = lifter.getCompareOutcomes();
  if (!outcomes) return;
  Builder& b = lifter.builder;
  if (isWide(lifter))
    return lifter.setCompareResults(
        b.emitCompare(*outcomes, lifter.readIntegerPair(0), lifter.readIntegerPair(1),
                      lifter.hasModifier("S64")),
        2);
  const auto emitCompare = [&](int outcomeMask) {
    return b.emitCompare(outcomeMask, lifter.readRawWord(0), lifter.readRawWord(1),
                         lifter.getIntegerType(), lifter.hasModifier("EX"));
  };
  lifter.setCompareResults(
      lifter.hasModifier("EX")
          ? b.emitSelect(emitCompare(ir::kEqual), lifter.readPredicate(3), emitCompare(*outcomes))
          : emitCompare(*outcomes),
      2);
}

void liftSel(InstructionLifter& lifter) {
  if (isWide(lifter))
    return lifter.setPairResult(lifter.builder.emitSelect(
        lifter.readPredicate(2), lifter.readIntegerPair(0), lifter.readIntegerPair(1)));
  lifter.setRegisterResult(lifter.builder.emitSelect(lifter.readPredicate(2), lifter.readRawWord(0),
                                                     lifter.readRawWord(1)));
}

void liftIabs(InstructionLifter& lifter) {
  lifter.setRegisterResult(ir::emitAbs(lifter.builder, lifter.readRawWord(0)));
}

/// The predicate source after `values` selects the minimum if it is true, and the maximum
/// otherwise.
void liftMinMax(InstructionLifter& lifter, std::initializer_list<Operand> values) {
  if (isPacked(lifter)) return;
  Builder& b = lifter.builder;
  const Operand selectsMinimum = lifter.readPredicate(lifter.findSource(Kind::Predicate));
  Operand result = *values.begin();
  for (const Operand value : std::span(values).subspan(1))
    result = b.emitSelect(selectsMinimum, b.emitMin(result, value, lifter.getIntegerType()),
                          b.emitMax(result, value, lifter.getIntegerType()));
  lifter.setRegisterResult(lifter.hasModifier("RELU") ? b.emitMax(result, kZero, ir::Type::S32)
                                                      : result);
}

void liftImnmx(InstructionLifter& lifter) {
  if (isWide(lifter)) {
    Builder& b = lifter.builder;
    const ir::WordPair lhs = lifter.readIntegerPair(0);
    const ir::WordPair rhs = lifter.readIntegerPair(1);
    const Operand isLess = b.emitCompare(ir::kLess, lhs, rhs, lifter.hasModifier("S64"));
    return lifter.setPairResult(
        b.emitSelect(b.emitLogic(~(kLutA ^ kLutB), isLess, lifter.readPredicate(2)), lhs, rhs));
  }
  liftMinMax(lifter, {lifter.readInteger(0), lifter.readInteger(1)});
}
void liftVimnmx3(InstructionLifter& lifter) {
  liftMinMax(lifter, {lifter.readInteger(0), lifter.readInteger(1), lifter.readInteger(2)});
}
void liftViaddmnmx(InstructionLifter& lifter) {
  liftMinMax(lifter, {lifter.builder.emitAdd(lifter.readInteger(0), lifter.readInteger(1)),
                      lifter.readInteger(2)});
}

void liftVabsdiff(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  lifter.setRegisterResult(b.emitAdd(
      lifter.readRawWord(2),
      b.emitSub(b.emitMax(lifter.readRawWord(0), lifter.readRawWord(1), lifter.getIntegerType()),
                b.emitMin(lifter.readRawWord(0), lifter.readRawWord(1), lifter.getIntegerType()))));
}

void liftPrmt(InstructionLifter& lifter) {
  if (lifter.statement.modifiers.empty())
    lifter.setRegisterResult(lifter.builder.emitOp(
        Op::Permute, {lifter.readRawWord(0), lifter.readRawWord(1), lifter.readRawWord(2)}));
}

Operand readBitCount(InstructionLifter& lifter, size_t index) {
  return lifter.hasModifier("W")
             ? lifter.builder.emitAnd(lifter.readRawWord(index), makeImmediate(31))
             : lifter.readRawWord(index);
}

void liftSgxt(InstructionLifter& lifter) {
  lifter.setRegisterResult(lifter.builder.emitExtend(
      lifter.readRawWord(0),
      lifter.builder.emitMin(readBitCount(lifter, 1), makeImmediate(32), ir::Type::U32),
      !lifter.hasModifier("U32")));
}

void liftBmsk(InstructionLifter& lifter) {
  lifter.setRegisterResult(lifter.builder.emitShiftLeft(
      lifter.builder.emitExtend(ir::kTrue, readBitCount(lifter, 1), false),
      readBitCount(lifter, 0)));
}

void liftPopc(InstructionLifter& lifter) {
  lifter.setRegisterResult(lifter.builder.emitOp(Op::PopCount, {lifter.readInteger(0)}));
}
void liftBrev(InstructionLifter& lifter) {
  lifter.setRegisterResult(lifter.builder.emitOp(Op::ReverseBits, {lifter.readRawWord(0)}));
}

void liftFlo(InstructionLifter& lifter) {
  lifter.setRegisterResult(ir::emitFindLeadingBit(
      lifter.builder, lifter.readInteger(0), !lifter.hasModifier("U32"), lifter.hasModifier("SH")));
}

constexpr unsigned kPredicateCount = 7;

Operand getPredicateRegister(const InstructionLifter& lifter, unsigned predicateIndex) {
  return {lifter.statement.opcode.starts_with("U") ? ir::RegisterFile::UniformPredicate
                                                   : ir::RegisterFile::Predicate,
          predicateIndex};
}

unsigned getByteBitOffset(const Argument& argument, const InstructionLifter& lifter) {
  const int byteIndex = std::max(lifter.statement.findModifier({"B0", "B1", "B2", "B3"}), 0);
  return 8U * (argument.suffix.starts_with("B") ? static_cast<unsigned>(argument.suffix.back() & 3)
                                                : static_cast<unsigned>(byteIndex));
}

/// `P2R R0, PR, R1, mask` sets R0 to R1, with the predicates in `mask` inserted into one byte.
void liftP2r(InstructionLifter& lifter) {
  Operand result = lifter.readRawWord(1);
  const bool hasConstantMask = lifter.getSource(2).kind == Kind::Integer;
  for (unsigned i = 0; i < kPredicateCount; ++i) {
    if (hasConstantMask && (lifter.getSource(2).value >> i & 1) == 0) continue;
    lifter.addImplicitRead(getPredicateRegister(lifter, i));
    result = lifter.builder.emitLogic(
        (kLutA & kLutB) | (~kLutA & ir::kLutC),
        makeImmediate(1U << (getByteBitOffset(lifter.getSource(1), lifter) + i)),
        getPredicateRegister(lifter, i), result);
  }
  if (hasConstantMask) lifter.setRegisterResult(result);
}

void liftR2p(InstructionLifter& lifter) {
  const bool hasConstantMask = lifter.getSource(2).kind == Kind::Integer;
  const int64_t mask =
      lifter.getSourceCount() > 2 && hasConstantMask ? lifter.getSource(2).value : -1;
  for (unsigned i = 0; i < kPredicateCount; ++i) {
    if ((mask >> i & 1) == 0) continue;
    lifter.addImplicitWrite(getPredicateRegister(lifter, i));
    const Operand bit = makeImmediate(1U << (getByteBitOffset(lifter.getSource(1), lifter) + i));
    if (hasConstantMask)
      lifter.builder.writeRegister(
          getPredicateRegister(lifter, i),
          lifter.builder.emitIsNonzero(lifter.builder.emitAnd(lifter.readRawWord(1), bit)));
  }
}

/// The assembler also encodes moves, additions and shifts as IMAD, to balance the load on the
/// pipelines.
void liftImad(InstructionLifter& lifter) {
  if (lifter.hasModifier("MOV")) lifter.instruction.category = Category::Move;
  if (lifter.hasModifier("IADD")) lifter.instruction.category = Category::IntegerAdd;
  if (lifter.hasModifier("SHL")) lifter.instruction.category = Category::Shift;
  if (lifter.instruction.category == Category::IntegerMultiply)
    lifter.instruction.productPart = lifter.hasModifier("WIDE") ? ir::ProductPart::Wide
                                     : lifter.hasModifier("HI") ? ir::ProductPart::High
                                                                : ir::ProductPart::Low;
  liftMultiplyAdd(lifter);
}

constexpr std::array kIntegerOpcodes{
    Opcode{"MOV UMOV", Category::Move, "r", liftMov},
    Opcode{"IADD IADD3 UIADD3", Category::IntegerAdd, "rpp", liftIadd3},
    Opcode{"VIADD UVIADD", Category::IntegerAdd, "r", liftViadd},
    Opcode{"LEA ULEA", Category::IntegerAdd, "rp", liftLea},
    Opcode{"IABS UIABS", Category::IntegerAdd, "r", liftIabs},
    Opcode{"VABSDIFF", Category::IntegerAdd, "rp", liftVabsdiff},
    Opcode{"VABSDIFF4", Category::IntegerAdd, "rp"},
    Opcode{"IMAD UIMAD", Category::IntegerMultiply, "rp", liftImad},
    Opcode{"IDP", Category::IntegerMultiply, "r"},
    Opcode{"SHF USHF", Category::Shift, "r", liftShf},
    Opcode{"LOP3 ULOP3", Category::Logic, "pr", liftLop3},
    Opcode{"PLOP3 UPLOP3", Category::Logic, "pp", liftPlop3},
    Opcode{"PRMT UPRMT", Category::Logic, "r", liftPrmt},
    Opcode{"SGXT USGXT", Category::Logic, "r", liftSgxt},
    Opcode{"BMSK UBMSK", Category::Logic, "r", liftBmsk},
    Opcode{"POPC UPOPC", Category::Logic, "r", liftPopc},
    Opcode{"BREV UBREV", Category::Logic, "r", liftBrev},
    Opcode{"FLO UFLO", Category::Logic, "rp", liftFlo},
    Opcode{"ISETP UISETP", Category::Compare, "pp", liftIsetp},
    Opcode{"IMNMX VIMNMX UIMNMX UVIMNMX", Category::Compare, "pprpp", liftImnmx},
    Opcode{"VIMNMX3", Category::Compare, "rp", liftVimnmx3},
    Opcode{"VIADDMNMX", Category::Compare, "rp", liftViaddmnmx},
    Opcode{"SEL USEL", Category::Select, "r", liftSel},
    Opcode{"P2R UP2UR", Category::Move, "r", liftP2r},
    Opcode{"R2P UR2UP", Category::Move, "", liftR2p},
    Opcode{"I2I I2IP UI2I UI2IP", Category::Conversion, "r"},
};

}  // namespace

std::span<const Opcode> getIntegerOpcodes() { return kIntegerOpcodes; }

}  // namespace warplint::sass
