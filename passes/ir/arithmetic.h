// The concrete semantics of each integer operation on one lane. Constant folding and the
// interpreter's vector loops both instantiate these functions.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "passes/ir/operation.h"

namespace warplint::ir {

/// Converts `value` to the IR's representation of a predicate: all ones or all zeros.
constexpr uint32_t makePredicateMask(bool value) { return value ? ~0U : 0U; }

/// Applies the three-input truth table `table` to each bit of `a`, `b` and `c`, as LOP3 does.
constexpr uint32_t applyTruthTable(uint8_t table, uint32_t a, uint32_t b, uint32_t c) {
  const auto getRowMask = [table](unsigned i) { return 0U - ((table >> i) & 1U); };
  const auto selectBits = [](uint32_t selector, uint32_t ifClear, uint32_t ifSet) {
    return ifClear ^ (selector & (ifClear ^ ifSet));
  };
  return selectBits(a,
                    selectBits(b, selectBits(c, getRowMask(0), getRowMask(1)),
                               selectBits(c, getRowMask(2), getRowMask(3))),
                    selectBits(b, selectBits(c, getRowMask(4), getRowMask(5)),
                               selectBits(c, getRowMask(6), getRowMask(7))));
}

/// Implements PRMT. Nibble `i` of `selector` selects which of the eight bytes of `high:low` becomes
/// byte `i` of the result. If bit 3 of the nibble is set, the sign of that byte is replicated
/// instead.
constexpr uint32_t permuteBytes(uint32_t low, uint32_t selector, uint32_t high) {
  uint32_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const uint32_t nibble = selector >> (4 * i);
    const uint32_t byte = (((nibble & 4) != 0 ? high : low) >> (8 * (nibble & 3))) & 0xff;
    result |= ((nibble & 8) != 0 ? (byte >> 7) * 0xff : byte) << (8 * i);
  }
  return result;
}

/// Evaluates the integer operation `op` on the sources `a`, `b` and `c`.
template <Op op>
constexpr uint32_t evaluateIntegerOp(Mode mode, uint32_t a, uint32_t b, uint32_t c) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::MulHighUnsigned: return static_cast<uint32_t>((uint64_t{a} * b) >> 32);
    case Op::MulHighSigned:
      return static_cast<uint32_t>((uint64_t{a} * b) >> 32) -
             (makePredicateMask(a >> 31 != 0) & b) - (makePredicateMask(b >> 31 != 0) & a);
    case Op::Carry: return makePredicateMask(a + b < a);
    case Op::NoBorrow: return makePredicateMask(a >= b);
    case Op::Logic: return applyTruthTable(mode.detail, a, b, c);
    case Op::ShiftRight: return (a >> (b & 31)) & makePredicateMask(b < 32);
    case Op::ShiftRightSigned:
      return static_cast<uint32_t>(static_cast<int32_t>(a) >> (b < 32 ? b : 31));
    case Op::Compare: {
      const uint32_t signBias = mode.from == Type::S32 ? 1U << 31 : 0;
      return (makePredicateMask(a + signBias < b + signBias) &
              makePredicateMask((mode.detail & kLess) != 0)) |
             (makePredicateMask(a == b) & makePredicateMask((mode.detail & kEqual) != 0)) |
             (makePredicateMask(a + signBias > b + signBias) &
              makePredicateMask((mode.detail & kGreater) != 0));
    }
    case Op::Select: return (a & b) | (~a & c);
    case Op::PowerOfTwo: return (makePredicateMask(a < 32) & 1U) << (a & 31);
    case Op::Permute: return permuteBytes(a, b, c);
    case Op::PopCount: return static_cast<uint32_t>(std::popcount(a));
    case Op::HighestBit: return 31U - static_cast<uint32_t>(std::countl_zero(a));
    case Op::ReverseBits:
      a = ((a >> 1) & 0x55555555) | ((a & 0x55555555) << 1);
      a = ((a >> 2) & 0x33333333) | ((a & 0x33333333) << 2);
      a = ((a >> 4) & 0x0f0f0f0f) | ((a & 0x0f0f0f0f) << 4);
      return __builtin_bswap32(a);
    default: return a;
  }
}

/// Calls `visitor` with the integer operation `op` as a `std::integral_constant`.
template <Op candidate = Op::Move, class Visitor>
[[gnu::always_inline]] constexpr auto dispatchIntegerOp(Op op, const Visitor& visitor) {
  constexpr auto kNextCandidate = static_cast<Op>(static_cast<uint8_t>(candidate) + 1);
  if constexpr (isIntegerOp(kNextCandidate)) {
    if (op != candidate) return dispatchIntegerOp<kNextCandidate>(op, visitor);
  }
  return visitor(std::integral_constant<Op, candidate>{});
}

constexpr uint32_t evaluateIntegerOp(Op op, Mode mode, uint32_t a, uint32_t b, uint32_t c) {
  return dispatchIntegerOp(
      op, [&](auto constantOp) { return evaluateIntegerOp<constantOp()>(mode, a, b, c); });
}

}  // namespace warplint::ir
