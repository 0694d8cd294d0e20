// Known-bits analysis: computes which bits of an integer operation's result are unknown, given the
// unknown bits of its sources.
#pragma once

#include "passes/interpreter/lanes.h"

namespace warplint::interpreter {

/// A word in which the bits set in `unknownBits` may have any value.
struct KnownBits {
  uint32_t bits = 0;
  uint32_t unknownBits = 0;

  [[nodiscard]] constexpr uint32_t getMinValue() const { return bits & ~unknownBits; }
  [[nodiscard]] constexpr uint32_t getMaxValue() const { return bits | unknownBits; }
};

namespace known_bits {

constexpr uint32_t getLowestSetBit(uint32_t word) { return word & (0U - word); }

constexpr uint32_t isPowerOfTwo(KnownBits a) {
  return ir::makePredicateMask(((a.bits & (a.bits - 1)) | a.unknownBits) == 0);
}

/// The carry into a bit is known if it is the same in the minimum and the maximum sum.
constexpr uint32_t computeAddUnknownBits(KnownBits a, KnownBits b, uint32_t carry) {
  return a.unknownBits | b.unknownBits |
         ((a.getMinValue() + b.getMinValue() + carry) ^
          (a.getMaxValue() + b.getMaxValue() + carry));
}

constexpr uint32_t multiplyHigh(uint32_t a, uint32_t b) {
  return ir::evaluateIntegerOp<ir::Op::MulHighUnsigned>({}, a, b, 0);
}

/// The trailing zero counts of the factors add up, and the product is at most the product of their
/// maximum values.
constexpr uint32_t computeMulUnknownBits(KnownBits a, KnownBits b) {
  const uint32_t lowMask =
      smearBitsUp((getLowestSetBit(a.unknownBits) * getLowestSetBit(b.getMaxValue())) |
                  (getLowestSetBit(b.unknownBits) * getLowestSetBit(a.getMaxValue())));
  const uint32_t highMask =
      ir::makePredicateMask(multiplyHigh(a.getMaxValue(), b.getMaxValue()) != 0) |
      smearBitsDown(a.getMaxValue() * b.getMaxValue());
  return lowMask & highMask & (~isPowerOfTwo(b) | a.unknownBits * b.bits) &
         (~isPowerOfTwo(a) | b.unknownBits * a.bits);
}

constexpr uint32_t computeMulHighUnknownBits(KnownBits a, KnownBits b) {
  return smearBitsDown(multiplyHigh(a.getMinValue(), b.getMinValue()) ^
                       multiplyHigh(a.getMaxValue(), b.getMaxValue())) &
         (~isPowerOfTwo(b) | multiplyHigh(a.unknownBits, b.bits));
}

/// Returns the bit positions at which the sources may select one of the truth table rows in `rows`.
/// It must be inlined, as must its callers, or the loops over lanes are not vectorized.
[[gnu::always_inline]] constexpr uint32_t getReachableBits(uint8_t rows, KnownBits a, KnownBits b,
                                                           KnownBits c) {
  const auto expandRow = [rows](unsigned i) { return 0U - ((rows >> i) & 1U); };
  const auto mergeCases = [](KnownBits selector, uint32_t ifClear, uint32_t ifSet) {
    return (~selector.getMinValue() & ifClear) | (selector.getMaxValue() & ifSet);
  };
  return mergeCases(a,
                    mergeCases(b, mergeCases(c, expandRow(0), expandRow(1)),
                               mergeCases(c, expandRow(2), expandRow(3))),
                    mergeCases(b, mergeCases(c, expandRow(4), expandRow(5)),
                               mergeCases(c, expandRow(6), expandRow(7))));
}

[[gnu::always_inline]] constexpr uint32_t computeLogicUnknownBits(uint8_t table, KnownBits a,
                                                                  KnownBits b, KnownBits c) {
  return getReachableBits(table, a, b, c) & getReachableBits(static_cast<uint8_t>(~table), a, b, c);
}

constexpr uint32_t computeCompareUnknownBits(ir::Mode mode, KnownBits a, KnownBits b) {
  const uint32_t bias = mode.from == ir::Type::S32 ? 1U << 31 : 0;
  a.bits ^= bias;
  b.bits ^= bias;
  const uint32_t possibleOutcomes =
      (ir::makePredicateMask(a.getMinValue() < b.getMaxValue()) & ir::kLess) |
      (ir::makePredicateMask(((a.bits ^ b.bits) & ~(a.unknownBits | b.unknownBits)) == 0) &
       ir::kEqual) |
      (ir::makePredicateMask(a.getMaxValue() > b.getMinValue()) & ir::kGreater);
  return ir::makePredicateMask((possibleOutcomes & mode.detail) != 0) &
         ir::makePredicateMask((possibleOutcomes & ~uint32_t{mode.detail}) != 0);
}

}  // namespace known_bits

template <ir::Op op>
[[gnu::always_inline]] constexpr uint32_t computeUnknownResultBits(ir::Mode mode, KnownBits a,
                                                                   KnownBits b, KnownBits c) {
  using namespace known_bits;
  const auto evaluateConcrete = [mode](uint32_t x, uint32_t y, uint32_t z = 0) {
    return ir::evaluateIntegerOp<op>(mode, x, y, z);
  };
  const uint32_t anyUnknown =
      ir::makePredicateMask((a.unknownBits | b.unknownBits | c.unknownBits) != 0);
  switch (op) {
    case ir::Op::Move: return a.unknownBits;
    case ir::Op::Add: return computeAddUnknownBits(a, b, 0);
    case ir::Op::Sub: return computeAddUnknownBits(a, {~b.bits, b.unknownBits}, 1);
    case ir::Op::Mul: return computeMulUnknownBits(a, b);
    case ir::Op::MulHighUnsigned: return computeMulHighUnknownBits(a, b);
    case ir::Op::MulHighSigned:
      return computeMulHighUnknownBits(a, b) |
             (anyUnknown & ir::makePredicateMask((a.getMaxValue() | b.getMaxValue()) >> 31 != 0) &
              ir::makePredicateMask(a.getMaxValue() != 0) &
              ir::makePredicateMask(b.getMaxValue() != 0));
    case ir::Op::Carry:
      return evaluateConcrete(a.getMinValue(), b.getMinValue()) ^
             evaluateConcrete(a.getMaxValue(), b.getMaxValue());
    case ir::Op::NoBorrow:
      return evaluateConcrete(a.getMinValue(), b.getMaxValue()) ^
             evaluateConcrete(a.getMaxValue(), b.getMinValue());
    case ir::Op::Logic: return computeLogicUnknownBits(mode.detail, a, b, c);
    case ir::Op::Select:
      return computeLogicUnknownBits((ir::kLutA & ir::kLutB) | (~ir::kLutA & ir::kLutC), a, b, c);
    case ir::Op::Compare: return computeCompareUnknownBits(mode, a, b);
    case ir::Op::ShiftRight:
      return evaluateConcrete(a.unknownBits, b.bits) |
             (ir::makePredicateMask(b.unknownBits != 0) & smearBitsDown(a.getMaxValue()));
    case ir::Op::ShiftRightSigned:
    case ir::Op::Permute:
      return evaluateConcrete(a.unknownBits, b.bits, c.unknownBits) |
             ir::makePredicateMask(b.unknownBits != 0);
    case ir::Op::ReverseBits: return evaluateConcrete(a.unknownBits, 0);
    case ir::Op::PopCount: return anyUnknown & 63;
    default: return anyUnknown;
  }
}

}  // namespace warplint::interpreter
