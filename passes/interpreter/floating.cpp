#include "passes/interpreter/floating.h"

#include <llvm/ADT/APFloat.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <limits>

namespace warplint::interpreter {

using ir::MathFunction;
using ir::Mode;
using ir::Op;
using ir::Rounding;
using ir::Type;

namespace {

using Words = std::array<uint32_t, ir::Operation::kMaxSources>;

constexpr uint32_t kSignMask = 1U << 31;
constexpr uint32_t kExponentMask = 0x7f800000;
constexpr uint32_t kCanonicalNan = 0x7fffffff;

/// Represents any 64-bit integer or double exactly, so that a conversion rounds only once.
using ExtendedFloat = long double;
static_assert(std::numeric_limits<ExtendedFloat>::digits >= 64);

class RoundingScope {
 public:
  explicit RoundingScope(Rounding rounding) : changed_(rounding != Rounding::Nearest) {
    constexpr std::array kModes{FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    if (changed_) std::fesetround(kModes[static_cast<size_t>(rounding)]);
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() {
    if (changed_) std::fesetround(FE_TONEAREST);
  }

 private:
  bool changed_;
};

uint32_t flushDenormal(uint32_t bits, bool flush) {
  return bits & (kSignMask | ir::makePredicateMask(!flush) |
                 ir::makePredicateMask((bits & kExponentMask) != 0));
}

float decodeFloat(uint32_t bits, Mode mode) {
  return std::bit_cast<float>(flushDenormal(bits, mode.flushDenormals));
}

uint32_t encodeFloat(float value, Mode mode) {
  const uint32_t clamped =
      ir::makePredicateMask(value > 0) & std::bit_cast<uint32_t>(std::min(value, 1.0F));
  const uint32_t unclamped = value != value ? kCanonicalNan : std::bit_cast<uint32_t>(value);
  return flushDenormal(mode.saturate ? clamped : unclamped, mode.flushDenormals);
}

uint64_t getWordPair(const Words& words, size_t index) {
  return uint64_t{words[2 * index + 1]} << 32 | words[2 * index];
}

uint32_t selectResultWord(uint64_t bits, Mode mode) {
  return static_cast<uint32_t>(bits >> (mode.high ? 32 : 0));
}

uint32_t encodeFloat(double value, Mode mode) {
  return selectResultWord(std::bit_cast<uint64_t>(value), mode);
}

template <Op op, class Real>
uint32_t evaluateArithmetic(Mode mode, Real a, Real b, Real c) {
  if constexpr (op == Op::FloatAdd) return encodeFloat(a + b, mode);
  if constexpr (op == Op::FloatMul) return encodeFloat(a * b, mode);
  if constexpr (op == Op::FloatFma) return encodeFloat(std::fma(a, b, c), mode);
  const uint32_t outcome = (ir::makePredicateMask(a < b) & ir::kLess) |
                           (ir::makePredicateMask(a == b) & ir::kEqual) |
                           (ir::makePredicateMask(a > b) & ir::kGreater) |
                           (ir::makePredicateMask(std::isunordered(a, b)) & ir::kUnordered);
  return ir::makePredicateMask((outcome & mode.detail) != 0);
}

template <Op op>
Lanes evaluateArithmetic(Mode mode,
                         const std::array<const Lanes*, ir::Operation::kMaxSources>& operands) {
  const RoundingScope rounding(mode.rounding);
  if (mode.from == Type::F32)
    return mapLanes([&](unsigned i) {
      return evaluateArithmetic<op>(mode, decodeFloat((*operands[0])[i], mode),
                                    decodeFloat((*operands[1])[i], mode),
                                    decodeFloat((*operands[2])[i], mode));
    });
  return mapLanes([&](unsigned i) {
    const auto decodeDouble = [&](size_t n) {
      return std::bit_cast<double>(uint64_t{(*operands[2 * n + 1])[i]} << 32 |
                                   (*operands[2 * n])[i]);
    };
    return evaluateArithmetic<op>(mode, decodeDouble(0), decodeDouble(1), decodeDouble(2));
  });
}

const llvm::fltSemantics& getFloatSemantics(Type type) {
  return type == Type::F16 ? llvm::APFloat::IEEEhalf() : llvm::APFloat::BFloat();
}

ExtendedFloat decodeOperand(const Words& words, Mode mode) {
  const unsigned paddingBits = 64 - ir::getBitWidth(mode.from);
  const uint64_t leftAligned = getWordPair(words, 0) << paddingBits;
  switch (mode.from) {
    case Type::F64: return std::bit_cast<double>(leftAligned);
    case Type::F32: return decodeFloat(words[0], mode);
    case Type::F16:
    case Type::BF16:
      return llvm::APFloat(getFloatSemantics(mode.from),
                           llvm::APInt(16, leftAligned >> paddingBits))
          .convertToFloat();
    default:
      return ir::isSigned(mode.from)
                 ? static_cast<ExtendedFloat>(static_cast<int64_t>(leftAligned) >> paddingBits)
                 : static_cast<ExtendedFloat>(leftAligned >> paddingBits);
  }
}

/// `value` must be representable as a double.
ExtendedFloat roundToIntegral(ExtendedFloat value, Rounding rounding) {
  const auto doubleValue = static_cast<double>(value);
  switch (rounding) {
    case Rounding::Down: return std::floor(doubleValue);
    case Rounding::Up: return std::ceil(doubleValue);
    case Rounding::Zero: return std::trunc(doubleValue);
    case Rounding::Nearest: break;
  }
  return std::rint(doubleValue);
}

/// Rounds `value` to `Real` without changing the host's rounding mode, which would take longer than
/// the conversion.
template <class Real>
Real roundToType(ExtendedFloat value, Rounding rounding) {
  constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
  const auto nearest = static_cast<Real>(value);
  if (rounding == Rounding::Zero) rounding = value < 0 ? Rounding::Up : Rounding::Down;
  if (rounding == Rounding::Up && nearest < value) return std::nextafter(nearest, kInfinity);
  return rounding == Rounding::Down && nearest > value ? std::nextafter(nearest, -kInfinity)
                                                       : nearest;
}

uint32_t encodeHalf(ExtendedFloat value, Mode mode) {
  using llvm::RoundingMode;
  constexpr std::array kModes{RoundingMode::NearestTiesToEven, RoundingMode::TowardNegative,
                              RoundingMode::TowardPositive, RoundingMode::TowardZero};
  if (std::isnan(value)) return kCanonicalNan >> 16;
  llvm::APFloat result(static_cast<double>(value));
  bool inexact = false;
  result.convert(getFloatSemantics(mode.to), kModes[static_cast<size_t>(mode.rounding)], &inexact);
  return static_cast<uint32_t>(result.bitcastToAPInt().getZExtValue());
}

/// Out-of-range values saturate. NaN converts to zero, or to the sign bit alone if the source or
/// the result is 64 bits wide.
uint32_t encodeInteger(ExtendedFloat value, Mode mode) {
  const unsigned width = ir::getBitWidth(mode.to);
  const uint64_t signBit = uint64_t{1} << (width - 1);
  if (std::isnan(value))
    return selectResultWord(width == 64 || mode.from == Type::F64 ? signBit : 0, mode);
  const auto halfRange = static_cast<ExtendedFloat>(signBit);
  value = roundToIntegral(value, mode.rounding);
  if (ir::isSigned(mode.to))
    return selectResultWord(
        static_cast<uint64_t>(static_cast<int64_t>(std::clamp(value, -halfRange, halfRange - 1))),
        mode);
  return selectResultWord(
      static_cast<uint64_t>(std::clamp<ExtendedFloat>(value, 0, 2 * halfRange - 1)), mode);
}

uint32_t convertValue(ExtendedFloat value, Mode mode) {
  if (mode.to == Type::F32) return encodeFloat(roundToType<float>(value, mode.rounding), mode);
  if (mode.to == Type::F64) return encodeFloat(roundToType<double>(value, mode.rounding), mode);
  return ir::isFloat(mode.to) ? encodeHalf(value, mode) : encodeInteger(value, mode);
}

/// -0 compares less than +0. If one operand is NaN, the result is the other operand, unless
/// `Mode::detail` is set, which propagates the NaN.
uint32_t evaluateMinMax(bool isMinimum, float a, float b, Mode mode) {
  if (std::isnan(a) || std::isnan(b))
    return encodeFloat(std::isnan(a) == (mode.detail != 0) ? a : b, mode);
  const bool isLess = a < b || (a == b && std::signbit(a));
  return encodeFloat(isLess == isMinimum ? a : b, mode);
}

uint32_t evaluateApproximate(uint32_t bits, Mode mode) {
  const double x = decodeFloat(bits, {.flushDenormals = true});
  const auto highDouble = std::bit_cast<double>(uint64_t{bits} << 32);
  const auto encodeResult = [](double value) {
    return encodeFloat(static_cast<float>(value), {.flushDenormals = true});
  };
  // The hardware takes the argument of sine and cosine in revolutions, not radians.
  constexpr double kTwoPi = 6.283185307179586;
  switch (static_cast<MathFunction>(mode.detail)) {
    case MathFunction::Sqrt: return encodeResult(std::sqrt(x));
    case MathFunction::Rsqrt: return encodeResult(1 / std::sqrt(x));
    case MathFunction::Exp2: return encodeResult(std::exp2(x));
    case MathFunction::Log2: return encodeResult(std::log2(x));
    case MathFunction::Sin: return encodeResult(std::sin(kTwoPi * x));
    case MathFunction::Cos: return encodeResult(std::cos(kTwoPi * x));
    case MathFunction::Tanh: return encodeResult(std::tanh(x));
    case MathFunction::Rcp64High: return encodeFloat(1 / highDouble, {.high = true});
    case MathFunction::Rsqrt64High: break;
  }
  return encodeFloat(1 / std::sqrt(highDouble), {.high = true});
}

uint32_t evaluateScalar(Op op, Mode mode, const Words& words) {
  switch (op) {
    case Op::Convert: return convertValue(decodeOperand(words, mode), mode);
    case Op::RoundToIntegral:
      return convertValue(roundToIntegral(decodeOperand(words, mode), mode.rounding), mode);
    case Op::Reciprocal: return computeHardwareReciprocal(words[0]);
    case Op::Approximate: return evaluateApproximate(words[0], mode);
    case Op::DivisionCheck: {
      const auto hasModerateExponent = [](uint32_t bits) {
        return ((bits & kExponentMask) >> 23) - 87 <= 80;
      };
      return ir::makePredicateMask(!hasModerateExponent(words[0]) ||
                                   !hasModerateExponent(words[1]));
    }
    default:
      return evaluateMinMax(op == Op::FloatMinimum, decodeFloat(words[0], mode),
                            decodeFloat(words[1], mode), mode);
  }
}

}  // namespace

Lanes evaluateFloatOperation(Op op, Mode mode, std::span<const Lanes* const> sources,
                             memory::LaneMask lanes) {
  std::array<const Lanes*, ir::Operation::kMaxSources> operands;
  operands.fill(&kZeroLanes);
  std::ranges::copy(sources, operands.begin());
  switch (op) {
    case Op::FloatAdd: return evaluateArithmetic<Op::FloatAdd>(mode, operands);
    case Op::FloatMul: return evaluateArithmetic<Op::FloatMul>(mode, operands);
    case Op::FloatFma: return evaluateArithmetic<Op::FloatFma>(mode, operands);
    case Op::FloatCompare: return evaluateArithmetic<Op::FloatCompare>(mode, operands);
    default: break;
  }
  const auto evaluateLane = [&](unsigned lane) {
    return evaluateScalar(op, mode, {(*operands[0])[lane], (*operands[1])[lane]});
  };
  if (isUniform(*operands[0], lanes) && isUniform(*operands[1], lanes))
    return splatWord(evaluateLane(getFirstLane(lanes)));
  Lanes result{};
  for (const unsigned lane : SetBits(lanes)) result[lane] = evaluateLane(lane);
  return result;
}

}  // namespace warplint::interpreter
