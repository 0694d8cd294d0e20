#include "passes/interpreter/guards.h"

#include <cmath>
#include <optional>

namespace warplint::interpreter {
namespace {

std::optional<uint32_t> getConstantValue(const Value& value, memory::LaneMask lanes) {
  if (value.getCause(lanes) || reduceOr(value.getVaryingBits(value.variables), lanes) != 0 ||
      !isUniform(value.bits, lanes))
    return std::nullopt;
  return value.bits[getFirstLane(lanes)];
}

/// Returns true if `threshold` is near a limit of the format: denormals, overflow, or the argument
/// range of `exp` (as a power of two) or of the fast sine. Thresholds in user code are rarely this
/// extreme.
bool isExtremeThreshold(double threshold) {
  const double absoluteValue = std::abs(threshold);
  return threshold == -126 || absoluteValue == 152 || !(absoluteValue <= 1e5) ||
         (absoluteValue != 0 && absoluteValue < 1e-25);
}

bool isFloatGuard(const Computation& computation) {
  const unsigned outcomes = computation.mode.detail;
  const size_t wordsPerOperand = computation.sources.size() / 2;
  if (outcomes == ir::kUnordered || outcomes == (ir::kLess | ir::kEqual | ir::kGreater) ||
      computation.sources[0] == computation.sources[wordsPerOperand])
    return true;
  for (const size_t highWordIndex : {wordsPerOperand - 1, 2 * wordsPerOperand - 1})
    if (const auto bits = getConstantValue(computation[highWordIndex], computation.lanes))
      return isExtremeThreshold(wordsPerOperand == 2 ? std::bit_cast<double>(uint64_t{*bits} << 32)
                                                     : std::bit_cast<float>(*bits));
  return false;
}

/// The math library tests the exponent of a float with an integer comparison, for example against
/// 0x7f800000 or 0x1ffffff.
bool isExponentBound(uint32_t bound) {
  constexpr uint32_t kSignificandMask = 0x7fffff;
  const uint32_t roundedBound = (bound + 1) & ~1U;
  return (roundedBound & kSignificandMask >> 3) == 0 && roundedBound > kSignificandMask &&
         !std::has_single_bit(bound);
}

/// Returns true for `index < limit` or `index >= 0`, in either operand order and possibly negated,
/// if the synthetic index is in range.
bool isIndexCheck(const Computation& computation, size_t sourceIndex, uint32_t limit) {
  constexpr uint32_t kMinTableSize = 8;
  const bool less = (computation.mode.detail & ir::kLess) != 0;
  const bool greater = (computation.mode.detail & ir::kGreater) != 0;
  if ((computation.indexSourceMask >> sourceIndex & 1) == 0 || less == greater) return false;
  const bool groupsEqualWithGreater =
      ((computation.mode.detail & ir::kEqual) != 0) == (sourceIndex == 0 ? greater : less);
  const bool isSignTest =
      computation.mode.from == ir::Type::S32 && limit == (groupsEqualWithGreater ? 0 : ~0U);
  if (!isSignTest && (limit < kMinTableSize || limit >> 31 != 0)) return false;
  const uint32_t upperBound = isSignTest ? 1U << 31 : limit;
  return (filterLanes([&](unsigned i) { return computation[sourceIndex].bits[i] >= upperBound; }) &
          computation.lanes) == 0;
}

}  // namespace

ir::Uncertainty getGuardAssumption(const Computation& computation) {
  if (computation.op == ir::Op::DivisionCheck)
    return {ir::Reason::SlowPath, computation.instructionIndex};
  if (computation.op == ir::Op::FloatCompare && isFloatGuard(computation))
    return {ir::Reason::FloatGuard, computation.instructionIndex};
  if (computation.op != ir::Op::Compare) return {};
  for (size_t sourceIndex = 0; sourceIndex < 2; ++sourceIndex) {
    const auto bound = getConstantValue(computation[1 - sourceIndex], computation.lanes);
    if (!bound ||
        computation[sourceIndex].getCause(computation.lanes).getBasis() != ir::Basis::Unknown)
      continue;
    if (isIndexCheck(computation, sourceIndex, *bound))
      return {ir::Reason::IndexCheck, computation.instructionIndex};
    if (computation.comparesFloatBits && isExponentBound(*bound))
      return {ir::Reason::FloatGuard, computation.instructionIndex};
  }
  return {};
}

}  // namespace warplint::interpreter
