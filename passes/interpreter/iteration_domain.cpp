#include "passes/interpreter/iteration_domain.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace warplint::interpreter {

using memory::LaneMask;

namespace {

constexpr uint64_t kMaxBlockPeriod = 1 << 16;
constexpr uint64_t kMaxLoopPeriod = 256;
/// The trip count assumed for a loop that has no bound yet.
constexpr uint64_t kTypicalTripCount = 4096;

uint64_t getMagnitude(int64_t value) { return llvm::AbsoluteValue(value); }

}  // namespace

void IterationDomain::resetBlocks(const BlockRanges& blocks) {
  blocks_ = blocks;
  abandoned_ = false;
  liveVariables_ = 0;
  extents_.fill(1);
  for (unsigned axis = 0; axis < kBlockVariableCount; ++axis) {
    extents_[axis] = blocks[axis].count;
    salts_[axis] = combineHash(axis, 0) | 1;
    if (blocks[axis].count > 1) liveVariables_ |= 1U << axis;
  }
}

void IterationDomain::openVariable(unsigned variable) {
  extents_[variable] = kUnboundedExtent;
  suggestedPeriods_[variable] = 0;
  salts_[variable] = combineHash(variable, ++openCount_) | 1;
  liveVariables_ |= 1U << variable;
}

void IterationDomain::splitVariable(unsigned variable, uint64_t extent) {
  if (extent >= extents_[variable]) return;
  extents_[variable] = extent;
  if (extent == 1) liveVariables_ &= ~(1U << variable);
  if (variable >= kBlockVariableCount || abandoned_) return;
  const auto keptCount = static_cast<uint32_t>(extent);
  AxisRange& excluded = remainingBlocks_.emplace_back(blocks_)[variable];
  excluded.first += keptCount * excluded.stride;
  excluded.count -= keptCount;
  blocks_[variable].count = keptCount;
}

void IterationDomain::concretizeVariables(VariableSet variables) {
  for (unsigned variable = kVariableCount; variable-- > 0;)
    if (((variables & liveVariables_) >> variable & 1) != 0) splitVariable(variable, 1);
}

VariableSet IterationDomain::getVaryingVariables(const Value& value, LaneMask lanes) const {
  VariableSet result = 0;
  for (const unsigned variable : SetBits(value.variables & liveVariables_))
    if (reduceOr(value.coefficients[variable], lanes) != 0) result |= 1U << variable;
  return result;
}

void IterationDomain::splitByResidue(unsigned variable, uint32_t period) {
  const AxisRange original = blocks_[variable];
  for (uint32_t residue = period; residue-- > 0;)
    remainingBlocks_.emplace_back(blocks_)[variable] = {
        original.first + residue * original.stride, original.stride * period,
        (original.count - residue + period - 1) / period};
  abandoned_ = true;
  liveVariables_ = 0;
}

void IterationDomain::restrictToBounds(const AffineForm& form, WideLanes& slackBelow,
                                       WideLanes& slackAbove, LaneMask lanes) {
  // The slack is allocated first to the block variables, smallest coefficient first, and then to
  // the loops from the outermost inward: splitting an inner loop costs one more iteration, whereas
  // splitting the blocks costs a whole run.
  llvm::SmallVector<unsigned, kVariableCount> order;
  for (const unsigned variable : SetBits(form.variables & liveVariables_))
    order.push_back(variable);
  const auto getSortKey = [&](unsigned variable) {
    return variable < kBlockVariableCount
               ? std::pair(0U, getMagnitude(form.coefficients[variable][getFirstLane(lanes)]))
               : std::pair(variable, uint64_t{0});
  };
  std::ranges::sort(order, {}, getSortKey);
  for (const unsigned variable : order) {
    const WideLanes& coefficients = form.coefficients[variable];
    uint64_t lastIndex = extents_[variable] - 1;
    for (const unsigned lane : SetBits(lanes)) {
      if (lastIndex == 0) break;
      const auto slack =
          static_cast<uint64_t>(coefficients[lane] < 0 ? slackBelow[lane] : slackAbove[lane]);
      uint64_t displacement = 0;
      if (__builtin_mul_overflow(getMagnitude(coefficients[lane]), lastIndex, &displacement) ||
          displacement > slack)
        lastIndex = slack / getMagnitude(coefficients[lane]);
    }
    splitVariable(variable, lastIndex + 1);
    if (lastIndex == 0) continue;
    for (const unsigned lane : SetBits(lanes))
      (coefficients[lane] < 0 ? slackBelow : slackAbove)[lane] -=
          static_cast<int64_t>(getMagnitude(coefficients[lane]) * lastIndex);
  }
}

