// Lifts SASS floating-point arithmetic and conversions.
#include <bit>

#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Category;
using ir::Mode;
using ir::Op;
using ir::Operand;
using ir::Type;

namespace {

using Kind = Argument::Kind;

Mode parseMode(const InstructionLifter& lifter, Type from, Type to) {
  const int roundingIndex =
      lifter.statement.findModifier({"RN", "RM", "RP", "RZ", "RN", "FLOOR", "CEIL", "TRUNC"});
  return {.from = from,
          .to = to,
          .rounding = static_cast<ir::Rounding>(std::max(roundingIndex, 0) % 4),
          .flushDenormals = lifter.hasModifier("FTZ"),
          .saturate = lifter.hasModifier("SAT")};
}

Type getFloatType(const InstructionLifter& lifter) {
  return lifter.statement.opcode.starts_with("D") ? Type::F64 : Type::F32;
}

using WordList = llvm::SmallVector<Operand, ir::Operation::kMaxSources>;

WordList readFloatSources(InstructionLifter& lifter, size_t sourceCount, Type type) {
  WordList words;
  for (size_t i = 0; i < sourceCount; ++i) {
    const ir::WordPair value = lifter.readFloat(i, type);
    words.push_back(value.low);
    if (type == Type::F64) words.push_back(value.high);
  }
  return words;
}

void emitFloatResult(InstructionLifter& lifter, Op op, const WordList& words, Mode mode) {
  const Operand low = lifter.builder.emitOp(op, words, mode);
  mode.high = true;
  if (ir::getBitWidth(mode.to) == 64)
    lifter.setPairResult({low, lifter.builder.emitOp(op, words, mode)});
  else
    lifter.setRegisterResult(low);
}

template <uint8_t flopCount>
void setFlopCount(InstructionLifter& lifter) {
  lifter.instruction.flopCount = flopCount;
}

template <Op op>
void liftArithmetic(InstructionLifter& lifter) {
  lifter.instruction.flopCount = op == Op::FloatFma ? 2 : 1;
  // FMZ (zero times anything is zero) is a graphics mode. Its result stays opaque.
  if (lifter.hasModifier("FMZ")) return;
  const Type type = getFloatType(lifter);
  WordList words = readFloatSources(lifter, op == Op::FloatFma ? 3 : 2, type);
  Mode mode = parseMode(lifter, type, type);
  if (const int scaleIndex =
          lifter.statement.findModifier({"D8", "D4", "D2", "", "M2", "M4", "M8"});
      scaleIndex >= 0) {
    const Operand factor =
        ir::makeImmediate(std::bit_cast<uint32_t>(static_cast<float>(1 << scaleIndex) / 8));
    words[0] = lifter.builder.emitOp(Op::FloatMul, {words[0], factor}, {.from = type, .to = type});
  }
  emitFloatResult(lifter, op, words, mode);
}

std::optional<Operand> emitFloatCompare(InstructionLifter& lifter) {
  Mode mode = parseMode(lifter, getFloatType(lifter), Type::U32);
  const WordList words = readFloatSources(lifter, 2, mode.from);
  const auto outcomes = lifter.getCompareOutcomes();
  if (!outcomes) return std::nullopt;
  mode.detail = static_cast<uint8_t>(*outcomes);
  return lifter.builder.emitOp(Op::FloatCompare, words, mode);
}

void liftSetp(InstructionLifter& lifter) {
  if (const auto result = emitFloatCompare(lifter)) lifter.setCompareResults(*result, 2);
}

void liftFset(InstructionLifter& lifter) {
  const Operand trueValue =
      lifter.hasModifier("BF") ? ir::makeImmediate(std::bit_cast<uint32_t>(1.0F)) : ir::kTrue;
  if (const auto result = emitFloatCompare(lifter))
    lifter.setRegisterResult(
        lifter.builder.emitAnd(lifter.combineWithPredicate(*result, 2), trueValue));
}

void liftFmnmx(InstructionLifter& lifter) {
  const size_t sourceCount = lifter.findSource(Kind::Predicate);
  if (lifter.hasModifier("XORSIGN") || sourceCount < 2 || sourceCount > 3) return;
  const WordList words = readFloatSources(lifter, sourceCount, Type::F32);
  Mode mode = parseMode(lifter, Type::F32, Type::F32);
  mode.detail = lifter.hasModifier("NAN") ? 1 : 0;
  const auto reduceSources = [&](Op op) {
    Operand result = words[0];
    for (size_t i = 1; i < sourceCount; ++i)
      result = lifter.builder.emitOp(op, {result, words[i]}, mode);
    return result;
  };
  const Operand minimum = reduceSources(Op::FloatMinimum);
  lifter.setRegisterResult(lifter.builder.emitSelect(lifter.readPredicate(sourceCount), minimum,
                                                     reduceSources(Op::FloatMaximum)));
}

/// These instructions operate on two floats at once. Each source is a register pair, or one float
/// that is used for both.
void liftPackedArithmetic(InstructionLifter& lifter) {
  lifter.setResultWidth(2);
  for (size_t i = 0; i < lifter.getSourceCount(); ++i)
    if (lifter.getSource(i).suffix.starts_with("F32x2")) lifter.setSourceWidth(i, 2);
}

void liftFsel(InstructionLifter& lifter) {
  const WordList words = readFloatSources(lifter, 2, Type::F32);
  lifter.setRegisterResult(lifter.builder.emitSelect(lifter.readPredicate(2), words[0], words[1]));
}

void liftFchk(InstructionLifter& lifter) {
  lifter.setPredicateResult(lifter.builder.emitOp(
      Op::DivisionCheck, readFloatSources(lifter, 2, Type::F32), {.from = Type::F32}));
}

void liftMufu(InstructionLifter& lifter) {
  if (lifter.statement.modifiers.size() != 1) return;
  Mode mode{.from = Type::F32, .to = Type::F32};
  const int functionIndex = lifter.statement.findModifier(
      {"SQRT", "RSQ", "EX2", "LG2", "SIN", "COS", "TANH", "RCP64H", "RSQ64H"});
  mode.detail = static_cast<uint8_t>(std::max(functionIndex, 0));
  if (functionIndex >= 0 || lifter.hasModifier("RCP"))
    emitFloatResult(lifter, functionIndex >= 0 ? Op::Approximate : Op::Reciprocal,
                    readFloatSources(lifter, 1, Type::F32), mode);
}

/// Reads source `index`, shifted so that the half or byte that its suffix (such as H1 or B2)
/// selects is in the low bits.
Operand readSubwordSource(InstructionLifter& lifter, size_t index) {
  const llvm::StringRef suffix = lifter.getSource(index).suffix;
  const unsigned elementBits = suffix.starts_with("H") ? 16 : 8;
  const unsigned elementIndex = suffix.size() < 2 ? 0 : static_cast<unsigned>(suffix[1] & 3);
  return lifter.builder.emitShiftRight(lifter.readRawWord(index),
                                       ir::makeImmediate(elementBits * elementIndex));
}

void liftConversion(InstructionLifter& lifter, Op op, Type from, Type to) {
  if (ir::getBitWidth(to) == 64) lifter.setResultWidth(2);
  WordList words;
  if (from == Type::F32 || from == Type::F64) {
    words = readFloatSources(lifter, 1, from);
  } else if (ir::getBitWidth(from) == 64) {
    const ir::WordPair value = lifter.readIntegerPair(0);
    words = {value.low, value.high};
  } else if (!lifter.getSource(0).negated && !lifter.getSource(0).absolute &&
             lifter.getSource(0).kind != Kind::Float) {
    words = {readSubwordSource(lifter, 0)};
  }
  if (!words.empty()) emitFloatResult(lifter, op, words, parseMode(lifter, from, to));
}

/// Lifts I2F and F2I, whose disassembly omits the default types F32 and S32.
template <bool toFloat>
void liftIntegerConversion(InstructionLifter& lifter) {
  lifter.instruction.startsIntegerDivision =
      toFloat && !lifter.statement.modifiers.empty() && lifter.statement.modifiers.back() == "RP";
  Type floatType = Type::F32;
  Type integerType = Type::S32;
  for (const Type type : lifter.getTypes()) (ir::isFloat(type) ? floatType : integerType) = type;
  liftConversion(lifter, Op::Convert, toFloat ? integerType : floatType,
                 toFloat ? floatType : integerType);
}

void liftF2f(InstructionLifter& lifter) {
  if (const auto types = lifter.getTypes(); types.size() == 2)
    liftConversion(lifter, Op::Convert, types[1], types[0]);
}

void liftFrnd(InstructionLifter& lifter) {
  const Type type = lifter.getTypes().empty() ? Type::F32 : lifter.getTypes().front();
  liftConversion(lifter, Op::RoundToIntegral, type, type);
}

/// Of the packed conversions, only that of two floats to two 16-bit floats is modeled.
void liftF2fp(InstructionLifter& lifter) {
  const auto types = lifter.getTypes();
  if (!lifter.hasModifier("PACK_AB") || lifter.statement.modifiers.size() != 3 || types.size() != 2)
    return;
  const auto convertToHalf = [&](size_t index) {
    return lifter.builder.emitOp(Op::Convert, {lifter.readFloat(index, Type::F32).low},
                                 {.from = Type::F32, .to = types[0]});
  };
  lifter.setRegisterResult(lifter.builder.emitAdd(
      lifter.builder.emitShiftLeft(convertToHalf(0), ir::makeImmediate(16)), convertToHalf(1)));
}

bool isMinusZero(const Argument& argument) {
  return argument.kind == Kind::Register && argument.reg == ir::kZero && argument.negated;
}

/// `HADD2.F32 R0, -RZ, R1.H1_H1` converts a half to a float. Other forms have opaque results.
void liftHadd2(InstructionLifter& lifter) {
  const size_t index = isMinusZero(lifter.getSource(0)) ? 1 : 0;
  const Argument& value = lifter.getSource(index);
  if (!lifter.hasModifier("F32") || lifter.statement.modifiers.size() != 1 ||
      !isMinusZero(lifter.getSource(1 - index)) || value.kind != Kind::Register || value.negated ||
      value.absolute)
    return;
  lifter.instruction.category = Category::Conversion;
  emitFloatResult(lifter, Op::Convert, {readSubwordSource(lifter, index)},
                  {.from = Type::F16, .to = Type::F32});
}

/// `HFMA2.MMA R0, -RZ, RZ, 1.875, 0` is the idiom for loading a 32-bit constant. Other forms have
/// opaque results.
void liftHfma2(InstructionLifter& lifter) {
  if (!isMinusZero(lifter.getSource(0)) || lifter.getSource(1).kind != Kind::Register ||
      lifter.getSource(1).reg != ir::kZero || lifter.getSource(2).kind != Kind::Float)
    return;
  lifter.instruction.category = Category::Move;
  lifter.setRegisterResult(lifter.readRawWord(2));
}

constexpr std::array kFloatOpcodes{
    Opcode{"FADD UFADD", Category::Fp32, "r", liftArithmetic<Op::FloatAdd>},
    Opcode{"FMUL UFMUL", Category::Fp32, "r", liftArithmetic<Op::FloatMul>},
    Opcode{"FFMA UFFMA", Category::Fp32, "r", liftArithmetic<Op::FloatFma>},
    Opcode{"FADD2 FMUL2 FFMA2", Category::Fp32, "r", liftPackedArithmetic},
    Opcode{"FSWZADD FHADD", Category::Fp32, "r", setFlopCount<1>},
    Opcode{"FHFMA", Category::Fp32, "r", setFlopCount<2>},
    Opcode{"DADD", Category::Fp64, "r", liftArithmetic<Op::FloatAdd>},
    Opcode{"DMUL", Category::Fp64, "r", liftArithmetic<Op::FloatMul>},
    Opcode{"DFMA", Category::Fp64, "r", liftArithmetic<Op::FloatFma>},
    Opcode{"DSETP", Category::Fp64, "pp", liftSetp},
    Opcode{"FSETP UFSETP", Category::Compare, "pp", liftSetp},
    Opcode{"FSET UFSET", Category::Compare, "r", liftFset},
    Opcode{"FMNMX FMNMX3 UFMNMX", Category::Compare, "r", liftFmnmx},
    Opcode{"FCHK", Category::Compare, "p", liftFchk},
    Opcode{"FSEL UFSEL", Category::Select, "r", liftFsel},
    Opcode{"MUFU", Category::Transcendental, "r", liftMufu},
    Opcode{"I2F I2FP UI2F UI2FP", Category::Conversion, "r", liftIntegerConversion<true>},
    Opcode{"F2I UF2I", Category::Conversion, "r", liftIntegerConversion<false>},
    Opcode{"F2F UF2F", Category::Conversion, "r", liftF2f},
    Opcode{"FRND UFRND", Category::Conversion, "r", liftFrnd},
    Opcode{"F2FP UF2FP", Category::Conversion, "r", liftF2fp},
    Opcode{"F2IP UF2IP", Category::Conversion, "r"},
    Opcode{"HADD2", Category::Fp16, "r", liftHadd2},
    Opcode{"HFMA2", Category::Fp16, "r", liftHfma2},
    Opcode{"HMUL2 HMNMX2 HSET2 VHMNMX", Category::Fp16, "r"},
    Opcode{"HSETP2", Category::Fp16, "pp"},
};

}  // namespace

std::span<const Opcode> getFloatOpcodes() { return kFloatOpcodes; }

}  // namespace warplint::sass
