// Lifts PTX floating-point arithmetic and conversions. Half-precision and packed results are
// opaque.
#include "passes/ptx/instruction_lifter.h"

namespace warplint::ptx {

using ir::Category;
using ir::kLutB;
using ir::Mode;
using ir::Op;
using ir::Operand;
using ir::Type;
using ir::WordPair;

namespace {

using WordList = llvm::SmallVector<Operand, ir::Operation::kMaxSources>;

constexpr Operand kSignBit = ir::makeImmediate(1U << 31);

Mode parseMode(const InstructionLifter& lifter, Type from, Type to) {
  const int roundingIndex =
      lifter.findModifier({"rn", "rm", "rp", "rz", "rni", "rmi", "rpi", "rzi"});
  return {.from = from,
          .to = to,
          .rounding = static_cast<ir::Rounding>(std::max(roundingIndex, 0) % 4),
          .flushDenormals = lifter.hasModifier("ftz"),
          .saturate = lifter.hasModifier("sat")};
}

Mode parseMode(const InstructionLifter& lifter) {
  const Type type = lifter.getSourceType().isWide() ? Type::F64 : Type::F32;
  return parseMode(lifter, type, type);
}

WordPair emitFloatOp(InstructionLifter& lifter, Op op, std::initializer_list<WordPair> sources,
                     Mode mode) {
  WordList words;
  for (const WordPair source : sources) {
    words.push_back(source.low);
    if (ir::getBitWidth(mode.from) == 64) words.push_back(source.high);
  }
  const Operand low = lifter.builder.emitOp(op, words, mode);
  mode.high = true;
  return {low, ir::getBitWidth(mode.to) == 64 ? lifter.builder.emitOp(op, words, mode) : ir::kZero};
}

/// Applies `truthTable` to the word of `value` that holds the sign, `kSignBit` and `thirdInput`.
WordPair emitSignBitLogic(InstructionLifter& lifter, WordPair value, int truthTable,
                          Operand thirdInput = ir::kZero) {
  Operand& signWord = lifter.getType().isWide() ? value.high : value.low;
  signWord = lifter.builder.emitLogic(truthTable, signWord, kSignBit, thirdInput);
  return value;
}

template <void (*liftFunction)(InstructionLifter&)>
void liftIfFloat(InstructionLifter& lifter) {
  if (lifter.getType().name == "f64") lifter.instruction.category = Category::Fp64;
  if (lifter.getType().name.contains("16")) lifter.instruction.category = Category::Fp16;
  if (lifter.getType().isFloat() && lifter.findModifier({"xorsign", "abs"}) < 0)
    liftFunction(lifter);
}

template <Op op>
void liftBinaryOp(InstructionLifter& lifter) {
  if (op == Op::FloatAdd || op == Op::FloatMul) lifter.instruction.flopCount = 1;
  Mode mode = parseMode(lifter);
  mode.detail = lifter.hasModifier("NaN") ? 1 : 0;
  WordPair result = emitFloatOp(lifter, op, {lifter.readPair(1), lifter.readPair(2)}, mode);
  if (lifter.statement.arguments.size() > 3)
    result = emitFloatOp(lifter, op, {result, lifter.readPair(3)}, mode);
  lifter.setResult(result);
}

void liftSub(InstructionLifter& lifter) {
  lifter.instruction.flopCount = 1;
  lifter.setResult(emitFloatOp(
      lifter, Op::FloatAdd,
      {lifter.readPair(1), emitSignBitLogic(lifter, lifter.readPair(2), ir::kLutA ^ kLutB)},
      parseMode(lifter)));
}
void liftFma(InstructionLifter& lifter) {
  lifter.instruction.flopCount = 2;
  lifter.setResult(emitFloatOp(lifter, Op::FloatFma,
                               {lifter.readPair(1), lifter.readPair(2), lifter.readPair(3)},
                               parseMode(lifter)));
}
void liftFloatNeg(InstructionLifter& lifter) {
  lifter.setResult(emitSignBitLogic(lifter, lifter.readPair(1), ir::kLutA ^ kLutB));
}
void liftFloatAbs(InstructionLifter& lifter) {
  lifter.setResult(emitSignBitLogic(lifter, lifter.readPair(1), ir::kLutA & ~kLutB));
}

void liftCopySign(InstructionLifter& lifter) {
  const WordPair signSource = lifter.readPair(1);
  lifter.setResult(emitSignBitLogic(lifter, lifter.readPair(2),
                                    (ir::kLutA & ~kLutB) | (kLutB & ir::kLutC),
                                    lifter.getType().isWide() ? signSource.high : signSource.low));
}

/// Models a division as a multiplication by the reciprocal, so the last bit of the quotient may be
/// wrong.
void liftDivision(InstructionLifter& lifter) {
  if (lifter.findModifier({"approx", "full"}) < 0) lifter.instruction.expansionFactor = 8;
  if (lifter.getType().isWide()) return;
  if (lifter.statement.opcode == "rcp")
    return lifter.setResult(
        emitFloatOp(lifter, Op::Reciprocal, {lifter.readPair(1)}, parseMode(lifter)));
  lifter.setResult(
      emitFloatOp(lifter, Op::FloatMul,
                  {lifter.readPair(1),
                   emitFloatOp(lifter, Op::Reciprocal, {lifter.readPair(2)}, parseMode(lifter))},
                  parseMode(lifter)));
}

template <warplint::ir::MathFunction function>
void liftApproximation(InstructionLifter& lifter) {
  if (!lifter.hasModifier("approx")) lifter.instruction.expansionFactor = 8;
  Mode mode{.detail = static_cast<uint8_t>(function), .from = Type::F32, .to = Type::F32};
  if (!lifter.getType().isWide())
    lifter.setResult(emitFloatOp(lifter, Op::Approximate, {lifter.readPair(1)}, mode));
}

void liftAsOpaque(InstructionLifter& /*lifter*/) {}

void liftCvt(InstructionLifter& lifter) {
  ir::Builder& b = lifter.builder;
  const auto to = lifter.getType().toIrType();
  const auto from = lifter.getSourceType().toIrType();
  if (!to || !from || lifter.findModifier({"relu", "satfinite", "pack", "rna", "rs"}) >= 0) return;
  const WordPair value = lifter.readPair(1);
  if (ir::isFloat(*from) || ir::isFloat(*to)) {
    const bool roundsToIntegral =
        from == to && lifter.findModifier({"rni", "rmi", "rpi", "rzi"}) >= 0;
    return lifter.setResult(emitFloatOp(lifter,
                                        roundsToIntegral ? Op::RoundToIntegral : Op::Convert,
                                        {value}, parseMode(lifter, *from, *to)));
  }
  lifter.instruction.category = Category::Move;
  lifter.instruction.expansionFactor = 0;
  if (lifter.hasModifier("sat")) return;
  // A result that is narrower than its register is extended.
  const Operand low =
      ir::getBitWidth(*to) < 32
          ? b.emitExtend(value.low, ir::makeImmediate(ir::getBitWidth(*to)), ir::isSigned(*to))
          : value.low;
  const bool keepsHighWord = ir::getBitWidth(*to) == 64 && ir::getBitWidth(*from) == 64;
  lifter.setResult(WordPair{low, keepsHighWord ? value.high
                                 : ir::isSigned(ir::getBitWidth(*to) == 64 ? *from : *to)
                                     ? b.emitSignWord(low)
                                     : ir::kZero});
}

constexpr std::array kFloatOpcodes{
    Opcode{"add", Category::Fp32, liftIfFloat<liftBinaryOp<Op::FloatAdd>>},
    Opcode{"sub", Category::Fp32, liftIfFloat<liftSub>},
    Opcode{"mul", Category::Fp32, liftIfFloat<liftBinaryOp<Op::FloatMul>>},
    Opcode{"fma mad", Category::Fp32, liftIfFloat<liftFma>},
    Opcode{"neg", Category::Fp32, liftIfFloat<liftFloatNeg>, 0},
    Opcode{"abs", Category::Fp32, liftIfFloat<liftFloatAbs>, 0},
    Opcode{"copysign", Category::Logic, liftIfFloat<liftCopySign>},
    Opcode{"min", Category::Compare, liftIfFloat<liftBinaryOp<Op::FloatMinimum>>},
    Opcode{"max", Category::Compare, liftIfFloat<liftBinaryOp<Op::FloatMaximum>>},
    Opcode{"testp", Category::Compare, liftIfFloat<liftAsOpaque>},
    Opcode{"div rcp", Category::Transcendental, liftIfFloat<liftDivision>},
    Opcode{"sqrt", Category::Transcendental,
           liftIfFloat<liftApproximation<warplint::ir::MathFunction::Sqrt>>},
    Opcode{"rsqrt", Category::Transcendental,
           liftIfFloat<liftApproximation<warplint::ir::MathFunction::Rsqrt>>},
    Opcode{"ex2", Category::Transcendental,
           liftIfFloat<liftApproximation<warplint::ir::MathFunction::Exp2>>},
    Opcode{"lg2", Category::Transcendental,
           liftIfFloat<liftApproximation<warplint::ir::MathFunction::Log2>>},
    Opcode{"tanh", Category::Transcendental,
           liftIfFloat<liftApproximation<warplint::ir::MathFunction::Tanh>>},
    Opcode{"sin cos", Category::Transcendental, liftIfFloat<liftAsOpaque>},
    Opcode{"cvt", Category::Conversion, liftCvt},
};

}  // namespace

std::optional<Operand> emitFloatCompare(InstructionLifter& lifter, int outcomes) {
  if (!lifter.getSourceType().isFloat()) return std::nullopt;
  Mode mode = parseMode(lifter);
  mode.to = Type::U32;
  mode.detail = static_cast<uint8_t>(outcomes);
  return emitFloatOp(lifter, Op::FloatCompare, {lifter.readPair(1), lifter.readPair(2)}, mode).low;
}

std::span<const Opcode> getFloatOpcodes() { return kFloatOpcodes; }

}  // namespace warplint::ptx
