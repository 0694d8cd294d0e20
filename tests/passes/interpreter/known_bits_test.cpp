#include "passes/interpreter/known_bits.h"

#include <gmock/gmock.h>

#include "tests/support/random.h"

namespace warplint::test {

using interpreter::KnownBits;
using ir::Op;

namespace {

using SourceBits = std::array<KnownBits, 3>;

uint32_t computeUnknownBits(Op op, ir::Mode mode, const SourceBits& sources) {
  return ir::dispatchIntegerOp(op, [&](auto opConstant) {
    return interpreter::computeUnknownResultBits<opConstant()>(mode, sources[0], sources[1],
                                                               sources[2]);
  });
}

/// Returns the result bits that vary over all assignments of the unknown bits in `sources`.
uint32_t enumerateVaryingBits(Op op, ir::Mode mode, const SourceBits& sources) {
  const auto enumerateValues = [](KnownBits word) {
    std::vector<uint32_t> concreteValues;
    uint32_t subset = 0;
    do {
      concreteValues.push_back(word.bits ^ subset);
      subset = (subset - word.unknownBits) & word.unknownBits;
    } while (subset != 0);
    return concreteValues;
  };
  const uint32_t baseResult =
      ir::evaluateIntegerOp(op, mode, sources[0].bits, sources[1].bits, sources[2].bits);
  uint32_t varyingBits = 0;
  for (const uint32_t a : enumerateValues(sources[0]))
    for (const uint32_t b : enumerateValues(sources[1]))
      for (const uint32_t c : enumerateValues(sources[2]))
        varyingBits |= ir::evaluateIntegerOp(op, mode, a, b, c) ^ baseResult;
  return varyingBits;
}

KnownBits makeRandomKnownBits(Random& random) {
  KnownBits word{random.nextEdgeCase(), 0};
  const uint32_t firstBit = random.nextBelow(32);
  for (uint32_t count = random.nextBelow(4); count > 0; --count)
    word.unknownBits |= 1U << (firstBit + random.nextBelow(6)) % 32;
  return word;
}

TEST(KnownBits, SoundForAllOpsAndOptimalForSome) {
  constexpr std::array kOptimalOps{Op::Move,     Op::Add,   Op::Sub,    Op::Carry,
                                   Op::NoBorrow, Op::Logic, Op::Select, Op::ReverseBits};
  Random random(2);
  for (int trial = 0; trial < 100'000; ++trial) {
    const auto op = static_cast<Op>(random.nextBelow(static_cast<unsigned>(Op::ReverseBits) + 1));
    const ir::Mode mode{.detail = static_cast<uint8_t>(random.nextWord()),
                        .from = random.nextBelow(2) == 0 ? ir::Type::S32 : ir::Type::U32};
    const SourceBits sources{makeRandomKnownBits(random), makeRandomKnownBits(random),
                             makeRandomKnownBits(random)};
    const uint32_t computed = computeUnknownBits(op, mode, sources);
    const uint32_t expected = enumerateVaryingBits(op, mode, sources);
    const bool isOptimal = std::ranges::find(kOptimalOps, op) != kOptimalOps.end();
    ASSERT_EQ(isOptimal ? computed : computed & expected, expected)
        << std::hex << "operation " << static_cast<int>(op) << " on " << sources[0].bits << '/'
        << sources[0].unknownBits << ' ' << sources[1].bits << '/' << sources[1].unknownBits << ' '
        << sources[2].bits << '/' << sources[2].unknownBits << " has computed unknown bits "
        << computed;
  }
}

TEST(KnownBits, MultiplicationPreservesTrailingZerosAndUpperBound) {
  EXPECT_EQ(computeUnknownBits(Op::Mul, {}, {KnownBits{0, ~0U}, KnownBits{96, 0}}), ~31U);
  EXPECT_EQ(computeUnknownBits(Op::Mul, {}, {KnownBits{0, 15}, KnownBits{4, 0}}), 60U);
}

}  // namespace
}  // namespace warplint::test