// The remainder modulo 2^shift changes by its coefficient with each increment of `variable`, and
// the domain must be split whenever a lane crosses a multiple of 2^shift. Taking every p-th value
// instead costs p domains, but the remainder may drift far less. The best values of p are the
// denominators of the continued fraction convergents of coefficient / 2^shift. This is how a
// division by 7, compiled to a multiplication, splits the blocks into seven residue classes.
void IterationDomain::choosePeriod(const WideLanes& coefficients, const WideLanes& base,
                                   unsigned variable, unsigned shift, LaneMask lanes) {
  const bool isBlockVariable = variable < kBlockVariableCount;
  const uint64_t extent =
      isBlockVariable ? extents_[variable] : std::min(extents_[variable], kTypicalTripCount);
  const uint64_t maxPeriod =
      std::min(isBlockVariable ? kMaxBlockPeriod : kMaxLoopPeriod, extent / 4);
  const uint64_t modulus = uint64_t{1} << shift;
  // No period helps if the coefficient is small relative to the modulus.
  if (getMagnitude(coefficients[getFirstLane(lanes)]) * maxPeriod * 2 < modulus) return;
  uint64_t drift = 0;
  uint64_t minBase = modulus;
  uint64_t maxBase = 0;
  for (const unsigned lane : SetBits(lanes)) {
    drift = std::max(drift, getMagnitude(coefficients[lane]));
    minBase = std::min(minBase, static_cast<uint64_t>(base[lane]));
    maxBase = std::max(maxBase, static_cast<uint64_t>(base[lane]));
  }
  const auto estimateDomainCount = [&](uint64_t period, uint64_t step) {
    const double wrapCount = static_cast<double>(extent * step) / static_cast<double>(modulus);
    const uint64_t laneClusterCount = std::min<uint64_t>(
        memory::kWarpSize, 1 + (maxBase - minBase) / std::max<uint64_t>(step, 1));
    return static_cast<double>(period) +
           std::min(static_cast<double>(extent), wrapCount * static_cast<double>(laneClusterCount));
  };
  double minDomainCount = estimateDomainCount(1, drift) / 2;
  uint64_t bestPeriod = 1;
  for (uint64_t previousPeriod = 0, period = 1, dividend = modulus; drift != 0;) {
    previousPeriod = std::exchange(period, dividend / drift * period + previousPeriod);
    dividend = std::exchange(drift, dividend % drift);
    if (period > maxPeriod) break;
    if (estimateDomainCount(period, drift) >= minDomainCount) continue;
    minDomainCount = estimateDomainCount(period, drift);
    bestPeriod = period;
  }
  if (bestPeriod == 1) return;
  if (isBlockVariable)
    splitByResidue(variable, static_cast<uint32_t>(bestPeriod));
  else
    suggestedPeriods_[variable] =
        std::max(suggestedPeriods_[variable], static_cast<uint32_t>(bestPeriod));
}

void IterationDomain::choosePeriods(const AffineForm& form, const WideLanes& base, unsigned shift,
                                    LaneMask lanes) {
  for (const unsigned variable : SetBits(form.variables & liveVariables_))
    if (!abandoned_) choosePeriod(form.coefficients[variable], base, variable, shift, lanes);
}

void IterationDomain::divideByPowerOfTwo(const AffineForm& form, unsigned shift, LaneMask lanes,
                                         Value& result) {
  const auto fractionMask = static_cast<int64_t>(llvm::maskTrailingOnes<uint64_t>(shift));
  AffineForm residual;
  WideLanes slackAbove;
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane) {
    residual.base[lane] = form.base[lane] & fractionMask;
    slackAbove[lane] = fractionMask - residual.base[lane];
  }
  result.variables = 0;
  for (const unsigned variable : SetBits(form.variables & liveVariables_)) {
    const WideLanes& coefficients = form.coefficients[variable];
    const Lanes quotient = mapLanes([&](unsigned i) {
      const int64_t nearest = (coefficients[i] + fractionMask / 2) >> shift;
      residual.coefficients[variable][i] = coefficients[i] - nearest * (fractionMask + 1);
      return static_cast<uint32_t>(nearest);
    });
    result.setCoefficient(variable, quotient, lanes);
    if ((filterLanes([&](unsigned i) { return residual.coefficients[variable][i] != 0; }) &
         lanes) == 0)
      continue;
    residual.variables |= 1U << variable;
  }
  choosePeriods(residual, residual.base, shift, lanes);
  WideLanes slackBelow = residual.base;
  restrictToBounds(residual, slackBelow, slackAbove, lanes);
}

}  // namespace warplint::interpreter
